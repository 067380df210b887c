// The wavefront schedule's memory. A wave is one batch: each of its samples has a slot, where its light is summed.
// In each round the living paths lie packed in a queue, and a step reads one queue and writes the next.
#ifndef KERNEL_WAVEFRONT_H
#define KERNEL_WAVEFRONT_H

#include "kernel/display.h"
#include "kernel/path.h"

MUTABLE_ARRAY(Vec4Store, vec4, 16);
MUTABLE_ARRAY(Uvec4Store, uvec4, 16);
MUTABLE_ARRAY(Uvec2Store, uvec2, 8);
MUTABLE_ARRAY(UintStore, uint, 4);
MUTABLE_ARRAY(Vec2Store, vec2, 8);

// Each round has three queues.
CONSTANT uint QUEUE_PATHS = 0u;
CONSTANT uint QUEUE_SHADOWS = 1u;
CONSTANT uint QUEUE_GLAZED = 2u; // The shadow rays that met glass.
CONSTANT uint QUEUES_A_ROUND = 3u;

// A queue's length, three times over, as indirect launches read it: x, 1, 1.
STRUCT(Queue) {
    uint items[3];
    uint groups[3];  // With a thread for each item.
    uint workers[3]; // Enough groups to fill the GPU, whose threads take item after item.
    uint taken;      // By those workers.
};
MUTABLE_ARRAY(Queues, Queue, 4);

// Enough groups to fill the largest GPU.
CONSTANT uint MOST_WORKERS = 4096u;

KERNEL Queue queue_holding(uint count) {
    uint groups = (count + GROUP_THREADS - 1u) / GROUP_THREADS;
    Queue queue = {{count, 1u, 1u}, {groups, 1u, 1u}, {min(groups, MOST_WORKERS), 1u, 1u}, 0u};
    return queue;
}

// Rays are counted in several places, so that threads seldom meet. Each count is a low and a high word.
CONSTANT uint RAY_COUNTERS = 256u;

STRUCT(Wavefront) {
    PixelSums sums;
    Guides guides;
    Uints tiles;
    UintStore ray_counts;

    Queues queues;
    // Paths. These hold two queues, one after the other, which rounds take in turn.
    Vec4Store origins;     // And t_min.
    Vec4Store directions;  // And t_max, which is negated for a ray that culls.
    Vec4Store throughputs; // And pdf.
    Uvec4Store states;     // Slot, normal, medium; flags | passes << 8 | bounces << 16.
    // What each path's ray met.
    Vec4Store hit_points; // And t.
    Uvec2Store hit_names; // Primitive, and hit_place.
    // Shadow rays.
    Vec4Store shadow_origins;     // And t_max.
    Uvec4Store shadow_directions; // Their bits, and (medium + 1) << 1 | crosses_solids.
    Vec4Store shadow_lights;      // And the slot.
    UintStore glazed;             // Indices of shadow rays.
    // Slots.
    Vec4Store radiances;
    Guides slot_guides;

    uint capacity, queue_count;
};

// What a launch is told.
STRUCT(Launch) {
    Batch batch;
    uint round;
    uint first_pixel;
    float dark;
    uint count;
    uint64_t results;
    Display display;
};

// Slots run over a tile's pixels, then over samples, then over tiles, so that neighbouring threads see the same things.
KERNEL uint slot_of(Batch batch, uint tile, uint sample_number, uint pixel) {
    return (tile * batch.sample_count + sample_number) * TILE_PIXELS + pixel;
}

KERNEL uvec2 slot_pixel(Wavefront wave, Batch batch, uint slot) {
    return tile_pixel(wave.tiles.at[batch.first_tile + slot / TILE_PIXELS / batch.sample_count], slot % TILE_PIXELS);
}

KERNEL uint slot_sample(Batch batch, uint slot) { return batch.first_sample + slot / TILE_PIXELS % batch.sample_count; }

KERNEL vec4 packed_origin(Ray ray) { return vec4(ray.origin, ray.t_min); }
KERNEL vec4 packed_direction(Ray ray) { return vec4(ray.direction, ray.culls ? -ray.t_max : ray.t_max); }

KERNEL Ray ray_unpack(vec4 origin, vec4 direction) {
    return ray_make(origin.xyz, direction.xyz, origin.w, abs(direction.w), direction.w < 0.0f);
}

KERNEL Ray ray_load(Wavefront wave, uint i) { return ray_unpack(wave.origins.at[i], wave.directions.at[i]); }

KERNEL void path_store(Wavefront wave, uint i, Path path, uint slot) {
    wave.origins.at[i] = packed_origin(path.ray);
    wave.directions.at[i] = packed_direction(path.ray);
    wave.throughputs.at[i] = vec4(path.throughput, path.pdf);
    wave.states.at[i] =
        uvec4(slot, pack_direction(path.normal), path.medium, path.flags | (path.passes << 8u) | (path.bounces << 16u));
}

KERNEL Path path_load(Wavefront wave, uint i) {
    vec4 throughput = wave.throughputs.at[i];
    uvec4 state = wave.states.at[i];
    Path path = {ray_load(wave, i),         throughput.xyz,  throughput.w,
                 unpack_direction(state.y), state.z,         state.w >> 16u,
                 (state.w >> 8u) & 0xffu,   state.w & 0xffu, true};
    return path;
}

// An instance and a face in one word.
KERNEL uint hit_place(Hit hit) { return hit.instance == NONE ? NONE : hit.instance | (hit.face << 24u); }

KERNEL Hit hit_unpack(vec4 point, uvec2 name) {
    Hit hit = {point.xyz, point.w, name.x, name.y == NONE ? NONE : name.y & 0xffffffu, name.y >> 24u, 0u};
    return hit;
}

KERNEL void hit_store(Wavefront wave, uint i, Hit hit) {
    wave.hit_points.at[i] = vec4(hit.point, hit.t);
    wave.hit_names.at[i] = uvec2(hit.primitive, hit_place(hit));
}

KERNEL Hit hit_load(Wavefront wave, uint i) { return hit_unpack(wave.hit_points.at[i], wave.hit_names.at[i]); }

// The slot is stored as a float's value, not as its bits, which a GPU may flush as denormal.
KERNEL void shadow_store(Wavefront wave, uint i, Shadow shadow, uint slot) {
    uint medium = (shadow.medium + 1u) << 1u | CAST(uint, shadow.crosses_solids);
    wave.shadow_origins.at[i] = vec4(shadow.ray.origin, shadow.ray.t_max);
    wave.shadow_directions.at[i] = uvec4(floatBitsToUint(shadow.ray.direction), medium);
    wave.shadow_lights.at[i] = vec4(shadow.radiance, CAST(float, slot));
}

KERNEL Ray shadow_ray_load(Wavefront wave, uint i) {
    vec4 origin = wave.shadow_origins.at[i];
    return ray_make(origin.xyz, uintBitsToFloat(wave.shadow_directions.at[i].xyz), 0.0f, origin.w, false);
}

KERNEL Shadow shadow_load(Wavefront wave, uint i) {
    uint medium = wave.shadow_directions.at[i].w;
    Shadow shadow = {shadow_ray_load(wave, i), wave.shadow_lights.at[i].xyz, (medium >> 1u) - 1u, has(medium, 1u)};
    return shadow;
}

// A slot has one path and at most one shadow ray at a time, so no two threads add to it at once.
KERNEL void shadow_deliver(Wavefront wave, uint i, vec3 radiance) {
    wave.radiances.at[CAST(uint, wave.shadow_lights.at[i].w)] += vec4(radiance, 0.0f);
}

#endif
