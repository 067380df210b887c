#include "cpu/cpu_device.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "base/system.h"
#include "cpu/workers.h"

// Long enough that threads seldom wait for each other, and short enough that Ctrl-C feels prompt.
static const double BATCH_SECONDS = 0.1;

typedef struct {
    firn_device base;
    const CpuWorkers *workers;
} CpuDevice;

typedef struct {
    Stage base;
    const CpuWorkers *workers;
    Packed *packed;
    CpuJob job;
    uvec2 film_size;
    Frames frames;
    vec4 *frame_images;
    size_t film_pixels; // That there is room for.
    struct {
        MeterCell cells[METER_CELLS];
        List(uint32_t) pixels;
    } screens[SCREENS];
} CpuStage;

static void free_film(CpuJob *job) {
    free(job->sums.at);
    free(job->guides.at);
    job->sums.at = nullptr;
    job->guides.at = nullptr;
}

static void destroy(Stage *base) {
    CpuStage *stage = (CpuStage *)base;
    tree_free(&stage->job.tree);
    free_film(&stage->job);
    free(stage->frame_images);
    for (int i = 0; i < SCREENS; i++) free(stage->screens[i].pixels.at);
    free(stage);
}

static Stage *create(firn_device *device, Packed *packed, firn_error *error) {
    CpuStage *stage;
    if (!ALLOCATE(stage, 1, error)) return nullptr;
    *stage = (CpuStage){
        .base = {.calls = device->calls, .tracer = "bvh16", .batch_paths = 64 * TILE_PIXELS},
        .workers = ((CpuDevice *)device)->workers,
        .packed = packed,
        .job.packed = packed,
    };
    if (tree_build(&stage->job.tree, packed, error)) return &stage->base;
    destroy(&stage->base);
    return nullptr;
}

static bool update(Stage *base, const Changes *changes, firn_error *error) {
    return !changes->boxes || tree_follow(&((CpuStage *)base)->job.tree, error);
}

static bool clear_film(CpuStage *stage, size_t pixels, firn_error *error) {
    CpuJob *job = &stage->job;
    if (pixels <= stage->film_pixels) {
        memset(job->sums.at, 0, pixels * sizeof *job->sums.at);
        memset(job->guides.at, 0, pixels * sizeof *job->guides.at);
        return true;
    }
    free_film(job);
    bool ok = ALLOCATE(job->sums.at, pixels, error) && ALLOCATE(job->guides.at, pixels, error);
    stage->film_pixels = ok ? pixels : 0;
    return ok;
}

static bool restart(Stage *base, uint32_t, firn_error *error) {
    CpuStage *stage = (CpuStage *)base;
    const World *view = &stage->packed->world;
    size_t pixels = (size_t)view->camera.size.x * view->camera.size.y;
    base->rays = 0;
    stage->film_size = view->camera.size;
    return (view->settings.mode != MODE_STEPS || pack_bvh(stage->packed, error)) && clear_film(stage, pixels, error);
}

static bool choose_tiles(Stage *base, const uint32_t *tiles, uint32_t count, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    stage->job.tiles = tiles;
    stage->job.tile_count = count;
    return true;
}

static bool sample(Stage *base, Batch batch, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    double start = system_seconds();
    base->rays += stage->workers->sample(&stage->job, batch);
    stage_time_batch(base, batch_size(batch), system_seconds() - start, BATCH_SECONDS, 1u << 24);
    return true;
}

static bool reserve_frame_images(CpuStage *stage, size_t pixels, firn_error *error) {
    free(stage->frame_images);
    stage->frames.room = 0;
    if (!ALLOCATE(stage->frame_images, REALTIME_IMAGES * pixels, error)) return false;
    uint64_t addresses[REALTIME_IMAGES];
    for (size_t i = 0; i < REALTIME_IMAGES; i++) addresses[i] = (uintptr_t)&stage->frame_images[i * pixels];
    frames_place(&stage->frames, addresses, pixels);
    return true;
}

static bool frame(Stage *base, bool fresh, firn_error *error) {
    CpuStage *stage = (CpuStage *)base;
    uvec2 size = stage->packed->world.camera.size;
    size_t pixels = (size_t)size.x * size.y;
    bool resized = size.x != stage->film_size.x || size.y != stage->film_size.y;
    if ((resized && !restart(base, 1, error)) || !pack_blurred_sky(stage->packed, error) ||
        (pixels > stage->frames.room && !reserve_frame_images(stage, pixels, error)))
        return false;
    Realtime *state = &stage->frames.state;
    frames_advance(&stage->frames, stage->packed, fresh);
    state->sums = stage->job.sums;
    state->guides = stage->job.guides;
    state->blurred_sky.at = stage->packed->blurred_sky.at;
    base->rays += stage->workers->frame(&stage->job, state);
    return true;
}

static bool finish(Stage *, firn_error *) { return true; }

static bool measure(Stage *base, float dark, vec2 *noise, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    stage->workers->measure(&stage->job, dark, noise);
    return true;
}

static bool read_film(Stage *base, vec4 *colors, Guide *guides, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    stage->workers->read(&stage->job, colors, guides);
    return true;
}

static bool store(Stage *base, PixelSum *sums, Guide *guides, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    size_t pixels = (size_t)stage->film_size.x * stage->film_size.y;
    memcpy(sums, stage->job.sums.at, pixels * sizeof *sums);
    memcpy(guides, stage->job.guides.at, pixels * sizeof *guides);
    return true;
}

static bool restore(Stage *base, const PixelSum *sums, const Guide *guides, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    size_t pixels = (size_t)stage->film_size.x * stage->film_size.y;
    memcpy(stage->job.sums.at, sums, pixels * sizeof *sums);
    memcpy(stage->job.guides.at, guides, pixels * sizeof *guides);
    return true;
}

static bool show(Stage *base, uint32_t screen, Display display, firn_error *error) {
    CpuStage *stage = (CpuStage *)base;
    uvec2 size = stage->packed->world.camera.size;
    if (!list_reserve(&stage->screens[screen].pixels, (size_t)size.x * size.y, error)) return false;
    stage->workers->show(&stage->job, display, stage->screens[screen].cells, stage->screens[screen].pixels.at);
    return true;
}

static bool last_shown(Stage *base, uint32_t screen, bool, Shown *shown, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    *shown = (Shown){stage->screens[screen].pixels.at, stage->screens[screen].cells};
    return true;
}

static bool pick(Stage *base, const Ray *ray, Hit *hit, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    stage->workers->trace(&stage->job, ray, hit, 1);
    return true;
}

static bool trace(Stage *base, const Ray *rays, Hit *hits, uint32_t count, double *seconds, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    double start = system_seconds();
    stage->workers->trace(&stage->job, rays, hits, count);
    *seconds = system_seconds() - start;
    return true;
}

static void close_device(firn_device *device) { free(device); }

static const DeviceCalls CALLS = {
    .create = create,
    .destroy = destroy,
    .update = update,
    .restart = restart,
    .choose_tiles = choose_tiles,
    .sample = sample,
    .finish = finish,
    .measure = measure,
    .read = read_film,
    .store = store,
    .restore = restore,
    .frame = frame,
    .show = show,
    .shown = last_shown,
    .pick = pick,
    .trace = trace,
    .close = close_device,
};

firn_device_info cpu_device_info(void) {
    firn_device_info info = {
        .id = "cpu",
        .driver = "firn",
        .usable = true,
        .memory = system_memory_limit(),
        .tracers[FIRN_TRACER_AUTO] = true,
        .tracer = "bvh16",
    };
    system_processor_name(info.name, sizeof info.name);
    snprintf(info.note, sizeof info.note, "%d threads", omp_get_max_threads());
    return info;
}

static const CpuWorkers *best_workers([[maybe_unused]] CpuLevel most) {
#ifdef __x86_64__
    if (most >= CPU_AVX512 && __builtin_cpu_supports("x86-64-v4")) return &CPU_WORKERS_AVX512;
    if (most >= CPU_AVX2 && __builtin_cpu_supports("x86-64-v3")) return &CPU_WORKERS_AVX2;
#endif
    return &CPU_WORKERS_PLAIN;
}

firn_device *cpu_device_open(firn_error *error) { return cpu_device_open_up_to(CPU_AVX512, error); }

firn_device *cpu_device_open_up_to(CpuLevel most, firn_error *error) {
    CpuDevice *device;
    if (!ALLOCATE(device, 1, error)) return nullptr;
    *device = (CpuDevice){.base.calls = &CALLS, .workers = best_workers(most)};
    system_processor_name(device->base.name, sizeof device->base.name);
    return &device->base;
}

bool stage_is_on_cpu(const Stage *stage) { return stage->calls == &CALLS; }
