// The modes that show what the camera's rays met, instead of light.
#ifndef KERNEL_DATA_MODES_H
#define KERNEL_DATA_MODES_H

#include "kernel/film.h"
#include "kernel/material.h"

// From black through blue, red and yellow to white, as `x` goes from 0 to 1. Linear colours.
KERNEL vec3 heat_color(float x) {
    vec3 shown = clamp(vec3(4.0f * x - 1.0f, 4.0f * x - 2.0f, max(1.0f - abs(4.0f * x - 1.0f), 4.0f * x - 3.0f)),
                       vec3(0.0f), vec3(1.0f));
    return shown * shown;
}

// The heat map is white at this many nodes.
CONSTANT float HOTTEST_STEPS = 128.0f;

// Each depth in the DAG has its hue. Children alternate in brightness, and empty space is dark.
KERNEL vec3 node_color(VoxelProbe probe) {
    vec3 hue = clamp(abs(fract(0.382f * CAST(float, probe.depth) + vec3(1.0f, 0.667f, 0.333f)) * 6.0f - 3.0f) - 1.0f,
                     vec3(0.0f), vec3(1.0f));
    uint parity = (probe.child ^ (probe.child >> 2u) ^ (probe.child >> 4u)) & 1u;
    float brightness = 0.35f + 0.3f * CAST(float, parity) + 0.35f * CAST(float, probe.child) / 63.0f;
    return (0.1f + 0.9f * hue) * (probe.material != 0u ? brightness : 0.08f * brightness);
}

// A cut through the point in focus, across the axis that is nearest to the view's.
KERNEL vec3 slice_color(Ray ray) {
    vec3 forward = affine_vector(world.camera.to_world, vec3(0.0f, 0.0f, -1.0f));
    vec3 across = mix(vec3(0.0f), vec3(1.0f), equal(abs(forward), vec3(max3(abs(forward)))));
    vec3 focus = affine_origin(world.camera.to_world) + forward * world.camera.focus_distance;
    float t = dot(focus - ray.origin, across) / dot(ray.direction, across);
    for (uint i = 0u; t >= 0.0f && t < FAR && i < world.volume_count; i++) {
        Volume volume = world.volumes.at[i];
        // The nudge settles a cut that lies exactly between cells.
        vec3 point = floor(affine_point(world.instances.at[volume.instance].to_object, ray.origin + t * ray.direction) +
                           0.01f * across);
        if (all(lessThanEqual(vec3(volume.voxels.low.xyz), point)) &&
            all(lessThanEqual(point, vec3(volume.voxels.high.xyz))))
            return node_color(voxel_probe(volume.voxels, ivec3(point)));
    }
    return vec3(0.0f);
}

KERNEL Tally data_mode_tally(Ray ray, Hit hit) {
    Tally tally = tally_none();
    if (HAS_VOLUMES && world.settings.mode == MODE_SLICE) tally.radiance = slice_color(ray);
    if (world.settings.mode == MODE_STEPS) tally.radiance = heat_color(sqrt(CAST(float, hit.steps) / HOTTEST_STEPS));
    if (hit.instance == NONE) return tally;

    Surface surface = surface_at(hit);
    Look look = surface_look(surface, world.materials.at[surface.material], dot(surface.normal, ray.direction) < 0.0f);
    tally.guide.albedo = vec4(look.color, 1.0f);
    tally.guide.normal = vec4(look.normal, hit.t);
    if (world.settings.mode == MODE_ALBEDO) tally.radiance = look.color;
    if (world.settings.mode == MODE_NORMAL) tally.radiance = look.normal;
    if (world.settings.mode == MODE_DEPTH) tally.radiance = vec3(hit.t);
    return tally;
}

#endif
