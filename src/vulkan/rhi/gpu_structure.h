// What bottom and top levels share.
#pragma once

#include "vulkan/rhi/gpu_arena.h"

typedef struct {
    VkAccelerationStructureKHR handle;
    VkDeviceAddress address;
} GpuStructure;

// Fails unless the context was opened with a ray-tracing extension.
[[nodiscard]] bool gpu_check_structures(const GpuContext *context, firn_error *error);

// `primitive_counts` has an entry for each geometry.
VkAccelerationStructureBuildSizesInfoKHR gpu_structure_sizes(const GpuContext *context,
                                                             const VkAccelerationStructureBuildGeometryInfoKHR *build,
                                                             const uint32_t *primitive_counts);

// The offset of `place` is a multiple of GPU_ARENA_ALIGNMENT, as Vulkan asks.
[[nodiscard]] bool gpu_structure_create(const GpuContext *context, VkAccelerationStructureTypeKHR type, GpuRange place,
                                        uint64_t size, GpuStructure *structure, firn_error *error);
// The GPU must be done with it. Accepts a zeroed structure, and leaves one.
void gpu_structure_destroy(const GpuContext *context, GpuStructure *structure);
