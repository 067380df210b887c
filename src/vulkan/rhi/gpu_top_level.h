// The top-level acceleration structure. A shader reaches it as accelerationStructureEXT(top.structure.address).
#pragma once

#include "vulkan/rhi/gpu_bottom_levels.h"

// Custom indices and hit-group offsets have 24 bits.
enum { GPU_MAX_CUSTOM_INDEX = (1 << 24) - 1 };

// An instance of a bottom level. No ray sees one whose transform has no inverse.
typedef struct {
    float transform[3][4];  // Rows, from the shape's space to the world's.
    VkDeviceAddress bottom; // A GpuStructure's address.
    uint32_t custom_index;
    uint32_t hit_group; // Added to the ray's own offset.
    uint8_t mask;       // A ray sees the placement if their masks share a bit.
    uint8_t flags;      // VkGeometryInstanceFlagBitsKHR
} GpuPlacement;

typedef struct {
    const GpuPlacement *placements;
    size_t count;
    bool updatable;
} GpuTopParams;

typedef struct {
    GpuStaging *staging;
    GpuStructure structure;
    GpuBuffer buffer;
    uint32_t count;
    bool updatable;
} GpuTopLevel;

// Makes its own submissions and waits for them. A failure leaves `top` zeroed.
[[nodiscard]] bool gpu_top_level_build(GpuStaging *staging, const GpuTopParams *params, GpuTopLevel *top,
                                       firn_error *error);
// Refits an updatable top level to as many placements as it was built with, keeping its address. Submits without
// waiting.
[[nodiscard]] bool gpu_top_level_update(GpuTopLevel *top, const GpuPlacement *placements, firn_error *error);
// Drains the commands first. Accepts a zeroed top level, and leaves one.
void gpu_top_level_destroy(GpuTopLevel *top);
