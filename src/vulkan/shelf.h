// Pipelines that outlive their stage, so that the next scene with the same features compiles nothing.
#pragma once

#include "base/memory.h"
#include "kernel/layout.h"
#include "vulkan/rhi/gpu_ray_pipeline.h"

// All that a pipeline is made from, besides the device's shaders.
typedef struct {
    uint32_t name, tracer, has_shapes, has_any_hit;
    uint32_t features[FEATURE_COUNT];
} PassRecipe;

// One of the three, or none where the stage does not need the pass.
typedef struct {
    VkPipeline compute, graphics;
    GpuRayPipeline rays;
    PassRecipe recipe;
    bool uploading; // Its binding table may not have reached the device.
} Pass;

// The latest last. Starts as {}.
typedef List(Pass) Shelf;

static inline bool pass_is_created(const Pass *pass) { return pass->compute || pass->graphics || pass->rays.handle; }
// The GPU must be done with it. Leaves none.
void pass_destroy(GpuContext *context, Pass *pass);

// Moves the pipeline of `pass->recipe` into `pass`, if the shelf has it.
bool shelf_take(Shelf *shelf, Pass *pass);
// Takes a pipeline that the GPU is done with, if `pass` has one.
void shelf_put(Shelf *shelf, GpuContext *context, Pass *pass);
void shelf_clear(Shelf *shelf, GpuContext *context);
