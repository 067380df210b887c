#include "render/schedule.h"

#include <string.h>

#include "base/system.h"
#include "render/noise.h"

// With no goal given: where a denoised picture stops improving to the eye, within a wait that a slow machine's user
// will accept.
static const Goal DEFAULT_GOAL = {.most_samples = 1024, .least_samples = 16, .seconds = 60, .noise = 0.02};

// The first measurement only learns how bright the picture is. No tile stops before the second.
enum { FIRST_MEASUREMENT = 8, SECOND_MEASUREMENT = 16 };

// Several samples of a tile at once share what they bring into the caches.
enum { SAMPLES_TOGETHER = 16 };

// Tiles are listed in blocks of this many a side, so that a batch covers a compact part of the picture.
enum { BLOCK_TILES = 8 };

// Frames enough for real-time mode's filters to settle.
enum { REALTIME_FRAMES = 16 };

Goal goal_from(const firn_settings *settings) {
    if (settings->mode == FIRN_MODE_REALTIME)
        return (Goal){settings->spp > 0       ? settings->spp
                      : isnan(settings->time) ? REALTIME_FRAMES
                                              : MOST_SAMPLES,
                      .least_samples = 1, .seconds = isnan(settings->time) ? HUGE_VAL : settings->time};
    if (settings->spp == 0 && isnan(settings->time) && isnan(settings->noise)) return DEFAULT_GOAL;
    return (Goal){
        .most_samples = settings->spp > 0 ? settings->spp : MOST_SAMPLES,
        .least_samples = 1,
        .seconds = isnan(settings->time) ? HUGE_VAL : settings->time,
        .noise = isnan(settings->noise) ? 0 : settings->noise,
    };
}

// Those that have joined by this count of samples.
static bool list_tiles(Schedule *schedule, uint32_t samples, firn_error *error) {
    schedule->tile_count = 0;
    schedule->next_join = NONE;
    for (uint32_t top = 0; top < schedule->grid.y; top += BLOCK_TILES)
        for (uint32_t left = 0; left < schedule->grid.x; left += BLOCK_TILES)
            for (uint32_t y = top; y < min(top + BLOCK_TILES, schedule->grid.y); y++)
                for (uint32_t x = left; x < min(left + BLOCK_TILES, schedule->grid.x); x++) {
                    uint32_t join = *schedule_join(schedule, uvec2(x, y));
                    if (join <= samples) schedule->tiles[schedule->tile_count++] = x | y << 16;
                    if (join > samples) schedule->next_join = min(schedule->next_join, join);
                }
    Stage *stage = schedule->stage;
    return stage->calls->choose_tiles(stage, schedule->tiles, schedule->tile_count, error);
}

uint32_t schedule_samples(const Schedule *schedule) {
    return (uint32_t)lround(schedule->tile_samples / schedule->grid.x / schedule->grid.y);
}

static void report_progress(Schedule *schedule) {
    double by_time = (system_seconds() - schedule->start) / schedule->goal.seconds;
    by_time = fmin(by_time, (double)schedule->samples / schedule->goal.least_samples);
    double fraction = fmax(by_time, schedule->tile_samples / schedule->expected_tile_samples);
    schedule->fraction = fmin(fmax(schedule->fraction, fraction), 1);
    const firn_settings *settings = schedule->settings;
    if (settings->progress &&
        !settings->progress(schedule->fraction, schedule_samples(schedule), settings->progress_user))
        schedule->stopped = true;
}

// Zero once the goal is met. A round that has begun is finished, so that no part of the picture falls behind.
static uint32_t round_samples(const Schedule *schedule) {
    const Goal *goal = &schedule->goal;
    if (schedule->stopped || schedule->tile_count == 0) return 0;
    uint32_t filling = schedule->stage->batch_paths / TILE_PIXELS / schedule->tile_count;
    uint32_t count = max(filling, clamp(schedule->samples, 1u, CAST(uint, SAMPLES_TOGETHER)));
    uint32_t end = min(goal->most_samples, min(schedule->next_measurement, schedule->next_join));
    count = min(count, end - schedule->samples);
    if (schedule->samples == 0) return count;

    double spent = system_seconds() - schedule->start;
    double affordable = (goal->seconds - spent) / spent * schedule->tile_samples / schedule->tile_count;
    return (uint32_t)fmin(count, fmax(fmax(round(affordable), (double)goal->least_samples - schedule->samples), 0));
}

static bool run_batch(Schedule *schedule, firn_error *error) {
    Stage *stage = schedule->stage;
    uint32_t count = schedule->round_samples, left = schedule->tile_count - schedule->next_tile;
    uint32_t most = max(stage->batch_paths / TILE_PIXELS / count, 1u), batches = (left + most - 1) / most;
    Batch batch = {schedule->next_tile, (left + batches - 1) / batches, schedule->goal.first_sample + schedule->samples,
                   count};
    schedule->next_tile += batch.tile_count;
    schedule->tile_samples += (double)batch.tile_count * count;
    return stage->calls->sample(stage, batch, error);
}

// A real-time frame counts as a round of one sample.
static bool run_frame(Schedule *schedule, firn_error *error) {
    schedule->round_samples = 1;
    schedule->next_tile = schedule->tile_count;
    schedule->tile_samples += schedule->tile_count;
    return schedule->stage->calls->frame(schedule->stage, schedule->samples == 0 && !schedule->continues, error);
}

// 8, 16, 24, 32, 48, 64 and so on: counts at which the sample sequence is evenly spread.
static uint32_t measurement_after(uint32_t samples) {
    uint32_t step = samples < SECOND_MEASUREMENT ? FIRST_MEASUREMENT : 1u << (findMSB(samples) - 1);
    return (samples / step + 1) * step;
}

// Lists the tiles for the next round. Where none is left at this count, it goes on to the next that has some.
static bool regroup(Schedule *schedule, firn_error *error) {
    if (!list_tiles(schedule, schedule->samples, error)) return false;
    if (schedule->tile_count == 0 && schedule->next_join != NONE) {
        schedule->samples = schedule->next_join;
        if (!list_tiles(schedule, schedule->samples, error)) return false;
    }
    schedule->next_measurement = schedule->goal.noise > 0 ? measurement_after(schedule->samples) : NONE;
    return true;
}

static bool end_round(Schedule *schedule, firn_error *error) {
    schedule->samples += schedule->round_samples;
    if (schedule->samples == schedule->next_join && !list_tiles(schedule, schedule->samples, error)) return false;
    if (schedule->samples != schedule->next_measurement) return true;
    return (schedule->samples == FIRST_MEASUREMENT ? noise_learn_brightness : noise_drop_clean_tiles)(schedule,
                                                                                                      error) &&
           regroup(schedule, error);
}

static void begin_round(Schedule *schedule) {
    schedule->round_samples = min(round_samples(schedule), schedule->stage->batch_paths / TILE_PIXELS);
    schedule->next_tile = 0;
    schedule->finished = schedule->round_samples == 0;
}

bool schedule_step(Schedule *schedule, firn_error *error) {
    if (!(schedule->settings->mode == FIRN_MODE_REALTIME ? run_frame(schedule, error) : run_batch(schedule, error)))
        return false;
    report_progress(schedule);
    schedule->seconds = system_seconds() - schedule->start;
    if (schedule->next_tile < schedule->tile_count && !schedule->stopped) return true;
    if (!end_round(schedule, error)) return false;
    begin_round(schedule);
    return true;
}

static bool make_room(Schedule *schedule, size_t tiles, firn_error *error) {
    if (tiles <= schedule->room) return true;
    schedule_free(schedule);
    bool ok = ALLOCATE(schedule->tiles, tiles, error) && ALLOCATE(schedule->measured, tiles, error) &&
              ALLOCATE(schedule->variances, tiles, error) && ALLOCATE(schedule->joins, tiles, error);
    schedule->room = ok ? tiles : 0;
    return ok;
}

bool schedule_begin(Schedule *schedule, Stage *stage, uvec2 size, Goal goal, const firn_settings *settings,
                    firn_error *error) {
    uvec2 grid = (size + TILE_SIDE - 1) / TILE_SIDE;
    size_t tiles = (size_t)grid.x * grid.y;
    if (!make_room(schedule, tiles, error)) return false;
    *schedule = (Schedule){
        .stage = stage,
        .goal = goal,
        .settings = settings,
        .grid = grid,
        .tiles = schedule->tiles,
        .measured = schedule->measured,
        .variances = schedule->variances,
        .joins = schedule->joins,
        .room = schedule->room,
        .start = system_seconds(),
        .expected_tile_samples = (double)tiles * goal.most_samples,
    };
    memset(schedule->joins, 0, tiles * sizeof *schedule->joins);
    if (!regroup(schedule, error)) return false;
    begin_round(schedule);
    return true;
}

bool schedule_resume(Schedule *schedule, const PixelSum *sums, uint32_t width, double seconds, firn_error *error) {
    schedule->samples = schedule->goal.most_samples;
    for (uint32_t i = 0; i < schedule->tile_count; i++) {
        uvec2 corner = tile_pixel(schedule->tiles[i], 0);
        uint32_t taken = (uint32_t)sums[(size_t)corner.y * width + corner.x].lost.w;
        *schedule_join(schedule, tile_place(schedule->tiles[i])) = taken < schedule->goal.most_samples ? taken : NONE;
        schedule->samples = min(schedule->samples, taken);
        schedule->tile_samples += taken;
    }
    schedule->seconds = seconds;
    schedule->start -= seconds;
    uint32_t measurable = schedule->goal.noise > 0 ? schedule->samples : 0;
    if ((measurable >= FIRST_MEASUREMENT && !noise_learn_brightness(schedule, error)) ||
        (measurable >= SECOND_MEASUREMENT && !noise_drop_clean_tiles(schedule, error)) || !regroup(schedule, error))
        return false;
    begin_round(schedule);
    return true;
}

void schedule_free(Schedule *schedule) {
    free(schedule->tiles);
    free(schedule->measured);
    free(schedule->variances);
    free(schedule->joins);
    *schedule = (Schedule){};
}

bool schedule_run(Stage *stage, uvec2 size, Goal goal, const firn_settings *settings, uint32_t *spp,
                  firn_error *error) {
    Schedule schedule = {};
    bool ok = schedule_begin(&schedule, stage, size, goal, settings, error);
    while (ok && !schedule.finished) ok = schedule_step(&schedule, error);
    *spp = ok ? schedule_samples(&schedule) : 0;
    schedule_free(&schedule);
    return ok && stage->calls->finish(stage, error);
}
