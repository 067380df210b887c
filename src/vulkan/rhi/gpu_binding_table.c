#include "vulkan/rhi/gpu_binding_table.h"

#include <string.h>

GpuTableLayout gpu_table_layout(const GpuRayLimits *limits, uint32_t miss_count, uint32_t hit_count) {
    GpuTableLayout layout = {
        .counts = {[GPU_REGION_GENERATION] = 1, [GPU_REGION_MISS] = miss_count, [GPU_REGION_HIT] = hit_count},
        .stride = gpu_align(limits->handle_size, limits->handle_alignment),
    };
    for (int region = 0; region < GPU_REGIONS; region++) {
        layout.offsets[region] = gpu_align(layout.size, limits->base_alignment);
        layout.size = layout.offsets[region] + layout.counts[region] * layout.stride;
    }
    return layout;
}

void gpu_table_fill(const GpuTableLayout *layout, const uint8_t *handles, uint32_t handle_size, uint8_t *table) {
    for (int region = 0; region < GPU_REGIONS; region++)
        for (uint32_t i = 0; i < layout->counts[region]; i++, handles += handle_size)
            memcpy(table + layout->offsets[region] + i * layout->stride, handles, handle_size);
}
