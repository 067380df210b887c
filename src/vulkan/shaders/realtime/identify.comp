#version 460
// Turns the rasteriser's names into the first round's hits. Where the scene has spheres or voxels, it runs twice: with
// a count of 0 it ends each ray before its triangle, and with 1 it fills in for the rays that then met nothing.
#include "../launch.glsl"

#include "kernel/realtime/raster.h"

// Enough that the ray does not meet the triangle itself.
const float JUST_BEFORE = 0.9999f;

void main() {
    uint i = thread_index();
    if (i >= queue_length(queue_of(0u, QUEUE_PATHS))) return;
    Ray ray = ray_load(wave, i);
    Hit hit = raster_hit(ray, Uvec2Store(launch.results).at[wave.states.at[i].x]);
    if (launch.count == 0u) {
        ray.t_max = max(hit.t * JUST_BEFORE, ray.t_min);
        wave.directions.at[i] = packed_direction(ray);
    } else if (realtime.has_shapes == 0u || hit_load(wave, i).instance == NONE) {
        hit_store(wave, i, hit);
    }
}
