// From light and visibility to the film, with temporal anti-aliasing (Karis 2014, "High-Quality Temporal
// Supersampling"). A still camera's frames are simply averaged.
#ifndef KERNEL_REALTIME_PICTURE_H
#define KERNEL_REALTIME_PICTURE_H

#include "kernel/realtime/filters.h"
#include "kernel/realtime/gbuffer.h"

KERNEL vec3 shadowed_light(uint pixel) {
    RealtimeSettings settings = realtime.settings;
    Signal signal = signal_load(filter_source(realtime.filter_passes), pixel);
    // A hard shadow has no noise to remove.
    bool hard = settings.shadow_filter == SHADOWS_DENOISE && radius_at(settings.light_radius, 1.0f) == 0.0f;
    vec3 visibility = hard ? key_visibility(pixel) : signal.visibility.xyz;
    vec3 light = key_lights_sum(pixel) * (settings.ambient + visibility * (1.0f - settings.ambient)) +
                 uintBitsToFloat(realtime.sky_light.at[pixel].xyz) * signal.visibility.w;
    return realtime.samples_lights != 0u ? light + signal.sampled.xyz * sampled_tint(pixel) : light;
}

KERNEL void picture_compose(uvec2 pixel) {
    uint i = pixel_index(pixel);
    vec4 radiance = realtime.radiance.at[i];
    if (shows_surface(i)) radiance.xyz += shadowed_light(i);
    realtime.radiance.at[i] = vec4(is_finite(sum3(radiance.xyz)) ? radiance.xyz : vec3(0.0f), radiance.w);
}

KERNEL uvec2 nearest_in_picture(ivec2 pixel) { return uvec2(clamp(pixel, ivec2(0), ivec2(world.camera.size) - 1)); }

// This frame's radiance and alpha, from a texel of `radiance`.
KERNEL vec4 frame_color(vec4 radiance) { return vec4(radiance.xyz, radiance.w < SKY_DISTANCE ? 1.0f : 0.0f); }

KERNEL vec4 catmull_rom_weights(float t) {
    return 0.5f * vec4(t * (t * (2.0f - t) - 1.0f), t * t * (3.0f * t - 5.0f) + 2.0f,
                       t * (t * (4.0f - 3.0f * t) + 1.0f), t * t * (t - 1.0f));
}

// Bilinear lookup would blur a little more in every frame.
KERNEL vec4 picture_before_at(vec2 point) {
    vec4 across = catmull_rom_weights(fract(point.x));
    vec4 down = catmull_rom_weights(fract(point.y));
    vec4 sum = vec4(0.0f);
    for (int k = 0; k < 16; k++) {
        uvec2 tap = nearest_in_picture(ivec2(floor(point)) + ivec2(k % 4 - 1, k / 4 - 1));
        sum += across[k % 4] * down[k / 4] * realtime.picture_before.at[pixel_index(tap)];
    }
    return sum;
}

// The history moves with the nearest surface around the pixel, so that an edge keeps it. It is held within the colours
// around the pixel, so that nothing which has moved on leaves a trail.
KERNEL vec4 picture_history(uvec2 pixel, vec4 color) {
    if (realtime.frame == 0u) return color;
    if (realtime.still != 0u) return realtime.picture_before.at[pixel_index(pixel)];
    vec4 low = color;
    vec4 high = color;
    uvec2 nearest = pixel;
    float least = FAR;
    for (int k = 0; k < 9; k++) {
        uvec2 tap = nearest_in_picture(ivec2(pixel) + ivec2(k % 3 - 1, k / 3 - 1));
        vec4 radiance = realtime.radiance.at[pixel_index(tap)];
        low = min(low, frame_color(radiance));
        high = max(high, frame_color(radiance));
        if (radiance.w < least) nearest = tap;
        least = min(least, radiance.w);
    }
    vec2 point = vec2(pixel) - pixel_motion(nearest);
    if (!in_picture(uvec2(ivec2(floor(point + 0.5f))))) return color;
    return clamp(picture_before_at(point), low, high);
}

KERNEL void picture_resolve(uvec2 pixel) {
    uint i = pixel_index(pixel);
    vec4 color = frame_color(realtime.radiance.at[i]);
    color = between(picture_history(pixel, color), color, realtime.novelty);
    realtime.picture.at[i] = color;
    PixelSum empty = {vec4(0.0f), vec4(0.0f)};
    realtime.sums.at[i] = pixel_add(empty, color.xyz);
    if (world.settings.transparent != 0u) realtime.guides.at[i].albedo.w = color.w;
}

#endif
