// glTF's material as a stack of lobes. Each layer takes its albedo, as seen from the viewer, away from those below, and
// each microfacet lobe gets back what single scattering loses. White materials therefore keep all light.
#ifndef KERNEL_LAYERS_H
#define KERNEL_LAYERS_H

#include "kernel/lobes.h"
#include "kernel/look.h"

CONSTANT uint LOBE_SOFT = 0u; // Diffuse reflection, sheen and diffuse transmission.
CONSTANT uint LOBE_GLOSS = 1u;
CONSTANT uint LOBE_GLASS = 2u;
CONSTANT uint LOBE_COAT = 3u;

STRUCT(Bsdf) {
    Frame frame;
    vec3 view; // In the frame.
    vec3 diffuse;
    vec3 translucent;
    vec4 sheen; // Scale, and roughness.
    Gloss gloss;
    Glass glass;
    Gloss coat;
    vec3 coat_normal;                   // In the frame.
    vec4 odds;                          // Of sampling each lobe; all zero for a black material.
    float sheen_odds, translucent_odds; // Parts of the soft lobe's.
    vec3 albedo;
};

CONSTANT float COAT_F0 = 0.04f;

// Scales a lobe by `weight`, and by what its light gains from further bounces among the microfacets.
KERNEL Gloss gloss_make(Fresnel fresnel, vec2 alpha, float weight, vec2 albedo) {
    vec3 scale = weight * (1.0f + fresnel.f0 * (1.0f / (albedo.x + albedo.y) - 1.0f));
    Gloss gloss = {fresnel.f0 * scale, fresnel.f90 * scale, alpha};
    return gloss;
}

KERNEL vec3 gloss_albedo(Gloss gloss, vec2 albedo) { return gloss.f0 * albedo.x + gloss.f90 * albedo.y; }

// A solid's surface is isotropic, since its albedo would need a table in five dimensions.
KERNEL Glass glass_make(Look look, Fresnel fresnel, float cosine, float weight, vec2 albedo) {
    vec2 alpha = ggx_alpha(look.solid && abs(look.eta - 1.0f) < 1e-3f ? 0.0f : look.roughness,
                           look.solid ? 0.0f : look_anisotropy(look));
    bool filmed = look_is_filmed(look);
    vec3 kept = vec3(look.solid ? 1.0f : albedo.x + albedo.y);
    if (look.solid && alpha.y >= SMOOTH_ALPHA && weight > 0.0f) {
        vec3 terms = glass_albedo(cosine, look.roughness, look.eta);
        kept = terms.x + terms.y * held_back(fresnel.f0, filmed) + terms.z * fresnel.f90;
    }
    Glass glass = {fresnel.f0,  fresnel.f90, look.color, weight / kept, alpha, look.solid ? look.eta : 1.0f,
                   !look.solid, filmed};
    return glass;
}

// Each of these adds a layer, and returns its albedo.

KERNEL float bsdf_add_coat(INOUT(Bsdf, bsdf), Look look, vec3 view) {
    Gloss absent = {vec3(0.0f), vec3(0.0f), vec2(0.0f)};
    bsdf[0].coat = absent;
    bsdf[0].coat_normal = vec3(0.0f, 0.0f, 1.0f);
    if (!HAS_CLEARCOAT || look.clearcoat == 0.0f) return 0.0f;
    bsdf[0].coat_normal = into_frame(bsdf[0].frame, visible_from(look.clearcoat_normal, view));
    vec2 albedo = reflection_albedo(dot(bsdf[0].coat_normal, bsdf[0].view), look.clearcoat_roughness);
    Fresnel fresnel = {vec3(COAT_F0), vec3(1.0f)};
    bsdf[0].coat = gloss_make(fresnel, ggx_alpha(look.clearcoat_roughness, 0.0f), look.clearcoat, albedo);
    return gloss_albedo(bsdf[0].coat, albedo).x;
}

// At grazing angles the lobe as published reflects more than it receives, and is scaled down.
KERNEL vec3 bsdf_add_sheen(INOUT(Bsdf, bsdf), vec4 sheen, float weight) {
    bsdf[0].sheen = vec4(0.0f);
    if (!HAS_SHEEN || max3(sheen.xyz) == 0.0f) return vec3(0.0f);
    float albedo = sheen_albedo(bsdf[0].view.z, sheen.w);
    bsdf[0].sheen = vec4(sheen.xyz * (weight / max(albedo, 1.0f)), sheen.w);
    return bsdf[0].sheen.xyz * albedo;
}

KERNEL vec3 bsdf_add_diffuse(INOUT(Bsdf, bsdf), Look look, vec3 weight) {
    bsdf[0].diffuse = look.color * weight;
    bsdf[0].translucent = vec3(0.0f);
    if (!HAS_TRANSLUCENCY || look.finish.translucency.w == 0.0f) return bsdf[0].diffuse;
    bsdf[0].diffuse *= 1.0f - look.finish.translucency.w;
    bsdf[0].translucent = look.finish.translucency.xyz * look.finish.translucency.w * weight;
    return bsdf[0].diffuse + bsdf[0].translucent;
}

// `view` points at the viewer.
KERNEL Bsdf bsdf_make(Look look, vec3 view) {
    Bsdf bsdf[1];
    bsdf[0].frame = look_frame(look, view);
    bsdf[0].view = into_frame(bsdf[0].frame, view);
    float coat = bsdf_add_coat(bsdf, look, view);
    vec3 sheen = bsdf_add_sheen(bsdf, look.finish.sheen, 1.0f - coat);

    float base = max(1.0f - coat - max3(sheen), 0.0f);
    float metal = base * look.metallic;
    float dielectric = base * (1.0f - look.metallic);
    float glass = HAS_GLASS ? dielectric * look.transmission : 0.0f;
    float opaque = dielectric - glass;

    // The metal and the opaque dielectric have one roughness, so they share a lobe.
    bool matte = metal + glass + look.specular.w == 0.0f && !look_is_filmed(look);
    vec2 albedo = matte ? vec2(1.0f, 0.0f) : look_reflection_albedo(look, bsdf[0].view);
    vec2 alpha = ggx_alpha(look.roughness, look_anisotropy(look));
    Reflectances reflectances = look_reflectances(look, bsdf[0].view.z);
    Gloss varnish = gloss_make(reflectances.dielectric, alpha, opaque, albedo);
    bsdf[0].gloss = gloss_make(reflectances.metal, alpha, metal, albedo);
    bsdf[0].gloss.f0 += varnish.f0;
    bsdf[0].gloss.f90 += varnish.f90;
    bsdf[0].glass = glass_make(look, reflectances.dielectric, bsdf[0].view.z, glass, albedo);
    vec3 varnished = held_back(gloss_albedo(varnish, albedo), look_is_filmed(look));
    vec3 diffuse = bsdf_add_diffuse(bsdf, look, max(opaque - varnished, vec3(0.0f)));

    vec3 reflected = gloss_albedo(bsdf[0].gloss, albedo);
    vec3 soft = vec3(max3(bsdf[0].diffuse), max3(sheen), max3(bsdf[0].translucent));
    vec4 weights = vec4(sum3(soft), max3(reflected), glass, coat);
    float total = max(sum4(weights), 1e-30f);
    bsdf[0].odds = weights / total;
    bsdf[0].sheen_odds = HAS_SHEEN ? soft.y / total : 0.0f;
    bsdf[0].translucent_odds = HAS_TRANSLUCENCY ? soft.z / total : 0.0f;
    bsdf[0].albedo = diffuse + sheen + reflected + glass * look.color + coat;
    return bsdf[0];
}

KERNEL bool bsdf_transmits(Bsdf bsdf) { return (HAS_GLASS && bsdf.odds.z > 0.0f) || bsdf.translucent_odds > 0.0f; }

#endif
