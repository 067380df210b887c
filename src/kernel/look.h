// A material at one point, with its textures applied, and what follows from it for the microfacet lobes.
#ifndef KERNEL_LOOK_H
#define KERNEL_LOOK_H

#include "kernel/albedo.h"
#include "kernel/thin_film.h"

// Normals are on the viewer's side.
STRUCT(Look) {
    vec3 color;
    vec4 specular; // Colour, and factor.
    float metallic, roughness, transmission;
    float eta;  // The index beyond the surface over the index before it.
    bool solid; // Transmitted light refracts.
    vec3 normal;
    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_normal;
    Finish finish;
};

KERNEL Finish finish_none() {
    Finish none = {vec4(0.0f), vec4(0.0f), vec4(0.0f), vec4(0.0f)};
    return none;
}

// A surface that light crosses unchanged, or that reflects nothing at all.
KERNEL Look look_blank(vec3 normal, bool clear) {
    float share = clear ? 1.0f : 0.0f;
    Look look = {vec3(share), vec4(0.0f), 0.0f, 0.0f, share, 1.0f, true, normal, 0.0f, 0.0f, normal, finish_none()};
    return look;
}

KERNEL float look_anisotropy(Look look) { return HAS_ANISOTROPY ? look.finish.grain.w : 0.0f; }
KERNEL bool look_is_filmed(Look look) {
    return HAS_IRIDESCENCE && look.finish.film.x > 0.0f && look.finish.film.w > 0.0f;
}

// A shading normal can face away from a viewer who sees the surface. It is then turned just far enough.
KERNEL vec3 visible_from(vec3 normal, vec3 view) {
    float shortfall = 1e-3f - dot(normal, view);
    return shortfall > 0.0f ? normalize(normal + shortfall * view) : normal;
}

// Its x runs along the grain.
KERNEL Frame look_frame(Look look, vec3 view) {
    Frame frame = frame_around(visible_from(look.normal, view));
    if (look_anisotropy(look) == 0.0f) return frame;
    frame.y = normalize_or(cross(frame.z, look.finish.grain.xyz), frame.y);
    frame.x = cross(frame.y, frame.z);
    return frame;
}

KERNEL vec2 reflection_albedo(float cosine, float roughness) {
    if (roughness * roughness >= SMOOTH_ALPHA) return ggx_albedo(cosine, roughness);
    return vec2(1.0f - schlick_weight(cosine), schlick_weight(cosine));
}

// `view` is in the frame.
KERNEL vec2 look_reflection_albedo(Look look, vec3 view) {
    if (look_anisotropy(look) > 0.0f) return grain_albedo(view, look.roughness, look_anisotropy(look));
    return reflection_albedo(view.z, look.roughness);
}

STRUCT(Reflectances) {
    Fresnel metal;
    Fresnel dielectric;
};

// The cosine at which a wholly rough surface's microfacets are met, on average.
CONSTANT float ROUGH_COSINE = 0.8f;

// Schlick's formula would leave a mirror at grazing angles on a boundary between equal indices, so a dielectric's f90
// fades out below the contrast of water and air.
KERNEL Reflectances look_reflectances(Look look, float cosine) {
    float f0 = square((look.eta - 1.0f) / (look.eta + 1.0f));
    Reflectances both = {
        {look.color, vec3(1.0f)},
        {min(f0 * look.specular.xyz, vec3(1.0f)) * look.specular.w, vec3(min(50.0f * f0, 1.0f) * look.specular.w)}};
    if (!look_is_filmed(look)) return both;

    // A clear film reflects alike from both sides, so the angle outside the solid serves for both.
    if (look.eta < 1.0f) cosine = refracted_cosine(cosine, look.eta);
    Film film = film_make(look.finish.film.y, look.finish.film.w, mix(cosine, ROUGH_COSINE, square(look.roughness)));
    both.metal = film_over(film, both.metal, look.finish.film.x);
    both.dielectric = film_over(film, both.dielectric, look.finish.film.x);
    return both;
}

#endif
