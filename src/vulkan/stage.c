#include "vulkan/stage.h"

#include <string.h>

#include "base/error.h"

static void destroy(Stage *base) {
    VulkanStage *stage = (VulkanStage *)base;
    if (stage->commands) {
        gpu_drain(stage->commands);
        passes_release(stage);
        raster_destroy(stage);
        screens_destroy(stage);
        gpu_top_level_destroy(&stage->top_level);
        gpu_bottom_levels_destroy(&stage->shape_levels);
        gpu_bottom_levels_destroy(&stage->bottom_levels);
        gpu_arena_clear(&stage->frame_memory);
        gpu_arena_clear(&stage->film_memory);
        gpu_arena_clear(&stage->scene_memory);
        for (int i = 0; i < GPU_UNIFORM_BINDINGS; i++) gpu_buffer_destroy(stage->context, &stage->uniforms[i]);
        gpu_staging_destroy(&stage->staging);
        gpu_commands_destroy(stage->commands);
    }
    voxels_free(stage);
    stage->device->staged = false;
    free(stage);
}

static bool create_uniforms(VulkanStage *stage, firn_error *error) {
    const size_t sizes[GPU_UNIFORM_BINDINGS] = {sizeof(World), sizeof(Wavefront), sizeof(Realtime)};
    for (uint32_t i = 0; i < GPU_UNIFORM_BINDINGS; i++) {
        if (!gpu_buffer_create(stage->context, GPU_MEMORY_DEVICE, sizes[i], &stage->uniforms[i], error)) return false;
        gpu_set_uniforms(stage->context, i, &stage->uniforms[i]);
    }
    return true;
}

static bool set_up(VulkanStage *stage, firn_error *error) {
    stage->staging.commands = stage->commands;
    stage->scene_memory.staging = stage->film_memory.staging = stage->frame_memory.staging = &stage->staging;
    bool own_tree = stage->tracer == FIRN_TRACER_BVH;
    if (!create_uniforms(stage, error) || (own_tree && !pack_bvh(stage->packed, error)) ||
        !upload_scene(stage, error) || (!own_tree && !structures_build(stage, error)))
        return false;
    stage->base.scene_bytes =
        stage->scene_memory.bytes + stage->bottom_levels.arena.bytes + stage->top_level.buffer.size;
    return passes_require(stage, passes_for_mode(stage), error);
}

static Stage *create(firn_device *base, Packed *packed, firn_error *error) {
    VulkanDevice *device = (VulkanDevice *)base;
    VulkanStage *stage;
    if (!ALLOCATE(stage, 1, error)) return nullptr;
    if (atomic_exchange(&device->staged, true)) {
        error_set(error, "the Vulkan device is busy with another render or session; open it again to run both at once");
        free(stage);
        return nullptr;
    }
    stage->device = device;
    stage->context = device->context;
    stage->context->memory.peak = stage->context->memory.used;
    stage->packed = packed;
    // Only firn's own tree tells how many nodes a ray visits, and a path of one step needs no queues.
    stage->tracer = packed->world.settings.mode == MODE_STEPS ? FIRN_TRACER_BVH : device->tracer;
    stage->schedule = packed->features[FEATURE_DATA_MODE] ? FIRN_SCHEDULE_LOOP : device->schedule;
    stage->base = (Stage){.calls = &VULKAN_CALLS, .tracer = tracer_name(stage->tracer)};
    stage->commands = gpu_commands_create(stage->context, error);
    if (stage->commands && set_up(stage, error)) return &stage->base;
    destroy(&stage->base);
    return nullptr;
}

static bool update(Stage *base, const Changes *changes, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    return upload_changes(stage, changes, error) &&
           (!changes->boxes || stage->tracer == FIRN_TRACER_BVH || structures_place(stage, error)) &&
           (memcmp(stage->features, stage->packed->features, sizeof stage->features) == 0 ||
            passes_replace(stage, error));
}

static bool reload(Stage *base, const char *folder, bool *changed, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    if (!shader_set_reload(stage->device->shaders, folder, changed, error)) return false;
    if (!*changed) return true;
    shelf_clear(&stage->device->shelf, stage->context);
    stage->passes_suspect = true;
    return passes_replace(stage, error);
}

const DeviceCalls VULKAN_CALLS = {
    .create = create,
    .destroy = destroy,
    .update = update,
    .restart = film_restart,
    .choose_tiles = film_choose_tiles,
    .sample = waves_sample,
    .finish = waves_finish,
    .measure = film_measure,
    .read = film_read,
    .store = film_store,
    .restore = film_restore,
    .frame = frame_render,
    .show = screens_show,
    .shown = screens_shown,
    .pick = screens_pick,
    .reload = reload,
    .trace = waves_trace,
    .close = vulkan_device_close,
};
