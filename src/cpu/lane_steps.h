// The path steps over lists of lanes. lane_steps.c is compiled once for each of the variants below: as it stands, and
// through tools/widen, which runs 8 or 16 lanes at once in vector registers. All give the same bits.
#pragma once

#include "cpu/query.h"
#include "kernel/path_state.h"

// One sample of one pixel, from start to end.
typedef struct {
    Query query; // The ray that is to be traced next: the path's, or its shadow ray.
    Path path;
    Shadow shadow;
    Tally tally;
    Sampler source;
    uint sample_number;
    uvec2 pixel;
} Lane;

// A ray on its way through a scene of one volume.
typedef struct {
    VoxelWalk walk;
    Query *query;
    uint *ancestors; // Room for kernel/voxel_steps.h's.
    uint going;      // What the last step returned.
} VoxelLane;

typedef void LaneStep(const World *scene, void *const *lanes, uint count);

typedef struct {
    LaneStep *start;                                               // From `pixel` and `sample_number`.
    LaneStep *shade;                                               // Takes in the query's hit.
    LaneStep *voxel_begin, *voxel_walk, *voxel_resume, *voxel_end; // Over VoxelLanes, as voxel_trace has them.
} LaneSteps;

extern const LaneSteps LANE_STEPS_PLAIN, LANE_STEPS_AVX2, LANE_STEPS_AVX512;

// Those of the file that is being compiled.
#ifndef LANE_STEPS
#define LANE_STEPS LANE_STEPS_PLAIN
#endif
