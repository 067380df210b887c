// The wavefront schedule at the size of a core's cache: a few hundred samples go from step to step together, each in a
// lane. What a lane finds does not depend on the others.
#pragma once

#include "cpu/lane_steps.h"
#include "cpu/tracer.h"
#include "cpu/workers.h"
#include "kernel/loop.h"

enum { WAVE_TILES = 8, WAVE_LANES = WAVE_TILES * TILE_PIXELS };

typedef struct {
    Lane *at[WAVE_LANES];
    uint count;
} LaneList;

// Has no branch, which could not be foreseen.
static inline void lanes_add_if(LaneList *list, Lane *lane, bool wanted) {
    list->at[list->count] = lane;
    list->count += wanted;
}

// Lanes that run together all pay for what any of them does, so those that met nothing go last.
static inline void lanes_sort(LaneList *lanes) {
    LaneList missed;
    uint count = lanes->count;
    lanes->count = missed.count = 0;
    for (uint i = 0; i < count; i++) {
        Lane *lane = lanes->at[i];
        lanes_add_if(lanes, lane, lane->query.hit.instance != NONE);
        lanes_add_if(&missed, lane, lane->query.hit.instance == NONE);
    }
    for (uint i = 0; i < missed.count; i++) lanes->at[lanes->count++] = missed.at[i];
}

// Takes the lanes a step further, and keeps those that live on. Returns the number of rays traced.
static inline uint lanes_step(LaneList *living) {
    Query *queries[WAVE_LANES];
    uint count = living->count;
    for (uint i = 0; i < count; i++) {
        queries[i] = &living->at[i]->query;
        queries[i]->ray = living->at[i]->path.ray;
    }
    trace_all_closest(queries, count);
    lanes_sort(living);
    LANE_STEPS.shade(&world, living->at, count);

    LaneList lit;
    living->count = lit.count = 0;
    for (uint i = 0; i < count; i++) {
        Lane *lane = living->at[i];
        lane->query.ray = lane->shadow.ray;
        queries[lit.count] = &lane->query;
        lanes_add_if(&lit, lane, max3(lane->shadow.radiance) > 0);
        lanes_add_if(living, lane, lane->path.alive);
    }
    trace_all_shadows(queries, lit.count);
    for (uint i = 0; i < lit.count; i++) shadow_arrive(lit.at[i]->shadow, lit.at[i]->query.shadow, &lit.at[i]->tally);
    return count + lit.count;
}

// A batch has a layer for each sample of each tile. A wave is some of them, which `lanes` has room for. Returns the
// number of rays traced.
static inline uint lanes_run_wave(const CpuJob *job, Batch batch, Range layers, Lane *lanes) {
    LaneList living;
    living.count = 0;
    for (uint layer = layers.first; layer < layers.first + layers.count; layer++) {
        uint tile = job->tiles[batch.first_tile + layer / batch.sample_count];
        for (uint i = 0; i < TILE_PIXELS; i++) {
            Lane *lane = &lanes[living.count];
            lane->pixel = tile_pixel(tile, i);
            lane->sample_number = batch.first_sample + layer % batch.sample_count;
            lanes_add_if(&living, lane, in_picture(lane->pixel));
        }
    }
    uint count = living.count, rays = 0;
    LANE_STEPS.start(&world, living.at, count);
    while (living.count > 0) rays += lanes_step(&living);
    for (uint i = 0; i < count; i++) film_add(job->sums, job->guides, lanes[i].pixel, lanes[i].tally);
    return rays;
}
