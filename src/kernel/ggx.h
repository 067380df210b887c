// The GGX microfacet distribution with height-correlated masking, in the shading frame: z is the normal, and `view`
// is above the surface. `alpha` is the roughness along x and along y, of which y's is never the greater.
#ifndef KERNEL_GGX_H
#define KERNEL_GGX_H

#include "kernel/warps.h"

// Below this alpha a surface is a perfect mirror or refractor.
CONSTANT float SMOOTH_ALPHA = 1e-3f;

// glTF's anisotropy roughens the surface along x.
KERNEL vec2 ggx_alpha(float roughness, float anisotropy) {
    float alpha = roughness * roughness;
    return vec2(anisotropy > 0.0f ? mix(alpha, 1.0f, anisotropy * anisotropy) : alpha, alpha);
}

KERNEL float ggx_distribution(vec3 h, vec2 alpha) {
    vec2 slope = h.xy / alpha;
    return 1.0f / (PI * alpha.x * alpha.y * square(dot(slope, slope) + h.z * h.z));
}

// |w.z| (1 + 2 Lambda(w))
KERNEL float ggx_stretch(vec3 w, vec2 alpha) { return length(vec3(w.xy * alpha, w.z)); }

// G2 / (4 |view.z| |light.z|)
KERNEL float ggx_visibility(vec3 view, vec3 light, vec2 alpha) {
    return 0.5f / (abs(light.z) * ggx_stretch(view, alpha) + view.z * ggx_stretch(light, alpha));
}

// How much of the lower part of the spherical cap can reflect above the surface (Eto and Tokuyoshi 2023, "Bounded VNDF
// Sampling for Smith-GGX Reflections"). Refraction needs all of it: a `cap` of 1.
KERNEL float ggx_reflection_cap(vec3 view, vec2 alpha) {
    float s = square(1.0f + length(view.xy));
    return (1.0f - alpha.y * alpha.y) * s / (s + square(alpha.y * view.z));
}

// Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
KERNEL vec3 ggx_visible_normal(vec3 view, vec2 alpha, float cap, vec2 u) {
    vec3 v = normalize(vec3(view.xy * alpha, view.z));
    vec3 h = v + uniform_cone(u, 1.0f + cap * v.z);
    return normalize(vec3(h.xy * alpha, max(h.z, 1e-12f)));
}

// The density of the direction reflected about a normal from ggx_visible_normal, divided by the distribution.
KERNEL float ggx_reflection_odds(vec3 view, vec2 alpha, float cap) {
    return 0.5f / (cap * view.z + ggx_stretch(view, alpha));
}

// Schlick's approximation is mix(f0, f90, this).
KERNEL float schlick_weight(float cosine) {
    float x = clamp(1.0f - cosine, 0.0f, 1.0f);
    return square(x * x) * x;
}

// The cosine of the refracted ray, where `eta` is the index beyond the boundary over the index before it. Zero under
// total internal reflection.
KERNEL float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1.0f - (1.0f - cosine * cosine) / (eta * eta));
}

KERNEL vec3 refracted(vec3 view, vec3 h, float eta) {
    float cosine = dot(view, h);
    return (cosine / eta - refracted_cosine(cosine, eta)) * h - view / eta;
}

#endif
