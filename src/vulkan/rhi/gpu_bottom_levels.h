// Bottom-level acceleration structures: built in batches within a memory budget, then compacted into shared blocks.
#pragma once

#include "vulkan/rhi/gpu_structure.h"

// Triangles or boxes. The arrays are needed only during the build.
typedef struct {
    VkDeviceAddress vertices; // Three floats at each stride.
    uint32_t vertex_stride, vertex_count;
    VkDeviceAddress indices; // Three uint32_t a triangle.
    VkDeviceAddress boxes;   // Instead of the above: a VkAabbPositionsKHR each, aligned to 8 bytes.
    uint32_t primitive_count;
    bool opaque; // Any-hit never runs for it. Otherwise it runs at most once for a ray and a primitive.
} GpuGeometry;

// What one bottom level holds: all triangles or all boxes.
typedef struct {
    const GpuGeometry *geometries;
    uint32_t geometry_count;
} GpuShape;

typedef struct {
    const GpuShape *shapes;
    size_t count;
    // Bytes of scratch and of uncompacted structures in one batch, though a batch holds at least one shape. The
    // default follows the memory that is available.
    uint64_t budget;
} GpuBottomParams;

typedef struct {
    GpuStructure *at; // One a shape.
    size_t count;
    GpuArena arena; // Its `bytes` are the memory that they take.
    uint32_t batches;
} GpuBottomLevels;

// Makes its own submissions and waits for them. A failure leaves `levels` zeroed.
[[nodiscard]] bool gpu_bottom_levels_build(GpuStaging *staging, const GpuBottomParams *params, GpuBottomLevels *levels,
                                           firn_error *error);
// Drains the commands first. Accepts zeroed levels, and leaves them.
void gpu_bottom_levels_destroy(GpuBottomLevels *levels);
