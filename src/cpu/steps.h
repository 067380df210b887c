// The kernels as steps over lists of lanes. Each table is built for every kind of processor, and runs 1, 8 or 16 lanes
// at once. All give the same bits.
#pragma once

#include "cpu/query.h"
#include "kernel/realtime/state.h"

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

typedef void LaneStep(const void *shared, void *const *lanes, uint count);

// These share a World.
typedef struct {
    LaneStep *start;                                               // From `pixel` and `sample_number`.
    LaneStep *shade;                                               // Takes in the query's hit.
    LaneStep *voxel_begin, *voxel_walk, *voxel_resume, *voxel_end; // Over VoxelLanes, as voxel_trace has them.
} PathSteps;

typedef struct {
    const World *world;
    const Realtime *realtime;
    uint number; // Of the ray, or of the filter's pass.
} FrameShared;

typedef struct {
    LaneStep *start, *shade, *ask_ray;             // Over Lanes.
    LaneStep *gather, *filter, *compose, *resolve; // Over pixels, each a uvec2.
} FrameSteps;

// The tables for the file that is being compiled.
#ifndef STEPS_LEVEL
#define STEPS_LEVEL PLAIN
#endif
#define STEPS_JOINED(name, level) name##_##level
#define STEPS_AT(name, level) STEPS_JOINED(name, level)
#define PATH_STEPS STEPS_AT(PATH_STEPS, STEPS_LEVEL)
#define FRAME_STEPS STEPS_AT(FRAME_STEPS, STEPS_LEVEL)

extern const PathSteps PATH_STEPS_PLAIN, PATH_STEPS_AVX2, PATH_STEPS_AVX512;
extern const FrameSteps FRAME_STEPS_PLAIN, FRAME_STEPS_AVX2, FRAME_STEPS_AVX512;
