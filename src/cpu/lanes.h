// The loop schedule as a core runs it best. Shading waits for memory: for the triangle, then for its vertices. So a
// thread keeps several paths going, each in a lane, and asks for those of all lanes before it needs any.
#pragma once

#include "cpu/embree_tracer.h"
#include "kernel/loop.h"

enum { LANES = 16 };

// A lane takes one pixel's samples in their order.
typedef struct {
    uvec2 pixel;
    uint taken;
    Sampler source;
    Path path[1];
    Tally tally[1];
    Hit hit;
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

static inline void lane_start(Lane *lane, Batch batch) {
    lane->source = sampler_for(lane->pixel, batch.first_sample + lane->taken++);
    lane->path[0] = path_start(lane->pixel, lane->source);
    lane->tally[0] = tally_none();
}

static inline void lanes_step(Lane *lanes, uint count, uint rays[static 1]) {
    for (Lane *lane = lanes; lane < lanes + count; lane++) {
        lane->hit = trace_closest(lane->path->ray);
        if (is_on_triangle(lane->hit)) __builtin_prefetch(&world.triangles.at[lane->hit.primitive]);
    }
    for (uint i = 0; i < count; i++)
        if (is_on_triangle(lanes[i].hit)) fetch_vertices(lanes[i].hit);
    Shadow shadows[LANES];
    for (uint i = 0; i < count; i++)
        shadows[i] = path_step(lanes[i].path, lanes[i].hit, lanes[i].source, lanes[i].tally);
    for (uint i = 0; i < count; i++) rays[0] += 1 + loop_shadow(shadows[i], lanes[i].tally);
}

// Returns the number of rays traced.
static inline uint lanes_sample_tile(PixelSums sums, Guides guides, uint tile, Batch batch) {
    Lane lanes[LANES];
    uint count = 0, next_pixel = 0, rays[1] = {};
    do {
        for (; count < LANES && next_pixel < TILE_PIXELS; next_pixel++) {
            lanes[count].pixel = tile_pixel(tile, next_pixel);
            lanes[count].taken = 0;
            if (in_picture(lanes[count].pixel)) lane_start(&lanes[count++], batch);
        }
        lanes_step(lanes, count, rays);
        for (uint i = count; i-- > 0;) {
            Lane *lane = &lanes[i];
            if (lane->path->alive) continue;
            film_add(sums, guides, lane->pixel, lane->tally[0]);
            if (lane->taken < batch.sample_count) {
                lane_start(lane, batch);
            } else {
                *lane = lanes[--count];
            }
        }
    } while (count > 0 || next_pixel < TILE_PIXELS);
    return rays[0];
}
