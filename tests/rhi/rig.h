// An open device for a test of the Vulkan layer, with validation on.
#pragma once

#include "support/test.h"
#include "vulkan/rhi/gpu_bottom_levels.h"
#include "vulkan/rhi/gpu_pipeline.h"

// It points into itself, so it must not be copied.
typedef struct {
    GpuInstance *instance;
    GpuContext *context;
    GpuCommands *commands;
    GpuStaging staging;
    GpuArena arena;
    firn_error error;
} Rig;

// For a call that takes `&rig->error`.
#define assert_works(rig, call) assert_ok(call, (rig)->error)

void rig_open(Rig *rig, GpuRays rays);
// Fails the test if validation said anything, or if device memory is still held.
void rig_close(Rig *rig);

GpuBuffer rig_buffer(Rig *rig, GpuMemoryKind kind, uint64_t size);
VkDeviceAddress rig_upload(Rig *rig, const void *data, size_t size);
Spirv rig_shader(const char *name);
// A unit square from (x, 0, z), with padded vertices. Triangle 0 is below its diagonal and triangle 1 above.
GpuGeometry rig_square(Rig *rig, float x, float z, bool opaque);
