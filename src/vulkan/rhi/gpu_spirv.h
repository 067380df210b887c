// The shaders that the build compiled and embedded: see firn_add_shader in cmake/Shaders.cmake.
#pragma once

#include "firn.h"

typedef struct {
    const uint32_t *words;
    size_t size; // Bytes.
    const char *name;
    const char *source;  // Its path from the src folder.
    const char *defines; // NAME or NAME=VALUE, with semicolons between.
} Spirv;

extern const Spirv firn_shaders[];

// An unknown name gives no words, which fails pipeline creation with a message. Thread-safe.
Spirv spirv_find(const char *name);

// The same in another target's table, which ends with a null name.
Spirv spirv_find_in(const Spirv *table, const char *name);
