// What the options of `render` and `batch` come to.
#pragma once

#include "command.h"
#include "pattern.h"

// Those that both commands take.
#define PICTURE_OPTIONS                                                                                                \
    [OPTION_OUTPUT] = true, [OPTION_TURNTABLE] = true, [OPTION_FRAMES] = true, [OPTION_FPS] = true,                    \
    [OPTION_ALL_CAMERAS] = true, [OPTION_TRANSFORMS] = true, [OPTION_SHARD] = true, [OPTION_TILE] = true

typedef struct {
    const Arguments *arguments;
    firn_job_options job;
    uint32_t shard, shards; // Without --shard, 0 of 0.
    uint32_t workers;       // Of a batch.
    double load_seconds;    // Likewise.
} Plan;

[[nodiscard]] bool plan_read(const Arguments *arguments, Plan *plan, firn_error *error);
// For the files of which each shard has one.
Blanks plan_blanks(const Plan *plan);
[[nodiscard]] bool plan_suit_output(const Plan *plan, firn_settings *settings, firn_error *error);
// Processes that a scheduler starts with one command line must not all write the same file.
[[nodiscard]] bool plan_check_apart(const Plan *plan, Option option, firn_error *error);

static inline bool plan_is_sequence(const Plan *plan) {
    return plan->job.turntable > 0 || plan->job.frames > 0 || plan->job.all_cameras;
}

// Items are dealt out in turn, so that shards get like shares of what grows slower along the way.
static inline bool shard_takes(uint32_t shard, uint32_t shards, size_t item) {
    return shards == 0 || item % shards == shard;
}
