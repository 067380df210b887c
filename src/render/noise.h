// How noisy the tiles in a schedule's list are, and which of them need no more samples.
#pragma once

#include "render/schedule.h"

// Comes first, since noise is judged against the picture's brightness.
[[nodiscard]] bool noise_learn_brightness(Schedule *schedule, firn_error *error);
// Marks them in `joins`, and estimates the work that is left.
[[nodiscard]] bool noise_drop_clean_tiles(Schedule *schedule, firn_error *error);
