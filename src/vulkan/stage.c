#include "vulkan/stage.h"

#include <string.h>

#include "base/error.h"

// Leaves what any scene could use. A film with its queues can be gigabytes, which a driver is slow to give and take.
static void remove_scene(VulkanStage *stage) {
    gpu_drain(stage->commands);
    passes_release(stage);
    raster_destroy(stage);
    screens_destroy(stage);
    gpu_top_level_destroy(&stage->top_level);
    gpu_bottom_levels_destroy(&stage->shape_levels);
    gpu_bottom_levels_destroy(&stage->bottom_levels);
    gpu_arena_clear(&stage->frame_memory);
    gpu_arena_clear(&stage->scene_memory);
    voxels_free(stage);
    VulkanStage bare = {.device = stage->device,
                        .context = stage->context,
                        .commands = stage->commands,
                        .staging = stage->staging,
                        .wave = stage->wave,
                        .film_memory = stage->film_memory,
                        .ranges = stage->ranges,
                        .room = stage->room};
    memcpy(bare.uniforms, stage->uniforms, sizeof bare.uniforms);
    *stage = bare;
}

static void bare_destroy(VulkanStage *stage) {
    gpu_arena_clear(&stage->film_memory);
    for (int i = 0; i < GPU_UNIFORM_BINDINGS; i++) gpu_buffer_destroy(stage->context, &stage->uniforms[i]);
    gpu_staging_destroy(&stage->staging);
    gpu_commands_destroy(stage->commands);
    free(stage);
}

static VulkanStage *bare_create(VulkanDevice *device, firn_error *error) {
    const size_t sizes[GPU_UNIFORM_BINDINGS] = {sizeof(World), sizeof(Wavefront), sizeof(Realtime)};
    VulkanStage *stage;
    if (!ALLOCATE(stage, 1, error)) return nullptr;
    stage->device = device;
    stage->context = device->context;
    stage->staging.commands = stage->commands = gpu_commands_create(stage->context, error);
    bool ok = stage->commands != nullptr;
    for (uint32_t i = 0; ok && i < GPU_UNIFORM_BINDINGS; i++) {
        ok = gpu_buffer_create(stage->context, GPU_MEMORY_DEVICE, sizes[i], &stage->uniforms[i], error);
        if (ok) gpu_set_uniforms(stage->context, i, &stage->uniforms[i]);
    }
    if (ok) return stage;
    bare_destroy(stage);
    return nullptr;
}

void stage_drop_spare(VulkanDevice *device) {
    if (device->spare) bare_destroy((VulkanStage *)device->spare);
    device->spare = nullptr;
}

static void destroy(Stage *base) {
    VulkanStage *stage = (VulkanStage *)base;
    VulkanDevice *device = stage->device;
    remove_scene(stage);
    device->spare = base;
    if (device->workers == 0 || stage->commands->failure.message[0]) stage_drop_spare(device);
    device->staged = false;
}

// Only firn's own tree tells how many nodes a ray visits.
static firn_tracer tracer_for(const VulkanDevice *device, const Packed *packed) {
    return packed->world.settings.mode == MODE_STEPS ? FIRN_TRACER_BVH : device->tracer;
}

static bool add_scene(VulkanStage *stage, Packed *packed, firn_error *error) {
    stage->context->memory.peak = stage->context->memory.used;
    stage->packed = packed;
    stage->tracer = tracer_for(stage->device, packed);
    // A path of one step needs no queues.
    stage->schedule = packed->features[FEATURE_DATA_MODE] ? FIRN_SCHEDULE_LOOP : stage->device->schedule;
    stage->base = (Stage){.calls = &VULKAN_CALLS, .tracer = tracer_name(stage->tracer)};
    stage->scene_memory.staging = stage->film_memory.staging = stage->frame_memory.staging = &stage->staging;
    if (!upload_scene(stage, error) || (stage->tracer != FIRN_TRACER_BVH && !structures_build(stage, error)))
        return false;
    stage->base.scene_bytes =
        stage->scene_memory.bytes + stage->bottom_levels.arena.bytes + stage->top_level.buffer.size;
    return passes_require(stage, passes_for_mode(stage), error);
}

// Takes the bare stage, which may be null.
static Stage *set_up(VulkanStage *stage, Packed *packed, firn_error *error) {
    if (!stage) return nullptr;
    if (add_scene(stage, packed, error)) return &stage->base;
    remove_scene(stage);
    bare_destroy(stage);
    return nullptr;
}

static Stage *create(firn_device *base, Packed *packed, firn_error *error) {
    VulkanDevice *device = (VulkanDevice *)base;
    if (tracer_for(device, packed) == FIRN_TRACER_BVH && !pack_bvh(packed, error)) return nullptr;
    if (atomic_exchange(&device->staged, true)) {
        error_set(error, "the Vulkan device is busy with another render or session; open it again to run both at once");
        return nullptr;
    }
    // A scene that has no room beside the spare's film may fit without it.
    Stage *stage = set_up((VulkanStage *)device->spare, packed, &(firn_error){});
    device->spare = nullptr;
    if (!stage) stage = set_up(bare_create(device, error), packed, error);
    device->staged = stage != nullptr;
    return stage;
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
