// Compute pipelines, and what ray-tracing pipelines share with them.
#pragma once

#include "vulkan/rhi/gpu_layout.h"
#include "vulkan/rhi/gpu_spirv.h"

enum { GPU_MAX_CONSTANTS = 64 };

// Specialisation constants: values[i] is that of constant_id i. A bool is 0 or 1, and a float is its bits.
typedef struct {
    const uint32_t *values;
    uint32_t count;
} GpuConstants;

typedef struct {
    Spirv shader;
    GpuConstants constants;
    bool full_subgroups; // Where the adapter can promise them. local_size_x must be a multiple of its subgroup size.
} GpuComputeParams;

// Thread-safe, so that several compile at once. A failure leaves a null pipeline.
[[nodiscard]] bool gpu_compute_create(const GpuContext *context, const GpuComputeParams *params, VkPipeline *pipeline,
                                      firn_error *error);
// The GPU must be done with it. Accepts a null pipeline, and leaves one.
void gpu_pipeline_destroy(const GpuContext *context, VkPipeline *pipeline);

// Registers a thread, or 0 if the context was opened without statistics or the driver does not tell.
uint32_t gpu_pipeline_registers(const GpuContext *context, VkPipeline pipeline);

// Counts are in workgroups.
void gpu_dispatch(GpuCommands *commands, VkPipeline pipeline, uint32_t x, uint32_t y, uint32_t z);
// Reads the three counts from a buffer.
void gpu_dispatch_indirect(GpuCommands *commands, VkPipeline pipeline, const GpuBuffer *counts, uint64_t offset);

// For the other kinds of pipeline.

typedef struct {
    VkSpecializationMapEntry entries[GPU_MAX_CONSTANTS];
    VkSpecializationInfo info;
} GpuSpecialization;

[[nodiscard]] bool gpu_specialize(GpuConstants constants, GpuSpecialization *specialization, firn_error *error);
VkPipelineCreateFlags gpu_pipeline_flags(const GpuContext *context);
// The caller destroys stage->module.
[[nodiscard]] bool gpu_stage_create(const GpuContext *context, Spirv shader, VkShaderStageFlagBits kind,
                                    const GpuSpecialization *specialization, VkPipelineShaderStageCreateInfo *stage,
                                    firn_error *error);
void gpu_bind(GpuCommands *commands, VkPipelineBindPoint point, VkPipeline pipeline);
