// Real-time mode's first visibility by rasterising, and when that is used.
#include "base/error.h"
#include "vulkan/stage.h"

static uint64_t placed_triangles(const Packed *packed) {
    uint64_t count = 0;
    for (const PackedMesh *mesh = packed->meshes.at; mesh < packed->meshes.at + packed->meshes.count; mesh++)
        count += (uint64_t)mesh->triangles.count * mesh->instances.count;
    return count;
}

// A rule, since a timing would make the picture's bits depend on the machine's load. Rasterising costs by the triangle
// and rays by the pixel, and spheres and voxels need the rays anyway. NVIDIA's GPUs without ray-tracing units include
// those for data centres, on which fragment shaders are some 30 times slower than compute shaders.
static bool raster_is_faster(const VulkanStage *stage) {
    const GpuAdapter *adapter = &stage->context->adapter;
    uvec2 size = stage->packed->world.camera.size;
    const char *reason;
    return adapter->draws && adapter->type != GPU_SOFTWARE && adapter->driver_id != VK_DRIVER_ID_NVIDIA_PROPRIETARY &&
           !gpu_has_ray_units(adapter, &reason) && stage->packed->shapes.count == 0 &&
           size.x <= adapter->limits.maxFramebufferWidth && size.y <= adapter->limits.maxFramebufferHeight &&
           placed_triangles(stage->packed) < (uint64_t)size.x * size.y;
}

bool raster_is_chosen(const VulkanStage *stage) {
    const Packed *packed = stage->packed;
    if (packed->world.camera.projection == PROJECTION_PANORAMA || packed->triangles.count == 0) return false;
    return packed->realtime.visibility == FIRN_VISIBILITY_RASTER ||
           (packed->realtime.visibility == FIRN_VISIBILITY_AUTO && raster_is_faster(stage));
}

void raster_destroy(VulkanStage *stage) {
    gpu_target_destroy(stage->context, &stage->target);
    gpu_buffer_destroy(stage->context, &stage->raster_names);
}

bool raster_prepare(VulkanStage *stage, firn_error *error) {
    uvec2 had = uvec2(stage->target.size.width, stage->target.size.height);
    uvec2 size = max(had, stage->packed->world.camera.size);
    if (size.x == had.x && size.y == had.y) return true;
    gpu_drain(stage->commands);
    raster_destroy(stage);
    uint64_t bytes = (uint64_t)size.x * size.y * GPU_TARGET_TEXEL;
    return gpu_buffer_create(stage->context, GPU_MEMORY_DEVICE, bytes, &stage->raster_names, error) &&
           gpu_target_create(stage->context, (VkExtent2D){size.x, size.y}, &stage->target, error);
}

void raster_record(VulkanStage *stage) {
    const Packed *packed = stage->packed;
    VkExtent2D area = {stage->world.camera.size.x, stage->world.camera.size.y};
    gpu_target_begin(stage->commands, &stage->target, area);
    gpu_bind(stage->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, stage->passes[PASS_RASTER].graphics);
    for (const PackedMesh *mesh = packed->meshes.at; mesh < packed->meshes.at + packed->meshes.count; mesh++)
        gpu_draw(stage->commands, (VkDrawIndirectCommand){3 * mesh->triangles.count, mesh->instances.count,
                                                          3 * mesh->triangles.first, mesh->instances.first});
    gpu_target_end(stage->commands, &stage->target, area, &stage->raster_names, 0);
    pass_end(stage, PASS_RASTER);
}
