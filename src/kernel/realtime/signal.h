// What a pixel's shadow rays tell, in this frame and those before.
#ifndef KERNEL_REALTIME_SIGNAL_H
#define KERNEL_REALTIME_SIGNAL_H

#include "kernel/realtime/state.h"

STRUCT(Signal) {
    // In rgb, the share of the key lights' sum that arrives (Heitz et al. 2018, "Combining Analytic Direct Illumination
    // and Stochastic Shadows"). In w, the share of the environment.
    vec4 visibility;
    vec4 sampled;   // The other lights over sampled_tint, and the mean square of its luminance.
    float age;      // In frames.
    float variance; // Of the mean of `sampled`.
};

KERNEL Signal signal_load(SignalImage image, uint pixel) {
    uvec4 words = image.visibility.at[pixel];
    Signal signal = {vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y)),
                     realtime.samples_lights != 0u ? image.sampled.at[pixel] : vec4(0.0f), uintBitsToFloat(words.z),
                     uintBitsToFloat(words.w)};
    return signal;
}

KERNEL void signal_store(SignalImage image, uint pixel, Signal signal) {
    image.visibility.at[pixel] = uvec4(packUnorm2x16(signal.visibility.xy), packUnorm2x16(signal.visibility.zw),
                                       floatBitsToUint(signal.age), floatBitsToUint(signal.variance));
    if (realtime.samples_lights != 0u) image.sampled.at[pixel] = signal.sampled;
}

KERNEL vec3 key_lights_sum(uint pixel) {
    vec3 sum = vec3(0.0f);
    for (uint key = 0u; key < key_count(); key++) sum += realtime.key_lights[key].at[pixel].xyz;
    return sum;
}

KERNEL vec3 key_visibility(uint pixel) {
    if (key_count() == 0u) return vec3(0.0f);
    return min(realtime.arrived[ARRIVED_KEYS].at[pixel].xyz / max(key_lights_sum(pixel), vec3(1e-36f)), vec3(1.0f));
}

KERNEL Signal signal_arrived(uint pixel) {
    float open = realtime.occludes != 0u ? luminance(realtime.arrived[ARRIVED_SKY].at[pixel].xyz) : 1.0f;
    vec3 light = realtime.samples_lights != 0u ? realtime.arrived[ARRIVED_SAMPLED].at[pixel].xyz : vec3(0.0f);
    Signal signal = {vec4(key_visibility(pixel), open), vec4(light, square(min(luminance(light), 1e15f))), 1.0f, 0.0f};
    return signal;
}

// How far a pixel's surface has moved since the frame before, in pixels. What is seen in glass or a mirror moves as if
// it lay straight along the camera's ray.
KERNEL vec2 pixel_motion(uvec2 pixel) {
    if (realtime.still != 0u) return vec2(0.0f);
    Ray ray = frame_ray(pixel);
    vec3 position = ray.origin + ray.direction * realtime.radiance.at[pixel_index(pixel)].w;
    return frame_point(pixel) - camera_point(realtime.camera_before, position);
}

// From 1 to 0, as the other place turns away or leaves this one's plane by the width of two pixels.
KERNEL float place_likeness(Place place, Place other, float pixel_size) {
    float apart = abs(dot(other.position - place.position, place.normal)) / (2.0f * pixel_size);
    float aligned = square(square(square(max(dot(place.normal, other.normal), 0.0f))));
    return aligned * max(1.0f - apart, 0.0f);
}

KERNEL float pixel_size_at(uint pixel) { return max(pixel_width(realtime.radiance.at[pixel].w), 1e-30f); }

// The history of this surface among the four pixels around where it was. It has no age if the surface was hidden.
KERNEL Signal signal_before(uvec2 pixel) {
    Place place = place_unpack(realtime.places.at[pixel_index(pixel)]);
    float pixel_size = pixel_size_at(pixel_index(pixel));
    vec2 point = vec2(pixel) - pixel_motion(pixel);
    Signal sum = {vec4(0.0f), vec4(0.0f), 0.0f, 0.0f};
    float total = 1e-20f;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 offset = ivec2(corner % 2, corner / 2);
        uvec2 tap = uvec2(ivec2(floor(point)) + offset);
        if (!in_picture(tap)) continue;
        if (!(place_likeness(place, place_unpack(realtime.places_before.at[pixel_index(tap)]), pixel_size) > 0.4f))
            continue;
        // A tap of no weight still stands in where the others show another surface, as at a jittering edge.
        vec2 nearness = abs(vec2(1 - offset) - fract(point));
        float weight = nearness.x * nearness.y + 1e-6f;
        Signal signal = signal_load(realtime.signals[2], pixel_index(tap));
        sum.visibility += weight * signal.visibility;
        sum.sampled += weight * signal.sampled;
        sum.age += weight * signal.age;
        total += weight;
    }
    Signal mean = {sum.visibility / total, sum.sampled / total, sum.age / total, 0.0f};
    return mean;
}

// Each move resamples the history and so blurs it, which a short memory limits. A still one is limited by its 16 bits.
CONSTANT float OLDEST_MOVING = 24.0f;
CONSTANT float OLDEST_STILL = 256.0f;

KERNEL void signal_gather(uvec2 pixel) {
    uint i = pixel_index(pixel);
    if (!shows_surface(i)) return;
    Signal signal = signal_arrived(i);
    if (realtime.settings.shadow_filter == SHADOWS_DENOISE && realtime.frame > 0u) {
        Signal before = signal_before(pixel);
        signal.age = min(before.age + 1.0f, realtime.still != 0u ? OLDEST_STILL : OLDEST_MOVING);
        signal.visibility = mix(before.visibility, signal.visibility, 1.0f / signal.age);
        signal.sampled = mix(before.sampled, signal.sampled, 1.0f / signal.age);
    }
    // One sample tells nothing of its spread, and is taken to be as uncertain as it is bright.
    float explained = square(min(luminance(signal.sampled.xyz), 1e15f)) * (1.0f - 1.0f / signal.age);
    signal.variance = max(signal.sampled.w - explained, 0.0f) / signal.age;
    signal_store(realtime.signals[0], i, signal);
}

#endif
