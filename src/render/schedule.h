// Which samples are taken, in what batches, and when to stop.
//
// Sampling goes in rounds, each of which adds some samples to every tile that is still noisy. Noise is measured at
// fixed sample counts, so where a render stops depends on time only if it has a time limit.
#pragma once

#include "pack/device.h"

// The film counts a pixel's samples in a float.
enum { MOST_SAMPLES = 1 << 24 };

typedef struct {
    uint32_t most_samples;
    uint32_t least_samples; // Before time may end the render.
    double seconds;         // May be infinite.
    double noise;           // Zero samples every tile to the end.
    uint32_t first_sample;  // Where they start in each pixel's sequence.
} Goal;

Goal goal_from(const firn_settings *settings);

// Samples a restarted stage until the goal is met or the settings' progress handler says stop. `spp` is the mean.
[[nodiscard]] bool schedule_run(Stage *stage, uvec2 size, Goal goal, const firn_settings *settings, uint32_t *spp,
                                firn_error *error);

// The same, a batch at a time. It starts as {}, and keeps its memory from one beginning to the next.
typedef struct {
    Stage *stage;
    Goal goal;
    const firn_settings *settings;
    uvec2 grid; // In tiles.

    uint32_t *tiles; // Those that are still noisy.
    uint32_t tile_count;
    vec2 *measured;   // For each of them.
    float *variances; // For each tile of the grid: its latest measurement.
    uint32_t *joins;  // Likewise: the count of samples at which it joins the list, or NONE once it is clean.
    size_t room;      // Of those four.
    float dark;

    uint32_t samples, next_measurement, next_join;
    uint32_t round_samples, next_tile; // Of the round under way.
    double start, seconds, fraction;
    double tile_samples, expected_tile_samples; // Taken, and likely to be needed in all.
    bool stopped, finished;
    bool continues; // The first real-time frame builds on those before it.
} Schedule;

static inline uint32_t *schedule_join(const Schedule *schedule, uvec2 tile) {
    return &schedule->joins[(size_t)tile.y * schedule->grid.x + tile.x];
}

[[nodiscard]] bool schedule_begin(Schedule *schedule, Stage *stage, uvec2 size, Goal goal,
                                  const firn_settings *settings, firn_error *error);
// Follows schedule_begin, where the film has been restored from `sums`, whose samples took `seconds`. Its tiles may
// have any counts: those that are ahead wait for the others.
[[nodiscard]] bool schedule_resume(Schedule *schedule, const PixelSum *sums, uint32_t width, double seconds,
                                   firn_error *error);
// Takes a batch, or a real-time frame. The schedule is not `finished`.
[[nodiscard]] bool schedule_step(Schedule *schedule, firn_error *error);
// The mean over the picture.
uint32_t schedule_samples(const Schedule *schedule);
void schedule_free(Schedule *schedule);
