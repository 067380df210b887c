// Which samples are taken, in what batches, and when to stop.
//
// Sampling goes in rounds, each of which adds some samples to every tile that is still noisy. Noise is measured at
// fixed sample counts, so where a render stops depends on time only if it has a time limit.
#pragma once

#include "pack/device.h"

typedef struct {
    uint32_t most_samples;
    uint32_t least_samples; // Before time may end the render.
    double seconds;         // May be infinite.
    double noise;           // Zero samples every tile to the end.
} Goal;

Goal goal_from(const firn_settings *settings);

// Samples a restarted stage until the goal is met or the settings' progress handler says stop. `spp` is the mean.
[[nodiscard]] bool schedule_run(Stage *stage, uvec2 size, Goal goal, const firn_settings *settings, uint32_t *spp,
                                firn_error *error);
