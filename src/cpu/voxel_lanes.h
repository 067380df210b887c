// Many rays through a scene of one volume. They part ways at once, so they walk a few steps at a time, and are then
// put side by side again with others that are at the same stage.
#pragma once

#include "cpu/lane_list.h"

// Fewer rays than this are faster one by one.
enum { LEAST_WIDE_WALKS = 4 };

static inline const PathSteps *steps_for(const LaneList *walks) {
    if (walks->count < LEAST_WIDE_WALKS) return &PATH_STEPS_PLAIN;
    return &PATH_STEPS;
}

// Runs a step and empties the list. Those that go on join `going`, which may be that list, and the rest `stopped`.
static inline void walks_run(LaneStep step, LaneList *walks, LaneList *going, LaneList *stopped) {
    uint count = walks->count;
    step(&world, walks->at, count);
    walks->count = 0;
    for (uint i = 0; i < count; i++) {
        VoxelLane *lane = walks->at[i];
        lanes_add_if(going, lane, lane->going);
        lanes_add_if(stopped, lane, !lane->going);
    }
}

// Gives each query its hit, and what that means to a shadow ray.
static inline void trace_lone_volume(Query *const *queries, uint count) {
    VoxelLane lanes[WAVE_LANES];
    uint ancestors[WAVE_LANES][VOXEL_MOST_LEVELS];
    LaneList walking, paused, done;
    walking.count = count;
    paused.count = done.count = 0;
    for (uint i = 0; i < count; i++) {
        walking.at[i] = &lanes[i];
        lanes[i].query = queries[i];
        lanes[i].ancestors = ancestors[i];
    }
    walks_run(steps_for(&walking)->voxel_begin, &walking, &walking, &paused);
    while (done.count < count) {
        if (walking.count > paused.count) {
            walks_run(steps_for(&walking)->voxel_walk, &walking, &walking, &paused);
        } else {
            walks_run(steps_for(&paused)->voxel_resume, &paused, &walking, &done);
        }
    }
    steps_for(&done)->voxel_end(&world, done.at, count);
}
