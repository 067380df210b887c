// The layout of every pipeline: uniform buffers at bindings 0 to 2 of set 0, and push constants. Shaders reach all
// else, acceleration structures too, by device address.
#pragma once

#include "vulkan/rhi/gpu_commands.h"

enum { GPU_UNIFORM_BINDINGS = 3, GPU_PUSH_SIZE = 128 };

// Points a binding at a whole buffer. The GPU must be idle, with no pipeline bound in an open submission.
void gpu_set_uniforms(GpuContext *context, uint32_t binding, const GpuBuffer *buffer);

// Sets the first `size` bytes of the push constants, a multiple of 4, for the rest of the open submission.
void gpu_push(GpuCommands *commands, const void *data, uint32_t size);

// For gpu_context.c.
[[nodiscard]] bool gpu_layout_create(GpuContext *context, firn_error *error);
void gpu_layout_destroy(GpuContext *context);
