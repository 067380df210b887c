// Maps from the unit square to the shapes that are sampled, and the choice among four.
#ifndef KERNEL_WARPS_H
#define KERNEL_WARPS_H

#include "kernel/algebra.h"

KERNEL vec2 uniform_disc(vec2 u) { return sqrt(u.y) * unit_circle(u.x); }

// Its density is z / pi.
KERNEL vec3 cosine_hemisphere(vec2 u) { return vec3(uniform_disc(u), sqrt(1.0f - u.y)); }

// A cone around z is given by its `depth`, 1 - cos of its half angle, which stays precise when it is narrow.
KERNEL vec3 uniform_cone(vec2 u, float depth) {
    float drop = u.y * depth;
    return vec3(safe_sqrt(drop * (2.0f - drop)) * unit_circle(u.x), 1.0f - drop);
}

KERNEL float uniform_cone_pdf(float depth) { return 1.0f / (2.0f * PI * depth); }

// The weights of the second and third corner (Heitz 2019, "A Low-Distortion Map Between Triangle and Square").
KERNEL vec2 uniform_triangle(vec2 u) {
    return u.y > u.x ? vec2(0.5f * u.x, u.y - 0.5f * u.x) : vec2(u.x - 0.5f * u.y, 0.5f * u.y);
}

STRUCT(Choice) {
    uint index;
    float odds;
    float rest; // What is left of the random number, uniform again.
};

// Chooses in proportion to the weights, whose sum must be above zero. A weight of zero is never chosen.
KERNEL Choice choose_of_four(vec4 weights, float u) {
    float two = weights.x + weights.y;
    float three = two + weights.z;
    float total = three + weights.w;
    float target = min(u, 0.9999998f) * total;
    uint index = CAST(uint, target >= weights.x) + CAST(uint, target >= two) + CAST(uint, target >= three);
    float below = vec4(0.0f, weights.x, two, three)[index];
    Choice choice = {index, weights[index] / total, min((target - below) / weights[index], BELOW_ONE)};
    return choice;
}

// Veach's power heuristic, for the strategy whose density is `own`.
KERNEL float mis_weight(float own, float other) { return 1.0f / (1.0f + square(min(other / own, 1e18f))); }

#endif
