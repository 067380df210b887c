#include "render/schedule.h"

#include "base/system.h"

// The film counts a pixel's samples in a float.
enum { MOST_SAMPLES = 1 << 24 };

// With no goal given: where a denoised picture stops improving to the eye, within a wait that a slow machine's user
// will accept.
static const Goal DEFAULT_GOAL = {.most_samples = 1024, .least_samples = 16, .seconds = 60, .noise = 0.02};

// The first measurement only learns how bright the picture is. No tile stops before the second.
enum { FIRST_MEASUREMENT = 8, SECOND_MEASUREMENT = 16 };

// Noise in a pixel darker than this share of the picture's mean is judged as if the pixel were that bright.
static const float DARK_SHARE = 0.2f;

// Several samples of a tile at once share what they bring into the caches.
enum { SAMPLES_TOGETHER = 16 };

// Tiles are listed in blocks of this many a side, so that a batch covers a compact part of the picture.
enum { BLOCK_TILES = 8 };

Goal goal_from(const firn_settings *settings) {
    if (settings->spp == 0 && isnan(settings->time) && isnan(settings->noise)) return DEFAULT_GOAL;
    return (Goal){
        .most_samples = settings->spp > 0 ? settings->spp : MOST_SAMPLES,
        .least_samples = 1,
        .seconds = isnan(settings->time) ? HUGE_VAL : settings->time,
        .noise = isnan(settings->noise) ? 0 : settings->noise,
    };
}

typedef struct {
    Stage *stage;
    Goal goal;
    const firn_settings *settings;
    uvec2 grid; // In tiles.

    uint32_t *tiles; // Those that are still noisy.
    uint32_t tile_count;
    vec2 *measured;   // For each of them.
    float *variances; // For each tile of the grid: its latest measurement.
    float dark;

    uint32_t samples, next_measurement;
    double start, fraction;
    double tile_samples, expected_tile_samples; // Taken, and likely to be needed in all.
    bool stopped;
} Schedule;

static void list_tiles(Schedule *schedule) {
    for (uint32_t top = 0; top < schedule->grid.y; top += BLOCK_TILES)
        for (uint32_t left = 0; left < schedule->grid.x; left += BLOCK_TILES)
            for (uint32_t y = top; y < min(top + BLOCK_TILES, schedule->grid.y); y++)
                for (uint32_t x = left; x < min(left + BLOCK_TILES, schedule->grid.x); x++)
                    schedule->tiles[schedule->tile_count++] = x | y << 16;
}

static uint32_t mean_samples(const Schedule *schedule) {
    return (uint32_t)lround(schedule->tile_samples / schedule->grid.x / schedule->grid.y);
}

static void report_progress(Schedule *schedule) {
    double by_time = (system_seconds() - schedule->start) / schedule->goal.seconds;
    by_time = fmin(by_time, (double)schedule->samples / schedule->goal.least_samples);
    double fraction = fmax(by_time, schedule->tile_samples / schedule->expected_tile_samples);
    schedule->fraction = fmin(fmax(schedule->fraction, fraction), 1);
    const firn_settings *settings = schedule->settings;
    if (settings->progress && !settings->progress(schedule->fraction, mean_samples(schedule), settings->progress_user))
        schedule->stopped = true;
}

// Zero once the goal is met. A round that has begun is finished, so that no part of the picture falls behind.
static uint32_t round_samples(const Schedule *schedule) {
    const Goal *goal = &schedule->goal;
    if (schedule->stopped || schedule->tile_count == 0) return 0;
    uint32_t filling = schedule->stage->batch_paths / TILE_PIXELS / schedule->tile_count;
    uint32_t count = max(filling, clamp(schedule->samples, 1u, CAST(uint, SAMPLES_TOGETHER)));
    count = min(count, min(goal->most_samples, schedule->next_measurement) - schedule->samples);
    if (schedule->samples == 0) return count;

    double spent = system_seconds() - schedule->start;
    double affordable = (goal->seconds - spent) / spent * schedule->tile_samples / schedule->tile_count;
    return (uint32_t)fmin(count, fmax(fmax(round(affordable), (double)goal->least_samples - schedule->samples), 0));
}

static bool run_round(Schedule *schedule, uint32_t count, firn_error *error) {
    Stage *stage = schedule->stage;
    count = min(count, stage->batch_paths / TILE_PIXELS);
    for (uint32_t first = 0; first < schedule->tile_count && !schedule->stopped;) {
        uint32_t left = schedule->tile_count - first, most = max(stage->batch_paths / TILE_PIXELS / count, 1u);
        uint32_t batches = (left + most - 1) / most;
        Batch batch = {first, (left + batches - 1) / batches, schedule->samples, count};
        if (!stage->calls->sample(stage, batch, error)) return false;
        first += batch.tile_count;
        schedule->tile_samples += (double)batch.tile_count * count;
        report_progress(schedule);
    }
    schedule->samples += count;
    return true;
}

static float *variance_of(const Schedule *schedule, uvec2 tile) {
    return &schedule->variances[(size_t)tile.y * schedule->grid.x + tile.x];
}

// A tile that has not yet seen a rare, bright path looks clean, so it goes on while its surroundings are noisy.
static float variance_around(const Schedule *schedule, uvec2 tile) {
    uvec2 low = max(tile, uvec2(1u)) - 1, high = min(tile + 1, schedule->grid - 1), size = high - low + 1;
    float sum = 0;
    for (uint32_t y = low.y; y <= high.y; y++)
        for (uint32_t x = low.x; x <= high.x; x++) sum += *variance_of(schedule, uvec2(x, y));
    return max(*variance_of(schedule, tile), sum / (float)(size.x * size.y));
}

static void drop_clean_tiles(Schedule *schedule) {
    for (uint32_t i = 0; i < schedule->tile_count; i++)
        *variance_of(schedule, tile_place(schedule->tiles[i])) = schedule->measured[i].y;
    uint32_t kept = 0;
    schedule->expected_tile_samples = schedule->tile_samples;
    for (uint32_t i = 0; i < schedule->tile_count; i++) {
        double excess =
            (double)variance_around(schedule, tile_place(schedule->tiles[i])) / pow(schedule->goal.noise, 2);
        if (!(excess > 1)) continue;
        schedule->tiles[kept++] = schedule->tiles[i];
        schedule->expected_tile_samples +=
            fmin(schedule->samples * excess, schedule->goal.most_samples) - schedule->samples;
    }
    schedule->tile_count = kept;
}

static bool measure_noise(Schedule *schedule, firn_error *error) {
    Stage *stage = schedule->stage;
    if (!stage->calls->measure(stage, schedule->dark, schedule->measured, error)) return false;
    if (schedule->samples == FIRST_MEASUREMENT) {
        double sum = 0;
        for (uint32_t i = 0; i < schedule->tile_count; i++) sum += (double)schedule->measured[i].x;
        schedule->dark = DARK_SHARE * (float)(sum / schedule->tile_count);
        schedule->next_measurement = SECOND_MEASUREMENT;
        return true;
    }
    drop_clean_tiles(schedule);
    // 16, 24, 32, 48, 64 and so on: counts at which the sample sequence is evenly spread.
    schedule->next_measurement += 1u << (findMSB(schedule->samples) - 1);
    return stage->calls->choose_tiles(stage, schedule->tiles, schedule->tile_count, error);
}

static bool run_rounds(Schedule *schedule, firn_error *error) {
    Stage *stage = schedule->stage;
    list_tiles(schedule);
    if (!stage->calls->choose_tiles(stage, schedule->tiles, schedule->tile_count, error)) return false;
    for (uint32_t count = round_samples(schedule); count > 0; count = round_samples(schedule)) {
        if (!run_round(schedule, count, error)) return false;
        if (schedule->samples == schedule->next_measurement && !measure_noise(schedule, error)) return false;
    }
    return stage->calls->finish(stage, error);
}

bool schedule_run(Stage *stage, uvec2 size, Goal goal, const firn_settings *settings, uint32_t *spp,
                  firn_error *error) {
    uvec2 grid = (size + TILE_SIDE - 1) / TILE_SIDE;
    size_t tiles = (size_t)grid.x * grid.y;
    Schedule schedule = {
        .stage = stage,
        .goal = goal,
        .settings = settings,
        .grid = grid,
        .next_measurement = goal.noise > 0 ? FIRST_MEASUREMENT : NONE,
        .start = system_seconds(),
        .expected_tile_samples = (double)tiles * goal.most_samples,
    };
    bool ok = ALLOCATE(schedule.tiles, tiles, error) && ALLOCATE(schedule.measured, tiles, error) &&
              ALLOCATE(schedule.variances, tiles, error) && run_rounds(&schedule, error);
    *spp = mean_samples(&schedule);
    free(schedule.tiles);
    free(schedule.measured);
    free(schedule.variances);
    return ok;
}
