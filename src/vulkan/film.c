// The memory that samples pass through and end in, and reading it back.
#include <string.h>

#include "base/error.h"
#include "vulkan/stage.h"

// A wave is as large as this, or as a quarter of the free memory allows, among all workers. Each round ends with the
// GPU nearly idle, so larger waves waste less.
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
        gpu_memory_available(stage->context) / 4 / max(stage->device->workers, 1u) / PATH_BYTES,
        (uint64_t)adapter->limits.maxComputeWorkGroupCount[0] * GROUP_THREADS,
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i] < paths) paths = limits[i];
    return max((uint32_t)paths / TILE_PIXELS, 1u) * TILE_PIXELS;
}

static bool reserve(VulkanStage *stage, uint64_t size, GpuRange *range, firn_error *error) {
    if (size > UINT32_MAX) return error_set(error, "the picture is too large for a GPU's film; render it on the CPU");
    return gpu_arena_reserve(&stage->film_memory, size, range, error);
}

// Gives one of the wave's arrays `count` elements.
#define RESERVE(name, count, range)                                                                                    \
    (reserve(stage, (uint64_t)(count) * sizeof *stage->wave.name.at, range, error) &&                                  \
     (POINT_AT(stage->wave.name, (range)->block.address + (range)->offset), true))

// Each wave leaves them so for the next.
static bool empty_queues(VulkanStage *stage, size_t count, firn_error *error) {
    Queue *queues;
    if (!ALLOCATE(queues, count, error)) return false;
    for (size_t i = 0; i < count; i++) queues[i] = queue_holding(0);
    bool ok = range_upload(stage, stage->ranges.queues, queues, count * sizeof *queues, error);
    free(queues);
    return ok;
}

static bool reserve_queues(VulkanStage *stage, uint64_t count, firn_error *error) {
    FilmRanges *ranges = &stage->ranges;
    GpuRange other;
    uint32_t paths = stage->wave.capacity;
    return RESERVE(queues, count, &ranges->queues) && empty_queues(stage, count, error) &&
           RESERVE(origins, 2 * paths, &ranges->origins) && RESERVE(directions, 2 * paths, &ranges->directions) &&
           RESERVE(throughputs, 2 * paths, &other) && RESERVE(states, 2 * paths, &other) &&
           RESERVE(hit_points, paths, &ranges->hit_points) && RESERVE(hit_names, paths, &ranges->hit_names) &&
           RESERVE(shadow_origins, paths, &other) && RESERVE(shadow_directions, paths, &other) &&
           RESERVE(shadow_lights, paths, &other) && RESERVE(glazed, paths, &other) &&
           RESERVE(radiances, paths, &other) && RESERVE(slot_guides, paths, &other);
}

// The film only grows, so that a session's changes of size and mode allocate nothing.
static bool make_room(VulkanStage *stage, FilmRoom needed, firn_error *error) {
    FilmRoom had = stage->room;
    FilmRoom room = {gpu_max(had.pixels, needed.pixels), gpu_max(had.tiles, needed.tiles),
                     gpu_max(had.paths, needed.paths), gpu_max(had.queues, needed.queues)};
    if (memcmp(&room, &had, sizeof room) == 0) return true;
    gpu_arena_clear(&stage->film_memory);
    stage->room = (FilmRoom){};
    FilmRanges *ranges = &stage->ranges;
    if (!RESERVE(sums, room.pixels, &ranges->sums) || !RESERVE(guides, room.pixels, &ranges->guides) ||
        !RESERVE(tiles, room.tiles, &ranges->tiles) || !RESERVE(ray_counts, 2 * RAY_COUNTERS, &ranges->ray_counts))
        return false;

    stage->wave.capacity = wave_capacity(stage, room.paths);
    stage->base.batch_paths = 0;
    if (room.queues > 0 && !reserve_queues(stage, room.queues, error)) return false;
    stage->room = room;
    return gpu_wait_all(stage->commands, error);
}

static void clear(VulkanStage *stage, GpuRange range, uint64_t size) {
    gpu_fill(stage->commands, &range.block, range.offset, size, 0);
}

bool film_restart(Stage *base, uint32_t most_samples, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    const Packed *packed = stage->packed;
    uvec2 size = packed->world.camera.size, grid = (size + TILE_SIDE - 1) / TILE_SIDE;
    uint64_t pixels = (uint64_t)size.x * size.y, tiles = (uint64_t)grid.x * grid.y;
    stage->rounds = packed->world.settings.bounces + 1 + (packed->features[FEATURE_GLASS] ? FREE_PASSES : 0);
    stage->wave.queue_count = stage->rounds * QUEUES_A_ROUND;
    bool frames = packed->world.settings.mode == MODE_REALTIME;
    uint64_t queues_with_glass = (uint64_t)(packed->world.settings.bounces + 1 + FREE_PASSES) * QUEUES_A_ROUND;
    FilmRoom needed = {pixels, tiles, tiles * TILE_PIXELS * (frames ? 1 : most_samples),
                       frames || stage->schedule != FIRN_SCHEDULE_LOOP ? queues_with_glass : 0};
    if (!make_room(stage, needed, error) || !gpu_begin(stage->commands, error)) return false;
    uint32_t first_wave = stage->context->adapter.type == GPU_SOFTWARE ? FIRST_SOFTWARE_PATHS : FIRST_WAVE_PATHS;
    if (base->batch_paths == 0) base->batch_paths = min(stage->wave.capacity, first_wave);
    memset(stage->commands->stage_seconds, 0, sizeof stage->commands->stage_seconds);
    clear(stage, stage->ranges.sums, pixels * sizeof(PixelSum));
    clear(stage, stage->ranges.guides, pixels * sizeof(Guide));
    clear(stage, stage->ranges.ray_counts, 2 * RAY_COUNTERS * sizeof(uint32_t));
    return upload_view(stage, error);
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

bool film_store(Stage *base, PixelSum *sums, Guide *guides, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    size_t pixels = (size_t)stage->world.camera.size.x * stage->world.camera.size.y;
    return range_download(stage, stage->ranges.sums, sums, pixels * sizeof *sums, error) &&
           range_download(stage, stage->ranges.guides, guides, pixels * sizeof *guides, error);
}

bool film_restore(Stage *base, const PixelSum *sums, const Guide *guides, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    size_t pixels = (size_t)stage->world.camera.size.x * stage->world.camera.size.y;
    return range_upload(stage, stage->ranges.sums, sums, pixels * sizeof *sums, error) &&
           range_upload(stage, stage->ranges.guides, guides, pixels * sizeof *guides, error);
}
