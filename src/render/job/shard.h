// A shard of a picture is a run of its samples, so that all shards together have exactly those of one render.
#pragma once

#include "render/image.h"
#include "render/job/identity.h"
#include "render/schedule.h"

// The part of `whole` that one of `count` shards takes.
Goal shard_goal(Goal whole, uint32_t index, uint32_t count);

// Makes an image a shard, with the note that firn_merge reads.
[[nodiscard]] bool shard_mark(firn_image *image, const Shot *shot, const firn_settings *settings,
                              const firn_job_options *options, firn_error *error);
