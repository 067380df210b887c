// The shaders that a device runs: the embedded ones, or newer ones compiled from a folder.
#pragma once

#include "vulkan/rhi/gpu_spirv.h"

typedef struct ShaderSet ShaderSet;

[[nodiscard]] ShaderSet *shader_set_create(firn_error *error);
// Accepts null.
void shader_set_free(ShaderSet *set);

// As spirv_find, and notes that the shader is in use. Thread-safe.
Spirv shader_set_find(ShaderSet *set, const char *name);

// Compiles the shaders in use whose files have changed. They take their places only once all of them compile, so that
// no two disagree about what they share.
[[nodiscard]] bool shader_set_reload(ShaderSet *set, const char *folder, bool *changed, firn_error *error);
