// Ray-tracing pipelines with their shader binding tables. Only the ray-generation shader traces rays.
#pragma once

#include "vulkan/rhi/gpu_binding_table.h"
#include "vulkan/rhi/gpu_pipeline.h"
#include "vulkan/rhi/gpu_staging.h"

enum { GPU_MAX_MISSES = 4, GPU_MAX_HIT_GROUPS = 16 };

// A shader that is left zeroed is absent. A group with an intersection shader serves boxes, and any other triangles.
typedef struct {
    Spirv closest, any, intersection;
} GpuHitGroup;

typedef struct {
    Spirv generation;
    Spirv misses[GPU_MAX_MISSES];
    GpuHitGroup hit_groups[GPU_MAX_HIT_GROUPS];
    uint32_t miss_count, hit_group_count;
    GpuConstants constants; // For every stage.
} GpuRayParams;

typedef struct {
    VkPipeline handle;
    GpuTableLayout layout;
    GpuBuffer table;
    VkStridedDeviceAddressRegionKHR regions[GPU_REGIONS];
} GpuRayPipeline;

// Thread-safe, so that several compile at once. A failure leaves `pipeline` zeroed.
[[nodiscard]] bool gpu_ray_pipeline_create(const GpuContext *context, const GpuRayParams *params,
                                           GpuRayPipeline *pipeline, firn_error *error);
// Puts the binding table in device-local memory: once, before the first trace, and on the context's thread.
[[nodiscard]] bool gpu_ray_pipeline_upload(GpuStaging *staging, GpuRayPipeline *pipeline, firn_error *error);
// The GPU must be done with it. Accepts a zeroed pipeline, and leaves one.
void gpu_ray_pipeline_destroy(GpuContext *context, GpuRayPipeline *pipeline);

// Counts are in invocations, at most adapter.rays.max_invocations in all.
void gpu_trace(GpuCommands *commands, const GpuRayPipeline *pipeline, uint32_t x, uint32_t y, uint32_t z);
// Reads the three counts from a buffer.
void gpu_trace_indirect(GpuCommands *commands, const GpuRayPipeline *pipeline, const GpuBuffer *counts,
                        uint64_t offset);
