// Buffers, each with memory of its own. Every buffer has a device address and serves any use.
#pragma once

#include "vulkan/rhi/gpu_context.h"

typedef enum {
    GPU_MEMORY_DEVICE,
    GPU_MEMORY_UPLOAD,   // Mapped and coherent; the host may be slow to read it.
    GPU_MEMORY_READBACK, // Mapped, coherent and cached by the host.
} GpuMemoryKind;

typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    uint64_t size;
    void *mapped; // Null for GPU_MEMORY_DEVICE.
} GpuBuffer;

// The contents are undefined. A failure leaves `buffer` zeroed.
[[nodiscard]] bool gpu_buffer_create(GpuContext *context, GpuMemoryKind kind, uint64_t size, GpuBuffer *buffer,
                                     firn_error *error);
// The GPU must be done with it. Accepts a zeroed buffer, and leaves one.
void gpu_buffer_destroy(GpuContext *context, GpuBuffer *buffer);

// The device-local bytes that can probably still be had.
uint64_t gpu_memory_available(const GpuContext *context);

// For gpu_target.c. The caller counts it in context->memory.
[[nodiscard]] bool gpu_memory_allocate(const GpuContext *context, GpuMemoryKind kind, VkMemoryRequirements needs,
                                       VkDeviceMemory *memory, firn_error *error);
