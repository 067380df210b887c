// The commands for a batch. The GPU sizes each launch from its own queues, so a whole wave is one submission, and the
// host records the next while it runs.
#include "base/error.h"
#include "base/system.h"
#include "vulkan/stage.h"

// Far below the two seconds after which a desktop resets its GPU, and short enough that it can draw in between.
static const double WAVE_SECONDS = 0.06;

static void record_round(VulkanStage *stage, const Launch *launch) {
    pass_run_queue(stage, PASS_TRACE, launch, QUEUE_PATHS);
    pass_end(stage, PASS_TRACE);
    pass_run_queue(stage, PASS_SHADE, launch, QUEUE_PATHS);
    pass_end(stage, PASS_SHADE);
    pass_run_queue(stage, PASS_SHADOW, launch, QUEUE_SHADOWS);
    pass_end(stage, PASS_SHADOW);
    if (!stage->packed->features[FEATURE_GLASS]) return;
    pass_run_queue(stage, PASS_GLAZED, launch, QUEUE_GLAZED);
    pass_end(stage, PASS_GLAZED);
}

static void record_wave(VulkanStage *stage, Batch batch) {
    Launch launch = {.batch = batch};
    pass_run(stage, PASS_GENERATE, &launch, batch_size(batch));
    pass_end(stage, PASS_GENERATE);
    for (; launch.round < stage->rounds; launch.round++) record_round(stage, &launch);
    pass_run(stage, PASS_ACCUMULATE, &launch, batch.tile_count * TILE_PIXELS);
    gpu_mark(stage->commands, PASS_ACCUMULATE);
}

// A submission's time is known from its end until its place in the ring has been used again.
static void learn_from_finished_waves(VulkanStage *stage) {
    GpuTicket finished = stage->commands->finished;
    for (auto wave = stage->waves; wave < stage->waves + COUNT_OF(stage->waves); wave++) {
        if (wave->paths == 0 || wave->ticket > finished) continue;
        if (finished - wave->ticket < GPU_SUBMISSIONS)
            stage_time_batch(&stage->base, wave->paths, gpu_seconds(stage->commands, wave->ticket), WAVE_SECONDS,
                             stage->wave.capacity);
        wave->paths = 0;
    }
}

void waves_report_times(VulkanStage *stage) {
    learn_from_finished_waves(stage);
    for (int name = 0; name < PASS_MEASURE; name++)
        stage->base.passes[name] = (PassTime){pass_label(name), stage->commands->stage_seconds[name]};
}

bool waves_sample(Stage *base, Batch batch, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    if (!passes_require(stage, passes_for_mode(stage), error) || !gpu_begin(stage->commands, error)) return false;
    if (stage->schedule == FIRN_SCHEDULE_LOOP) {
        pass_run(stage, PASS_LOOP, &(Launch){.batch = batch}, batch.tile_count * TILE_PIXELS);
        gpu_mark(stage->commands, PASS_LOOP);
    } else {
        record_wave(stage, batch);
    }
    GpuTicket ticket = gpu_submit(stage->commands, error);
    // With this wave queued, waiting for the one before leaves the GPU no gap.
    if (ticket == 0 || !gpu_wait(stage->commands, ticket - 1, error)) return false;
    learn_from_finished_waves(stage);
    stage->waves[ticket % COUNT_OF(stage->waves)].ticket = ticket;
    stage->waves[ticket % COUNT_OF(stage->waves)].paths = batch_size(batch);
    return true;
}

bool waves_finish(Stage *base, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    uint64_t counts[RAY_COUNTERS];
    if (!range_download(stage, stage->ranges.ray_counts, counts, sizeof counts, error)) return false;
    base->rays = 0;
    for (uint32_t i = 0; i < RAY_COUNTERS; i++) base->rays += counts[i];
    waves_report_times(stage);
    return true;
}

enum { TIMED_RUNS = 8 };

static bool trace_queue(VulkanStage *stage, uint32_t count, double *seconds, firn_error *error) {
    const GpuRange *queues = &stage->ranges.queues;
    Queue full = queue_holding(count), empty = queue_holding(0);
    uint32_t runs = stage->base.trace_warming > 0 ? TIMED_RUNS : 1;
    double start = system_seconds();
    GpuTicket ticket;
    do {
        if (!gpu_begin(stage->commands, error)) return false;
        for (uint32_t run = 0; run < runs; run++) {
            gpu_update(stage->commands, &queues->block, queues->offset, &full, sizeof full);
            gpu_barrier(stage->commands);
            pass_run_queue(stage, PASS_TRACE, &(Launch){}, QUEUE_PATHS);
            gpu_barrier(stage->commands);
        }
        ticket = gpu_submit(stage->commands, error);
        if (ticket == 0) return false;
    } while (system_seconds() - start < stage->base.trace_warming);
    if (!gpu_wait(stage->commands, ticket, error)) return false;
    *seconds += gpu_seconds(stage->commands, ticket) / runs;
    return range_upload(stage, *queues, &empty, sizeof empty, error);
}

// `words` has room for two vec4 a ray.
static bool trace_wave(VulkanStage *stage, const Ray *rays, Hit *hits, uint32_t count, vec4 *words, double *seconds,
                       firn_error *error) {
    const FilmRanges *ranges = &stage->ranges;
    for (uint32_t i = 0; i < count; i++) {
        words[i] = packed_origin(rays[i]);
        words[count + i] = packed_direction(rays[i]);
    }
    uvec2 *names = (uvec2 *)&words[count];
    bool ok = range_upload(stage, ranges->origins, words, count * sizeof *words, error) &&
              range_upload(stage, ranges->directions, &words[count], count * sizeof *words, error) &&
              trace_queue(stage, count, seconds, error) &&
              range_download(stage, ranges->hit_points, words, count * sizeof *words, error) &&
              range_download(stage, ranges->hit_names, names, count * sizeof *names, error);
    for (uint32_t i = 0; ok && i < count; i++) hits[i] = hit_unpack(words[i], names[i]);
    return ok;
}

bool waves_trace(Stage *base, const Ray *rays, Hit *hits, uint32_t count, double *seconds, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    if (stage->schedule == FIRN_SCHEDULE_LOOP) return error_set(error, "only the wavefront schedule traces given rays");
    uint32_t run = min(count, stage->wave.capacity);
    vec4 *words;
    bool ok = ALLOCATE(words, 2 * (size_t)run, error);
    *seconds = 0;
    for (uint32_t first = 0; ok && first < count; first += run)
        ok = trace_wave(stage, &rays[first], &hits[first], min(run, count - first), words, seconds, error);
    free(words);
    return ok;
}
