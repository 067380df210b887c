// Fog and clouds: where light turns aside on its way between surfaces, and into which direction. Both turn all colours
// alike, so one distance serves for all three.
#ifndef KERNEL_SCATTERING_H
#define KERNEL_SCATTERING_H

#include "kernel/light_tree.h"
#include "kernel/ray.h"

// The mean cosine of a turn. Like mist it favours going on, which makes shafts brightest against the light.
CONSTANT float FORWARD_SCATTERING = 0.5f;

// Henyey and Greenstein 1941. It is also the density of phase_sample.
KERNEL float phase_evaluate(float cosine) {
    float g = FORWARD_SCATTERING;
    float spread = 1.0f + g * g - 2.0f * g * cosine;
    return (1.0f - g * g) / (4.0f * PI * spread * sqrt(spread));
}

// Around z, the way that the ray was going.
KERNEL vec3 phase_sample(vec2 u) {
    float g = FORWARD_SCATTERING;
    float cosine = (1.0f + g * g - square((1.0f - g * g) / (1.0f - g + 2.0f * g * u.y))) / (2.0f * g);
    return vec3(safe_sqrt(1.0f - cosine * cosine) * unit_circle(u.x), cosine);
}

// Beyond this optical depth nothing is left, even of the sun.
CONSTANT float DEEPEST_FOG = 30.0f;

KERNEL bool is_foggy() { return HAS_FOG && world.settings.fog.density > 0.0f; }

// A part of a ray.
STRUCT(Stretch) {
    float start, span;
};

KERNEL Stretch fog_stretch(Ray ray) {
    Fog fog = world.settings.fog;
    vec2 ends = (vec2(fog.bottom, fog.top) - ray.origin.y) / (abs(ray.direction.y) > 1e-18f ? ray.direction.y : 1e-18f);
    float start = max(min(ends.x, ends.y), ray.t_min);
    Stretch stretch = {start, clamp(min(max(ends.x, ends.y), ray.t_max) - start, 0.0f, DEEPEST_FOG / fog.density)};
    return stretch;
}

KERNEL float fog_depth(Ray ray) { return is_foggy() ? world.settings.fog.density * fog_stretch(ray).span : 0.0f; }

// 1 - exp(-depth) and its inverse, kept precise near zero.
KERNEL float opacity_of(float depth) { return depth < 0.01f ? depth * (1.0f - 0.5f * depth) : 1.0f - exp(-depth); }
KERNEL float depth_of(float opacity) {
    return opacity < 0.01f ? opacity * (1.0f + 0.5f * opacity) : -log(1.0f - opacity);
}

// How a ray's flight ended.
STRUCT(Flight) {
    float t; // FAR if nothing turned it.
    float weight;
};

// Where a light's glow lies along a stretch (Kulla and Fajardo 2012, "Importance Sampling Techniques for Path Tracing
// in Participating Media").
STRUCT(Halo) {
    float middle; // From the stretch's start to the point nearest to the light.
    float width;  // From there to the light.
    vec2 angles;  // Of the two ends, as the light sees them. Equal where there is no halo.
};

// Of a light that matters at the distance `t`.
KERNEL Halo halo_near(Ray ray, Stretch stretch, float t, float u) {
    Halo halo = {0.0f, 1.0f, vec2(0.0f)};
    if (!HAS_EMITTERS || world.emitter_count == 0u) return halo;
    Receiver receiver = {ray.origin + t * ray.direction, vec3(0.0f), true};
    uint emitter = light_tree_choose(light_importance(0u, receiver), receiver, u).index;
    if (emitter == NONE) return halo;
    vec4 sphere = light_tree_sphere(emitter);
    vec3 offset = sphere.xyz - (ray.origin + stretch.start * ray.direction);
    halo.middle = dot(offset, ray.direction);
    halo.width = max(length(offset - halo.middle * ray.direction), max(sphere.w, 1e-5f * abs(halo.middle) + 1e-18f));
    halo.angles = vec2(atan(-halo.middle, halo.width), atan(stretch.span - halo.middle, halo.width));
    return halo;
}

// Fog that is seen directly gets more than its share of the samples, up to these odds and by at most this factor. Half
// of them go where a light is near.
CONSTANT float SEEN_FOG_ODDS = 0.4f;
CONSTANT float SEEN_FOG_GAIN = 4.0f;

KERNEL Flight fog_flight(Ray ray, bool seen, vec4 u) {
    float density = world.settings.fog.density;
    Stretch stretch = fog_stretch(ray);
    float opacity = opacity_of(density * stretch.span);
    float odds = seen ? max(opacity, min(SEEN_FOG_GAIN * opacity, SEEN_FOG_ODDS)) : opacity;
    Flight flight = {FAR, 1.0f};
    if (u.x >= odds) {
        flight.weight = (1.0f - opacity) / (1.0f - odds);
        return flight;
    }
    float share = min(u.x / odds, BELOW_ONE);
    float along = min(depth_of(share * opacity) / density, stretch.span);
    flight.weight = opacity / odds;
    if (seen) {
        Halo halo = halo_near(ray, stretch, stretch.start + depth_of(u.y * opacity) / density, u.z);
        float sweep = halo.angles.y - halo.angles.x;
        if (sweep > 0.01f) {
            vec2 turn = unit_circle(mix(halo.angles.x, halo.angles.y, share) / (2.0f * PI));
            if (u.w < 0.5f) along = clamp(halo.middle + halo.width * turn.y / max(turn.x, 1e-7f), 0.0f, stretch.span);
            float by_depth = density * exp(-density * along) / opacity;
            float by_angle = halo.width / (sweep * (square(halo.width) + square(along - halo.middle)));
            flight.weight *= 2.0f * by_depth / (by_depth + by_angle);
        }
    }
    flight.t = stretch.start + along;
    return flight;
}

#endif
