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

KERNEL Tally data_mode_tally(Ray ray, Hit hit) {
    Tally tally = tally_none();
    if (world.mode == MODE_STEPS) tally.radiance = heat_color(sqrt(CAST(float, hit.steps) / HOTTEST_STEPS));
    if (hit.instance == NONE) return tally;

    Surface surface = surface_at(hit);
    Look look = surface_look(surface, world.materials.at[surface.material], dot(surface.normal, ray.direction) < 0.0f);
    tally.guide.albedo = vec4(look.color, 1.0f);
    tally.guide.normal = vec4(look.normal, hit.t);
    if (world.mode == MODE_ALBEDO) tally.radiance = look.color;
    if (world.mode == MODE_NORMAL) tally.radiance = look.normal;
    if (world.mode == MODE_DEPTH) tally.radiance = vec3(hit.t);
    return tally;
}

#endif
