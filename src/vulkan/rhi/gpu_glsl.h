// Compiles GLSL as the build does, with libshaderc, which is loaded on first use.
#pragma once

#include "base/memory.h"
#include "vulkan/rhi/gpu_spirv.h"

// A file that a compilation read, or looked for in vain.
typedef struct {
    char *path;
    uint64_t hash; // Of its contents; 0 where it could not be read.
} GlslInput;

// Starts as {}.
typedef struct {
    uint32_t *words; // Null after a failure.
    size_t size;     // Bytes.
    List(GlslInput) inputs;
    firn_error failure; // Names the file and the line.
} GlslResult;

// Compiles an embedded shader anew from the sources in `folder`, in place of what `result` held. Thread-safe.
void glsl_compile(const Spirv *shader, const char *folder, GlslResult *result);
// Whether it has never been compiled, or one of its inputs has changed since.
bool glsl_is_stale(const GlslResult *result);
void glsl_result_free(GlslResult *result);
