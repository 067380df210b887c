// The path steps as a core runs them best: a tile's paths for one sample go together, each in a lane. Their rays are
// traced in packets, and what shading will wait for is asked for in all lanes before any needs it.
//
// Which of two level triangles a ray meets can depend on its packet, so packets never depend on the batch.
#pragma once

#include "cpu/embree_tracer.h"
#include "kernel/loop.h"

typedef struct {
    uvec2 pixel;
    Sampler source;
    Path path[1];
    Tally tally[1];
} Lane;

static inline bool is_on_triangle(Hit hit) {
    return hit.instance != NONE && world.instances.at[hit.instance].shape == SHAPE_MESH;
}

static inline void fetch_vertices(Hit hit) {
    uvec4 corners = world.triangles.at[hit.primitive];
    for (int i = 0; i < 3; i++) {
        __builtin_prefetch(&world.vertices.at[corners[i]].x);
        __builtin_prefetch(&world.vertices.at[corners[i]].extra);
    }
}

// Returns the number of rays traced.
static inline uint lanes_step(Lane *const *lanes, uint count) {
    Query queries[TILE_PIXELS];
    for (uint i = 0; i < count; i++) queries[i] = query_for(lanes[i]->path->ray);
    trace_all_closest(queries, count);
    for (uint i = 0; i < count; i++)
        if (is_on_triangle(queries[i].hit)) __builtin_prefetch(&world.triangles.at[queries[i].hit.primitive]);
    for (uint i = 0; i < count; i++)
        if (is_on_triangle(queries[i].hit)) fetch_vertices(queries[i].hit);

    Shadow shadows[TILE_PIXELS];
    Lane *lit[TILE_PIXELS];
    uint lit_count = 0;
    for (uint i = 0; i < count; i++) {
        shadows[lit_count] = path_step(lanes[i]->path, queries[i].hit, lanes[i]->source, lanes[i]->tally);
        lit[lit_count] = lanes[i];
        lit_count += max3(shadows[lit_count].radiance) > 0;
    }
    for (uint i = 0; i < lit_count; i++) queries[i] = query_for(shadows[i].ray);
    trace_all_shadows(queries, lit_count);
    for (uint i = 0; i < lit_count; i++) shadow_arrive(shadows[i], queries[i].shadow, lit[i]->tally);
    return count + lit_count;
}

static inline uint lanes_sample(Lane *lanes, uint count, uint sample_number) {
    Lane *living[TILE_PIXELS];
    for (uint i = 0; i < count; i++) {
        Lane *lane = living[i] = &lanes[i];
        lane->source = sampler_for(lane->pixel, sample_number);
        lane->path[0] = path_start(lane->pixel, lane->source);
        lane->tally[0] = tally_none();
    }
    uint rays = 0;
    while (count > 0) {
        rays += lanes_step(living, count);
        uint kept = 0;
        for (uint i = 0; i < count; i++) {
            living[kept] = living[i];
            kept += living[i]->path->alive;
        }
        count = kept;
    }
    return rays;
}

static inline uint lanes_sample_tile(PixelSums sums, Guides guides, uint tile, Batch batch) {
    Lane lanes[TILE_PIXELS];
    uint count = 0, rays = 0;
    for (uint i = 0; i < TILE_PIXELS; i++) {
        lanes[count].pixel = tile_pixel(tile, i);
        count += in_picture(lanes[count].pixel);
    }
    for (uint k = 0; k < batch.sample_count; k++) {
        rays += lanes_sample(lanes, count, batch.first_sample + k);
        for (Lane *lane = lanes; lane < lanes + count; lane++) film_add(sums, guides, lane->pixel, lane->tally[0]);
    }
    return rays;
}
