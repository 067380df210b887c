// Where the records of a shader binding table go. A record is a group's handle alone.
#pragma once

#include "vulkan/rhi/gpu_adapter.h"

typedef enum { GPU_REGION_GENERATION, GPU_REGION_MISS, GPU_REGION_HIT, GPU_REGIONS } GpuRegion;

// Offsets count from an address that is a multiple of the base alignment.
typedef struct {
    uint64_t offsets[GPU_REGIONS];
    uint32_t counts[GPU_REGIONS];
    uint64_t stride, size;
} GpuTableLayout;

GpuTableLayout gpu_table_layout(const GpuRayLimits *limits, uint32_t miss_count, uint32_t hit_count);

// Spreads tightly packed handles, in the order of the regions, over a table of layout->size bytes.
void gpu_table_fill(const GpuTableLayout *layout, const uint8_t *handles, uint32_t handle_size, uint8_t *table);
