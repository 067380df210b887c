// Linear Rec. 709 colours on the host.
#pragma once

#include <math.h>

#include "base/srgb.h"

typedef float Color __attribute__((ext_vector_type(3)));

static inline Color color_load(const float rgb[static 3]) { return (Color){rgb[0], rgb[1], rgb[2]}; }
static inline float color_dot(Color a, Color b) { return a.r * b.r + a.g * b.g + a.b * b.b; }
static inline float color_luminance(Color c) { return color_dot(c, (Color){0.2126f, 0.7152f, 0.0722f}); }
static inline float color_peak(Color c) { return fmaxf(c.r, fmaxf(c.g, c.b)); }
static inline Color color_mix(Color a, Color b, float share) { return a + (b - a) * share; }
static inline Color color_exp(Color c) { return (Color){expf(c.r), expf(c.g), expf(c.b)}; }

static inline void color_store(float rgb[static 3], Color c) {
    for (int i = 0; i < 3; i++) rgb[i] = c[i];
}

// NaN becomes `low`.
static inline float clamped(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline float smooth_step(float from, float to, float value) {
    float t = clamped((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}
