// Graphics pipelines, which draw lists of triangles into a GpuTarget. A vertex shader reads its corners by address, and
// no side is culled: a triangle's front is the one from which its corners run counter-clockwise in the picture.
#pragma once

#include "vulkan/rhi/gpu_pipeline.h"
#include "vulkan/rhi/gpu_target.h"

typedef struct {
    Spirv vertex, fragment;
    GpuConstants constants;
} GpuGraphicsParams;

// As gpu_compute_create. gpu_pipeline_destroy ends it.
[[nodiscard]] bool gpu_graphics_create(const GpuContext *context, const GpuGraphicsParams *params, VkPipeline *pipeline,
                                       firn_error *error);

// Between gpu_target_begin and gpu_target_end, after gpu_bind.
void gpu_draw(GpuCommands *commands, VkDrawIndirectCommand draw);
