// The wavefront schedule at the size of a core's cache: a few hundred samples go from step to step together, each in a
// lane. What a lane finds does not depend on the others.
#pragma once

#include "cpu/tracer.h"
#include "cpu/voxel_lanes.h"
#include "cpu/workers.h"
#include "kernel/loop.h"

// What shading will do at a hit.
enum { WORK_TEXTURES = 1, WORK_EMISSION = 2, WORK_GLASS = 4, WORK_SHAPE = 8, WORK_SKY, WORK_KINDS };

static inline const Hit *hit_of(const Lane *lane) { return &lane->query.hit; }

// Also asks for the vertices, which shading would wait for.
static inline uint8_t work_at(const Hit *hit) {
    if (hit->instance == NONE) return WORK_SKY;
    if (world.instances.at[hit->instance].shape != SHAPE_MESH) return WORK_SHAPE;
    uvec4 corners = world.triangles.at[hit->primitive];
    for (int corner = 0; corner < 3; corner++) {
        __builtin_prefetch(&world.vertices.at[corners[corner]].x, 0, 2);
        __builtin_prefetch(&world.vertices.at[corners[corner]].extra, 0, 2);
    }
    const Material *material = &world.materials.at[world.geometries.at[corners.w].material];
    return (material->textured != 0) * WORK_TEXTURES | has(material->flags, MATERIAL_EMITS_FRONT) * WORK_EMISSION |
           (material->transmission > 0) * WORK_GLASS;
}

// Lanes that run together all pay for what any of them does, so those with the same work are put side by side.
static inline void lanes_sort(const LaneList *lanes, LaneList *sorted) {
    uint8_t works[WAVE_LANES];
    uint places[WORK_KINDS + 1] = {};
    for (uint i = 0; world.triangles.at && world.volume_count == 0 && i < lanes->count; i++)
        __builtin_prefetch(&world.triangles.at[hit_of(lanes->at[i])->primitive]);
    for (uint i = 0; i < lanes->count; i++) works[i] = work_at(hit_of(lanes->at[i]));
    for (uint i = 0; i < lanes->count; i++) places[works[i] + 1]++;
    for (uint work = 1; work < WORK_KINDS; work++) places[work] += places[work - 1];
    for (uint i = 0; i < lanes->count; i++) sorted->at[places[works[i]]++] = lanes->at[i];
    sorted->count = lanes->count;
}

static inline void trace_queries(const CpuJob *job, Query *const *queries, uint count, bool for_shadows) {
    if (!job->packed->features[FEATURE_BVH]) return trace_lone_volume(queries, count);
    (for_shadows ? trace_all_shadows : trace_all_closest)(queries, count);
}

static inline void lanes_trace(const CpuJob *job, const LaneList *lanes, bool for_shadows) {
    Query *queries[WAVE_LANES];
    for (uint i = 0; i < lanes->count; i++) {
        Lane *lane = lanes->at[i];
        lane->query.ray = for_shadows ? lane->shadow.ray : lane->path.ray;
        queries[i] = &lane->query;
    }
    trace_queries(job, queries, lanes->count, for_shadows);
}

// Adds the light of the shadow rays that the lanes ask for to their tallies. Returns the number of rays traced.
[[gnu::noinline]] static uint lanes_light(const CpuJob *job, const LaneList *lanes) {
    LaneList lit, reached;
    lit.count = reached.count = 0;
    for (uint i = 0; i < lanes->count; i++) {
        Lane *lane = lanes->at[i];
        lanes_add_if(&lit, lane, max3(lane->shadow.radiance) > 0);
    }
    lanes_trace(job, &lit, true);
    for (uint i = 0; i < lit.count; i++) {
        Lane *lane = lit.at[i];
        lanes_add_if(&reached, lane, lane->query.shadow != SHADOW_BLOCKED);
    }
    for (uint i = 0; i < reached.count; i++) {
        Lane *lane = reached.at[i];
        shadow_arrive(lane->shadow, lane->query.shadow, &lane->tally);
    }
    return lit.count;
}

// Takes the lanes a step further, and keeps those that live on. Returns the number of rays traced.
[[gnu::noinline]] static uint lanes_step(const CpuJob *job, LaneList *living, LaneStep shade, const void *shared) {
    LaneList sorted;
    lanes_trace(job, living, false);
    lanes_sort(living, &sorted);
    shade(shared, sorted.at, sorted.count);
    living->count = 0;
    for (uint i = 0; i < sorted.count; i++) {
        Lane *lane = sorted.at[i];
        lanes_add_if(living, lane, lane->path.alive);
    }
    return sorted.count + lanes_light(job, &sorted);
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
    PATH_STEPS.start(&world, living.at, count);
    while (living.count > 0) rays += lanes_step(job, &living, PATH_STEPS.shade, &world);
    for (uint i = 0; i < count; i++) film_add(job->sums, job->guides, lanes[i].pixel, lanes[i].tally);
    return rays;
}
