#include "cpu/cpu_device.h"

#include <omp.h>
#include <stdio.h>

#include "base/system.h"
#include "cpu/embree_scene.h"
#include "cpu/workers.h"

// Long enough that threads seldom wait for each other, and short enough that Ctrl-C feels prompt.
static const double BATCH_SECONDS = 0.1;

typedef struct {
    firn_device base;
    RTCDevice embree;
} CpuDevice;

typedef struct {
    Stage base;
    const CpuWorkers *workers;
    Packed *packed;
    CpuJob job;
} CpuStage;

static const CpuWorkers *best_workers(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("x86-64-v3")) return &CPU_WORKERS_AVX2;
#endif
    return &CPU_WORKERS_PLAIN;
}

static void free_film(CpuJob *job) {
    free(job->sums.at);
    free(job->guides.at);
    job->sums.at = nullptr;
    job->guides.at = nullptr;
}

static void destroy(Stage *base) {
    CpuStage *stage = (CpuStage *)base;
    if (stage->job.scene) rtcReleaseScene(stage->job.scene);
    free_film(&stage->job);
    free(stage);
}

static Stage *create(firn_device *device, Packed *packed, firn_error *error) {
    CpuStage *stage;
    if (!ALLOCATE(stage, 1, error)) return nullptr;
    *stage = (CpuStage){
        .base = {.calls = device->calls, .tracer = "embree", .batch_paths = 64 * TILE_PIXELS},
        .workers = best_workers(),
        .packed = packed,
        .job = {.packed = packed, .scene = embree_scene_create(((CpuDevice *)device)->embree, packed, error)},
    };
    if (stage->job.scene) return &stage->base;
    destroy(&stage->base);
    return nullptr;
}

static bool restart(Stage *base, uint32_t, firn_error *error) {
    CpuStage *stage = (CpuStage *)base;
    const World *view = &stage->packed->world;
    size_t pixels = (size_t)view->camera.size.x * view->camera.size.y;
    free_film(&stage->job);
    base->rays = 0;
    return (view->settings.mode != MODE_STEPS || pack_bvh(stage->packed, error)) &&
           ALLOCATE(stage->job.sums.at, pixels, error) && ALLOCATE(stage->job.guides.at, pixels, error);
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

static bool trace(Stage *base, const Ray *rays, Hit *hits, uint32_t count, double *seconds, firn_error *) {
    CpuStage *stage = (CpuStage *)base;
    double start = system_seconds();
    stage->workers->trace(&stage->job, rays, hits, count);
    *seconds = system_seconds() - start;
    return true;
}

static void close_device(firn_device *device) {
    rtcReleaseDevice(((CpuDevice *)device)->embree);
    free(device);
}

static const DeviceCalls CALLS = {
    .create = create,
    .destroy = destroy,
    .restart = restart,
    .choose_tiles = choose_tiles,
    .sample = sample,
    .finish = finish,
    .measure = measure,
    .read = read_film,
    .trace = trace,
    .close = close_device,
};

firn_device_info cpu_device_info(void) {
    firn_device_info info = {
        .id = "cpu",
        .driver = "Embree " RTC_VERSION_STRING,
        .usable = true,
        .memory = system_memory_limit(),
        .tracers[FIRN_TRACER_AUTO] = true,
        .tracer = "embree",
    };
    system_processor_name(info.name, sizeof info.name);
    snprintf(info.note, sizeof info.note, "%d threads", omp_get_max_threads());
    return info;
}

firn_device *cpu_device_open(firn_error *error) {
    CpuDevice *device;
    if (!ALLOCATE(device, 1, error)) return nullptr;
    *device = (CpuDevice){.base.calls = &CALLS, .embree = embree_open(error)};
    system_processor_name(device->base.name, sizeof device->base.name);
    if (device->embree) return &device->base;
    free(device);
    return nullptr;
}
