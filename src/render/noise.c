#include "render/noise.h"

// Noise in a pixel darker than this share of the picture's mean is judged as if the pixel were that bright.
static const float DARK_SHARE = 0.2f;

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

static bool measure_tiles(Schedule *schedule, firn_error *error) {
    return schedule->stage->calls->measure(schedule->stage, schedule->dark, schedule->measured, error);
}

bool noise_learn_brightness(Schedule *schedule, firn_error *error) {
    if (!measure_tiles(schedule, error)) return false;
    double sum = 0;
    for (uint32_t i = 0; i < schedule->tile_count; i++) sum += (double)schedule->measured[i].x;
    schedule->dark = DARK_SHARE * (float)(sum / schedule->tile_count);
    return true;
}

bool noise_drop_clean_tiles(Schedule *schedule, firn_error *error) {
    if (!measure_tiles(schedule, error)) return false;
    for (uint32_t i = 0; i < schedule->tile_count; i++)
        *variance_of(schedule, tile_place(schedule->tiles[i])) = schedule->measured[i].y;
    schedule->expected_tile_samples = schedule->tile_samples;
    for (uint32_t i = 0; i < schedule->tile_count; i++) {
        uvec2 tile = tile_place(schedule->tiles[i]);
        double excess = (double)variance_around(schedule, tile) / pow(schedule->goal.noise, 2);
        double samples = min(max(schedule->samples, *schedule_join(schedule, tile)), schedule->goal.most_samples);
        if (excess > 1) {
            schedule->expected_tile_samples += fmin(samples * excess, schedule->goal.most_samples) - samples;
        } else {
            *schedule_join(schedule, tile) = NONE;
        }
    }
    return true;
}
