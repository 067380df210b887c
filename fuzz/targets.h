// A fuzz target for each parser of firn's own. Each takes its input as a user's file, through the public API.
#pragma once

#include "base/file.h"

typedef struct {
    const char *name;
    const char *file; // The input's name, which chooses the reader.
    void (*use)(const char *path);
    // Puts right, in a mutated input, the checksum that would keep it from the rest of the parser. May be NULL.
    void (*mend)(uint8_t *data, size_t size);
} Target;

// Ends with a row of zeros.
extern const Target TARGETS[];

// What a reader accepts must also be safe to pack and to trace.
void render_small(const firn_scene *scene);
void use_pack(const char *path);
