// The commands for a real-time frame, which is one submission. Its rays go through the wavefront's queues and passes,
// so every tracer serves it as it serves paths.
#include "base/error.h"
#include "vulkan/stage.h"

// A shadow ray names its pixel in a float.
enum { MOST_PIXELS = 1 << 24 };

static bool reserve_images(VulkanStage *stage, size_t pixels, firn_error *error) {
    gpu_arena_clear(&stage->frame_memory);
    stage->frames.room = 0;
    uint64_t addresses[REALTIME_IMAGES];
    for (int i = 0; i < REALTIME_IMAGES; i++) {
        GpuRange image;
        if (!gpu_arena_reserve(&stage->frame_memory, pixels * REALTIME_TEXEL, &image, error)) return false;
        addresses[i] = image.block.address + image.offset;
    }
    GpuRange *sky = &stage->blurred_sky;
    if (!gpu_arena_reserve(&stage->frame_memory, BLURRED_SKY_FLOATS * sizeof(float), sky, error)) return false;
    POINT_AT(stage->frames.state.blurred_sky, sky->block.address + sky->offset);
    frames_place(&stage->frames, addresses, pixels);
    return true;
}

static bool film_fits(const VulkanStage *stage) {
    const World *wanted = &stage->packed->world;
    uvec2 size = stage->world.camera.size;
    return size.x == wanted->camera.size.x && size.y == wanted->camera.size.y &&
           stage->rounds > min(wanted->settings.bounces, MOST_FOLLOWED);
}

static bool prepare(VulkanStage *stage, bool fresh, firn_error *error) {
    Packed *packed = stage->packed;
    size_t pixels = (size_t)packed->world.camera.size.x * packed->world.camera.size.y;
    if (pixels > MOST_PIXELS)
        return error_set(error, "a real-time picture on a GPU has at most %d pixels; render it on the CPU",
                         MOST_PIXELS);
    if (!passes_require(stage, passes_for_mode(stage), error) ||
        (raster_is_chosen(stage) && !raster_prepare(stage, error)) ||
        (pixels > stage->frames.room && !reserve_images(stage, pixels, error)) ||
        (!film_fits(stage) && !film_restart(&stage->base, 1, error)) || !pack_blurred_sky(packed, error))
        return false;

    Realtime *state = &stage->frames.state;
    frames_advance(&stage->frames, packed, fresh);
    state->sums = stage->wave.sums;
    state->guides = stage->wave.guides;
    Floats filter_offsets = stage->world.camera.filter_offsets;
    stage->world.camera = packed->world.camera;
    stage->world.camera.filter_offsets = filter_offsets;
    stage->world.settings = packed->world.settings;
    stage->world.sky.rotation = packed->world.sky.rotation;
    return state->frame > 0 || range_upload(stage, stage->blurred_sky, packed->blurred_sky.at,
                                            packed->blurred_sky.count * sizeof(float), error);
}

static void deliver_shadows_to(VulkanStage *stage, Vec4Store image) {
    gpu_update(stage->commands, &stage->uniforms[1], offsetof(Wavefront, radiances), &image, sizeof image);
    gpu_barrier(stage->commands);
}

// Traces the first round's shadow rays, and empties every queue.
static void record_shadows(VulkanStage *stage, uint32_t image, PassName timed_as) {
    const Launch first_round = {};
    deliver_shadows_to(stage, stage->frames.state.arrived[image]);
    pass_run_queue(stage, PASS_SHADOW, &first_round, QUEUE_SHADOWS);
    pass_end(stage, timed_as);
    if (stage->packed->features[FEATURE_GLASS]) {
        pass_run_queue(stage, PASS_GLAZED, &first_round, QUEUE_GLAZED);
        pass_end(stage, PASS_GLAZED);
    }
    pass_run(stage, PASS_REQUEUE, &first_round, GROUP_THREADS);
    pass_end(stage, PASS_REQUEUE);
}

static void record_tiles(VulkanStage *stage, PassName name, Launch launch) {
    pass_run(stage, name, &launch, batch_size(launch.batch));
    pass_end(stage, name);
}

static void record_queue(VulkanStage *stage, PassName name, Launch launch) {
    pass_run_queue(stage, name, &launch, QUEUE_PATHS);
    pass_end(stage, name);
}

static void record_rasterised_hits(VulkanStage *stage) {
    Launch launch = {.results = stage->raster_names.address};
    if (stage->frames.state.has_shapes) {
        record_queue(stage, PASS_IDENTIFY, launch);
        record_queue(stage, PASS_TRACE, launch);
    }
    launch.count = 1;
    record_queue(stage, PASS_IDENTIFY, launch);
}

static void record_rays(VulkanStage *stage, Batch tiles, bool rasterised) {
    const Realtime *state = &stage->frames.state;
    record_tiles(stage, PASS_CAMERA, (Launch){.batch = tiles});
    for (Launch launch = {}; launch.round <= state->follows; launch.round++) {
        if (rasterised && launch.round == 0) {
            record_rasterised_hits(stage);
        } else {
            record_queue(stage, PASS_TRACE, launch);
        }
        record_queue(stage, PASS_GBUFFER, launch);
    }
    record_shadows(stage, ARRIVED_SAMPLED, PASS_SHADOW);
    for (uint32_t ray = first_ray(*state); ray <= last_ray(*state); ray++) {
        bool occlusion = ray == RAY_OCCLUSION;
        record_tiles(stage, occlusion ? PASS_OCCLUSION : PASS_LIGHTS, (Launch){.batch = tiles, .round = ray});
        record_shadows(stage, ray_image(ray), occlusion ? PASS_OCCLUSION : PASS_SHADOW);
    }
}

// As many tiles from `first` on as the queues hold. There are none past the picture's end.
static Batch tiles_from(const VulkanStage *stage, uint32_t first) {
    uvec2 grid = (stage->world.camera.size + TILE_SIDE - 1) / TILE_SIDE;
    return (Batch){first, min(grid.x * grid.y - first, stage->wave.capacity / TILE_PIXELS), 0, 1};
}

static Batch tiles_after(const VulkanStage *stage, Batch tiles) {
    return tiles_from(stage, tiles.first_tile + tiles.tile_count);
}

static void record_picture(VulkanStage *stage, PassName name, uint32_t round) {
    for (Batch tiles = tiles_from(stage, 0); tiles.tile_count > 0; tiles = tiles_after(stage, tiles))
        record_tiles(stage, name, (Launch){.batch = tiles, .round = round});
}

bool frame_render(Stage *base, bool fresh, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    const Realtime *state = &stage->frames.state;
    if (!prepare(stage, fresh, error) || !gpu_begin(stage->commands, error)) return false;
    gpu_update(stage->commands, &stage->uniforms[0], 0, &stage->world, sizeof stage->world);
    gpu_update(stage->commands, &stage->uniforms[2], 0, state, sizeof *state);
    gpu_barrier(stage->commands);

    bool rasterised = raster_is_chosen(stage);
    if (rasterised) raster_record(stage);
    for (Batch tiles = tiles_from(stage, 0); tiles.tile_count > 0; tiles = tiles_after(stage, tiles))
        record_rays(stage, tiles, rasterised);
    deliver_shadows_to(stage, stage->wave.radiances);
    record_picture(stage, PASS_HISTORY, 0);
    for (uint32_t pass = 0; pass < state->filter_passes; pass++) record_picture(stage, PASS_FILTER, pass);
    record_picture(stage, PASS_COMPOSE, 0);
    record_picture(stage, PASS_ANTIALIAS, 0);
    return gpu_submit(stage->commands, error) != 0;
}
