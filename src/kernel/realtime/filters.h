// Smoothing across pixels. The blur is one 3x3 Gaussian. The denoiser applies it several times with its taps ever
// further apart, and leaves out those on other surfaces and those that differ by more than their noise explains (Schied
// et al. 2017, "Spatiotemporal Variance-Guided Filtering").
#ifndef KERNEL_REALTIME_FILTERS_H
#define KERNEL_REALTIME_FILTERS_H

#include "kernel/realtime/signal.h"

CONSTANT uint DENOISER_PASSES = 4u;
// Taps that differ by this many standard deviations have no weight.
CONSTANT float MOST_DEVIATIONS = 5.0f;
// A pixel is wholly lit or wholly hidden once this many rays agree, and is then left alone.
CONSTANT float CONVINCING_RAYS = 16.0f;

// The image that a pass reads, and the one before it has written.
KERNEL SignalImage filter_source(uint pass) { return realtime.signals[pass == 0u ? 0u : 2u - pass % 2u]; }

KERNEL vec3 signal_levels(Signal signal) {
    return vec3(luminance(signal.visibility.xyz), signal.visibility.w, luminance(signal.sampled.xyz));
}

// For the key lights, the environment and the sampled lights. A ray is open or not, so the variance of a visibility
// follows from its mean, and each pass has cut it to about a quarter.
KERNEL vec3 signal_likeness(Signal signal, Signal other, uint pass) {
    vec3 a = signal_levels(signal);
    vec3 b = signal_levels(other);
    vec2 mean = 0.5f * (a.xy + b.xy);
    vec2 rays = vec2(CAST(float, realtime.settings.shadow_samples), 1.0f) * CAST(float, 1u << (2u * pass));
    vec3 variance =
        vec3(mean * (1.0f - mean) * (1.0f / signal.age + 1.0f / other.age) / rays, signal.variance + other.variance);
    vec3 room = max(1.0f - (a - b) * (a - b) / max(square(MOST_DEVIATIONS) * variance, vec3(1e-36f)), vec3(0.0f));
    bool settled = signal.age * rays.x >= CONVINCING_RAYS && (a.x == 0.0f || a.x > 0.9999f);
    return room * room * vec3(settled ? 0.0f : 1.0f, 1.0f, 1.0f);
}

KERNEL void filter_pixel(uvec2 pixel, uint pass) {
    uint i = pixel_index(pixel);
    if (!shows_surface(i)) return;
    SignalImage source = filter_source(pass);
    Signal own = signal_load(source, i);
    Place place = place_unpack(realtime.places.at[i]);
    float pixel_size = pixel_size_at(i);

    // The weights are 1, 1/2 and 1/4 of the centre's, which in full sum to 4.
    Signal sum = own;
    vec3 total = vec3(1.0f);
    for (int k = 0; k < 9; k++) {
        ivec2 offset = ivec2(k % 3 - 1, k / 3 - 1);
        uvec2 tap = uvec2(ivec2(pixel) + offset * (1 << pass));
        if (k == 4 || !in_picture(tap) || !shows_surface(pixel_index(tap))) continue;
        Signal other = signal_load(source, pixel_index(tap));
        vec3 weight = vec3(offset.x * offset.y == 0 ? 0.5f : 0.25f);
        if (realtime.settings.shadow_filter == SHADOWS_DENOISE)
            weight *= signal_likeness(own, other, pass) *
                      place_likeness(place, place_unpack(realtime.places.at[pixel_index(tap)]), pixel_size);
        sum.visibility += weight.xxxy * other.visibility;
        sum.sampled += weight.z * other.sampled;
        sum.variance += square(weight.z) * other.variance;
        total += weight;
    }
    Signal mean = {sum.visibility / total.xxxy, sum.sampled / total.z, own.age, sum.variance / square(total.z)};
    signal_store(filter_source(pass + 1u), i, mean);
}

#endif
