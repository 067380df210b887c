// Light from the environment without a ray: a lobe's albedo times the map blurred by that lobe (the split sum of Karis
// 2013, "Real Shading in Unreal Engine 4").
#ifndef KERNEL_REALTIME_ENVIRONMENT_H
#define KERNEL_REALTIME_ENVIRONMENT_H

#include "kernel/realtime/state.h"

// The blurred maps' roughness grows by a constant factor from this to 1, where GGX's lobe is the cosine.
CONSTANT float LEAST_BLUR = 0.2f;
CONSTANT uint BLUR_LEVELS = 4u;
CONSTANT uint BLUR_WIDTH = 64u;
CONSTANT uint BLUR_HEIGHT = 32u;

// A rougher metal reflects the environment alone. A smoother one is followed as a mirror.
CONSTANT float MIRROR_ROUGHNESS = 0.1f;

KERNEL vec3 blurred_level(uint level, vec2 uv) {
    return map_radiance(realtime.blurred_sky, level * BLUR_WIDTH * BLUR_HEIGHT, uvec2(BLUR_WIDTH, BLUR_HEIGHT), uv);
}

KERNEL vec3 environment_radiance(vec3 direction, float roughness) {
    vec2 uv = sky_coordinates(direction);
    if (world.sky.size.x * world.sky.size.y <= 1u) return sky_radiance(uv) + realtime.fill.xyz;
    float level = CAST(float, BLUR_LEVELS - 1u) * (1.0f - log(clamp(roughness, LEAST_BLUR, 1.0f)) / log(LEAST_BLUR));
    level = max(level, 0.0f);
    vec3 radiance = blurred_level(CAST(uint, level), uv);
    if (fract(level) > 0.0f) radiance = mix(radiance, blurred_level(CAST(uint, level) + 1u, uv), fract(level));
    radiance *= world.sky.strength;
    if (roughness < LEAST_BLUR) radiance = mix(sky_radiance(uv), radiance, square(roughness / LEAST_BLUR));
    return radiance + realtime.fill.xyz;
}

// A rough lobe leans from the mirror's direction toward the normal.
KERNEL vec3 environment_reflection(vec3 normal, vec3 view, float roughness) {
    return environment_radiance(mix(reflect(-view, normal), normal, square(roughness)), roughness);
}

// Turning the normal toward the viewer about the grooves draws reflections out across them (McAuley 2015, "Rendering
// the World of Far Cry 4").
KERNEL vec3 grain_normal(Frame frame, Look look, vec3 view) {
    if (look_anisotropy(look) == 0.0f) return frame.z;
    float straight = square(square(1.0f - look_anisotropy(look) * (1.0f - look.roughness)));
    return normalize(mix(normalize_or(view - frame.y * dot(view, frame.y), frame.z), frame.z, straight));
}

KERNEL vec3 environment_light(Bsdf bsdf, Look look, vec3 view) {
    vec3 soft = bsdf.diffuse;
    if (bsdf.sheen_odds > 0.0f) soft += bsdf.sheen.xyz * sheen_albedo(bsdf.view.z, bsdf.sheen.w);
    vec3 light = soft * environment_radiance(bsdf.frame.z, 1.0f);
    if (bsdf.translucent_odds > 0.0f) light += bsdf.translucent * environment_radiance(-bsdf.frame.z, 1.0f);
    vec3 glossy = max(bsdf.albedo - soft - bsdf.translucent, vec3(0.0f));
    if (HAS_CLEARCOAT && look.clearcoat > 0.0f) {
        vec2 albedo = reflection_albedo(dot(bsdf.coat_normal, bsdf.view), look.clearcoat_roughness);
        vec3 coat = min(gloss_albedo(bsdf.coat, albedo), glossy);
        light +=
            coat * environment_reflection(out_of_frame(bsdf.frame, bsdf.coat_normal), view, look.clearcoat_roughness);
        glossy -= coat;
    }
    return light + glossy * environment_reflection(grain_normal(bsdf.frame, look, view), view, look.roughness);
}

#endif
