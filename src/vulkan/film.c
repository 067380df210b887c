// The memory that samples pass through and end in, and reading it back.
#include <string.h>

#include "base/error.h"
#include "vulkan/stage.h"

// A wave is as large as this, or as a quarter of the free memory allows. Each round ends with the GPU nearly idle, so
// larger waves waste less.
enum { MOST_WAVE_PATHS = 1 << 24 };
// The first wave is small enough for the slowest GPU's watchdog, and a software driver's is smaller still.
enum { FIRST_WAVE_PATHS = 1 << 18, FIRST_SOFTWARE_PATHS = 1 << 12, MOST_SOFTWARE_PATHS = 1 << 17 };
enum { PATH_BYTES = 2 * 64 + 24 + 52 + 48 };
// The picture is read back in runs of this many pixels.
enum { RUN_PIXELS = 1 << 21 };

static uint32_t wave_capacity(const VulkanStage *stage, uint64_t paths) {
    const GpuAdapter *adapter = &stage->context->adapter;
    const uint64_t limits[] = {
        adapter->type == GPU_SOFTWARE ? MOST_SOFTWARE_PATHS : MOST_WAVE_PATHS,
        gpu_memory_available(stage->context) / 4 / PATH_BYTES,
        (uint64_t)adapter->limits.maxComputeWorkGroupCount[0] * GROUP_THREADS,
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i] < paths) paths = limits[i];
    return max((uint32_t)paths / TILE_PIXELS, 1u) * TILE_PIXELS;
}

static bool reserve(VulkanStage *stage, uint64_t size, bool zeroed, GpuRange *range, firn_error *error) {
    if (size > UINT32_MAX) return error_set(error, "the picture is too large for a GPU's film; render it on the CPU");
    if (!gpu_arena_reserve(&stage->film_memory, size, range, error)) return false;
    if (zeroed && !gpu_begin(stage->commands, error)) return false;
    if (zeroed) gpu_fill(stage->commands, &range->block, range->offset, size, 0);
    return !zeroed || gpu_submit(stage->commands, error) != 0;
}

// Gives one of the wave's arrays `count` elements.
#define RESERVE(name, count, zeroed, range)                                                                            \
    (reserve(stage, (uint64_t)(count) * sizeof *stage->wave.name.at, zeroed, range, error) &&                          \
     (POINT_AT(stage->wave.name, (range)->block.address + (range)->offset), true))

static bool empty_queues(VulkanStage *stage, firn_error *error) {
    Queue *queues;
    if (!ALLOCATE(queues, stage->wave.queue_count, error)) return false;
    for (uint32_t i = 0; i < stage->wave.queue_count; i++) queues[i] = queue_holding(0);
    bool ok = range_upload(stage, stage->ranges.queues, queues, stage->wave.queue_count * sizeof *queues, error);
    free(queues);
    return ok;
}

static bool reserve_queues(VulkanStage *stage, firn_error *error) {
    FilmRanges *ranges = &stage->ranges;
    GpuRange other;
    uint32_t paths = stage->wave.capacity;
    stage->rounds =
        stage->packed->world.settings.bounces + 1 + (stage->packed->features[FEATURE_GLASS] ? FREE_PASSES : 0);
    stage->wave.queue_count = stage->rounds * QUEUES_A_ROUND;
    return RESERVE(queues, stage->wave.queue_count, false, &ranges->queues) && empty_queues(stage, error) &&
           RESERVE(origins, 2 * paths, false, &ranges->origins) &&
           RESERVE(directions, 2 * paths, false, &ranges->directions) &&
           RESERVE(throughputs, 2 * paths, false, &other) && RESERVE(states, 2 * paths, false, &other) &&
           RESERVE(hit_points, paths, false, &ranges->hit_points) &&
           RESERVE(hit_names, paths, false, &ranges->hit_names) && RESERVE(shadow_origins, paths, false, &other) &&
           RESERVE(shadow_directions, paths, false, &other) && RESERVE(shadow_lights, paths, false, &other) &&
           RESERVE(glazed, paths, false, &other) && RESERVE(radiances, paths, false, &other) &&
           RESERVE(slot_guides, paths, false, &other);
}

bool film_restart(Stage *base, uint32_t most_samples, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    if (!gpu_wait_all(stage->commands, error)) return false;
    gpu_arena_clear(&stage->film_memory);
    memset(stage->commands->stage_seconds, 0, sizeof stage->commands->stage_seconds);

    uvec2 size = stage->packed->world.camera.size, tiles = (size + TILE_SIDE - 1) / TILE_SIDE;
    uint64_t pixels = (uint64_t)size.x * size.y, tile_count = (uint64_t)tiles.x * tiles.y;
    GpuRange other;
    if (!RESERVE(sums, pixels, true, &other) || !RESERVE(guides, pixels, true, &other) ||
        !RESERVE(tiles, tile_count, false, &stage->ranges.tiles) ||
        !RESERVE(ray_counts, 2 * RAY_COUNTERS, true, &stage->ranges.ray_counts))
        return false;

    bool software = stage->context->adapter.type == GPU_SOFTWARE;
    stage->wave.capacity = wave_capacity(stage, tile_count * TILE_PIXELS * most_samples);
    base->batch_paths = min(stage->wave.capacity, CAST(uint, software ? FIRST_SOFTWARE_PATHS : FIRST_WAVE_PATHS));
    bool loops = stage->schedule == FIRN_SCHEDULE_LOOP && stage->packed->world.settings.mode != MODE_REALTIME;
    stage->rounds = 0;
    return (loops || reserve_queues(stage, error)) && upload_view(stage, error) && gpu_wait_all(stage->commands, error);
}

bool film_choose_tiles(Stage *base, const uint32_t *tiles, uint32_t count, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    stage->tile_count = count;
    return range_upload(stage, stage->ranges.tiles, tiles, count * sizeof *tiles, error);
}

static bool run_alone(VulkanStage *stage, PassName name, Launch launch, firn_error *error) {
    if (!gpu_begin(stage->commands, error)) return false;
    pass_run(stage, name, &launch, launch.count);
    return gpu_submit(stage->commands, error) != 0;
}

// Frees a buffer that a pass has written, whatever came of it.
static bool end_results(VulkanStage *stage, GpuBuffer *results, bool ok) {
    gpu_drain(stage->commands);
    gpu_buffer_destroy(stage->context, results);
    stage->base.device_bytes = stage->context->memory.peak;
    return ok;
}

bool film_measure(Stage *base, float dark, vec2 *noise, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    size_t size = stage->tile_count * sizeof *noise;
    GpuBuffer results;
    bool ok = gpu_buffer_create(stage->context, GPU_MEMORY_DEVICE, size, &results, error) &&
              run_alone(stage, PASS_MEASURE,
                        (Launch){.dark = dark, .count = stage->tile_count, .results = results.address}, error) &&
              gpu_download(&stage->staging, &results, 0, noise, size, error);
    return end_results(stage, &results, ok);
}

bool film_read(Stage *base, vec4 *colors, Guide *guides, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    uint32_t pixels = stage->world.camera.size.x * stage->world.camera.size.y,
             run = min(pixels, CAST(uint, RUN_PIXELS));
    GpuBuffer results;
    bool ok =
        gpu_buffer_create(stage->context, GPU_MEMORY_DEVICE, run * (sizeof *colors + sizeof *guides), &results, error);
    for (uint32_t first = 0; ok && first < pixels; first += run) {
        uint32_t count = min(run, pixels - first);
        size_t color_bytes = count * sizeof *colors;
        ok = run_alone(stage, PASS_RESOLVE, (Launch){.first_pixel = first, .count = count, .results = results.address},
                       error) &&
             gpu_download(&stage->staging, &results, 0, &colors[first], color_bytes, error) &&
             (!guides ||
              gpu_download(&stage->staging, &results, color_bytes, &guides[first], count * sizeof *guides, error));
    }
    return end_results(stage, &results, ok);
}
