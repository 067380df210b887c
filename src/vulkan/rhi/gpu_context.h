// An open device with its one queue. A context and all that is made from it belong to one thread at a time, except
// where a function says otherwise. Contexts share nothing but their instance.
#pragma once

#include "vulkan/rhi/gpu_adapter.h"

// The ray-tracing extension to enable. Each makes a device slower to open.
typedef enum { GPU_RAYS_NONE, GPU_RAYS_PIPELINE, GPU_RAYS_QUERY } GpuRays;

typedef struct {
    GpuInstance *instance; // Outlives the context.
    const GpuAdapter *adapter;
    GpuRays rays;
    bool statistics; // Lets gpu_pipeline_registers answer, at the possible cost of the pipeline cache.
} GpuContextParams;

// Bytes in device-local buffers.
typedef struct {
    uint64_t used, peak;
    uint64_t cap; // From FIRN_DEVICE_MEMORY, which is in MiB.
} GpuMemoryUse;

// The one pipeline layout: see gpu_layout.h.
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout handle;
} GpuLayout;

typedef struct {
    VkPipelineCache handle;
    size_t saved_size; // The driver's data when it was last read or written.
    uint64_t checksum; // Of the file then.
} GpuCache;

typedef struct {
    GpuFunctions vk;
    GpuAdapter adapter;
    GpuRays rays;
    bool statistics;
    VkDevice device;
    VkQueue queue;
    GpuMemoryUse memory;
    GpuLayout layout;
    GpuCache cache;
} GpuContext;

// Fails with the reason if the adapter is unusable, and with the extension's name if it lacks `rays`.
[[nodiscard]] GpuContext *gpu_context_open(const GpuContextParams *params, firn_error *error);
// After all that was made from it. Accepts null.
void gpu_context_close(GpuContext *context);
