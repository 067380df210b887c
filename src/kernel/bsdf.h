// glTF's material as a stack of lobes. Each layer takes its albedo, as seen from the viewer, away from those below, and
// each microfacet lobe gets back what single scattering loses. White materials therefore keep all light.
#ifndef KERNEL_BSDF_H
#define KERNEL_BSDF_H

#include "kernel/albedo.h"
#include "kernel/lobes.h"

// A material at one point, with its textures applied. Normals are on the viewer's side.
STRUCT(Look) {
    vec3 color;
    vec4 specular; // Colour, and factor.
    float metallic, roughness, transmission;
    float eta;  // The index beyond the surface over the index before it.
    bool solid; // Transmitted light refracts.
    vec3 normal;
    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_normal;
};

CONSTANT uint LOBE_DIFFUSE = 0u;
CONSTANT uint LOBE_GLOSS = 1u;
CONSTANT uint LOBE_GLASS = 2u;
CONSTANT uint LOBE_COAT = 3u;

STRUCT(Bsdf) {
    Frame frame;
    vec3 view; // In the frame.
    vec3 diffuse;
    Gloss gloss;
    Glass glass;
    Gloss coat;
    vec3 coat_normal; // In the frame.
    vec4 odds;        // Of sampling each lobe; all zero for a black material.
    vec3 albedo;
};

CONSTANT float COAT_F0 = 0.04f;

// A shading normal can face away from a viewer who sees the surface. It is then turned just far enough.
KERNEL vec3 visible_from(vec3 normal, vec3 view) {
    float shortfall = 1e-3f - dot(normal, view);
    return shortfall > 0.0f ? normalize(normal + shortfall * view) : normal;
}

// Scales a lobe by `weight`, and by what its light gains from further bounces among the microfacets.
KERNEL Gloss gloss_make(vec3 f0, float f90, float roughness, float weight, vec2 albedo) {
    vec3 scale = weight * (1.0f + f0 * (1.0f / (albedo.x + albedo.y) - 1.0f));
    Gloss gloss = {f0 * scale, f90 * scale, roughness * roughness};
    return gloss;
}

KERNEL vec3 gloss_albedo(Gloss gloss, vec2 albedo) { return gloss.f0 * albedo.x + gloss.f90 * albedo.y; }

KERNEL vec2 reflection_albedo(float cosine, float roughness) {
    if (roughness * roughness >= SMOOTH_ALPHA) return ggx_albedo(cosine, roughness);
    return vec2(1.0f - schlick_weight(cosine), schlick_weight(cosine));
}

// f0 in xyz and f90 in w. Schlick's formula would leave a mirror at grazing angles on a boundary between equal indices,
// so f90 fades out below the contrast of water and air.
KERNEL vec4 dielectric_fresnel(Look look) {
    float f0 = square((look.eta - 1.0f) / (look.eta + 1.0f));
    return vec4(min(f0 * look.specular.xyz, vec3(1.0f)), min(50.0f * f0, 1.0f)) * look.specular.w;
}

KERNEL Glass glass_make(Look look, float cosine, float weight, vec2 albedo) {
    vec4 fresnel = dielectric_fresnel(look);
    float alpha = look.solid && abs(look.eta - 1.0f) < 1e-3f ? 0.0f : look.roughness * look.roughness;
    float kept = look.solid ? 1.0f : albedo.x + albedo.y;
    if (look.solid && alpha >= SMOOTH_ALPHA && weight > 0.0f)
        kept = dot(glass_albedo(cosine, look.roughness, look.eta), vec3(1.0f, max3(fresnel.xyz), fresnel.w));
    Glass glass = {fresnel.xyz, fresnel.w, look.color, weight / kept, alpha, look.solid ? look.eta : 1.0f, !look.solid};
    return glass;
}

// `view` points at the viewer.
KERNEL Bsdf bsdf_make(Look look, vec3 view) {
    Bsdf bsdf;
    bsdf.frame = frame_around(visible_from(look.normal, view));
    bsdf.view = into_frame(bsdf.frame, view);

    Gloss absent = {vec3(0.0f), vec3(0.0f), 0.0f};
    bsdf.coat = absent;
    bsdf.coat_normal = vec3(0.0f, 0.0f, 1.0f);
    float coat_albedo = 0.0f;
    if (HAS_CLEARCOAT && look.clearcoat > 0.0f) {
        bsdf.coat_normal = into_frame(bsdf.frame, visible_from(look.clearcoat_normal, view));
        vec2 albedo = reflection_albedo(dot(bsdf.coat_normal, bsdf.view), look.clearcoat_roughness);
        bsdf.coat = gloss_make(vec3(COAT_F0), 1.0f, look.clearcoat_roughness, look.clearcoat, albedo);
        coat_albedo = gloss_albedo(bsdf.coat, albedo).x;
    }

    float metal = (1.0f - coat_albedo) * look.metallic;
    float dielectric = (1.0f - coat_albedo) * (1.0f - look.metallic);
    float glass = HAS_GLASS ? dielectric * look.transmission : 0.0f;
    float opaque = dielectric - glass;

    // The metal and the opaque dielectric have one roughness, so they share a lobe.
    bool matte = metal + glass + look.specular.w == 0.0f;
    vec2 albedo = matte ? vec2(1.0f, 0.0f) : reflection_albedo(bsdf.view.z, look.roughness);
    vec4 fresnel = dielectric_fresnel(look);
    Gloss varnish = gloss_make(fresnel.xyz, fresnel.w, look.roughness, opaque, albedo);
    bsdf.gloss = gloss_make(look.color, 1.0f, look.roughness, metal, albedo);
    bsdf.gloss.f0 += varnish.f0;
    bsdf.gloss.f90 += varnish.f90;
    bsdf.diffuse = look.color * max(opaque - max3(gloss_albedo(varnish, albedo)), 0.0f);
    bsdf.glass = glass_make(look, bsdf.view.z, glass, albedo);

    vec3 reflected = gloss_albedo(bsdf.gloss, albedo);
    vec4 weights = vec4(max3(bsdf.diffuse), max3(reflected), glass, coat_albedo);
    bsdf.odds = weights / max(sum4(weights), 1e-30f);
    bsdf.albedo = bsdf.diffuse + reflected + glass * look.color + coat_albedo;
    return bsdf;
}

// The odds of sampling a lobe that is not a single direction, which is where sampling the lights helps.
KERNEL float bsdf_rough_odds(Bsdf bsdf) {
    vec4 alphas = vec4(1.0f, bsdf.gloss.alpha, bsdf.glass.alpha, bsdf.coat.alpha);
    return sum4(mix(bsdf.odds, vec4(0.0f), lessThan(alphas, vec4(SMOOTH_ALPHA))));
}

KERNEL Response response_add(Response total, Response lobe, float odds) {
    Response sum = {total.value + lobe.value, total.pdf + odds * lobe.pdf};
    return sum;
}

// `light` is in the frame.
KERNEL Response bsdf_evaluate(Bsdf bsdf, vec3 light) {
    float cosine = max(light.z, 0.0f) * (1.0f / PI);
    Response total = {bsdf.diffuse * cosine, bsdf.odds.x * cosine};
    if (bsdf.odds.y > 0.0f) total = response_add(total, gloss_evaluate(bsdf.gloss, bsdf.view, light), bsdf.odds.y);
    if (HAS_GLASS && bsdf.odds.z > 0.0f)
        total = response_add(total, glass_evaluate(bsdf.glass, bsdf.view, light), bsdf.odds.z);
    if (HAS_CLEARCOAT && bsdf.odds.w > 0.0f) {
        Frame coat = frame_around(bsdf.coat_normal);
        Response lobe = gloss_evaluate(bsdf.coat, into_frame(coat, bsdf.view), into_frame(coat, light));
        total = response_add(total, lobe, bsdf.odds.w);
    }
    return total;
}

STRUCT(BsdfSample) {
    Scatter scatter; // Its direction is in the frame.
    bool transmits;
};

KERNEL BsdfSample bsdf_sample(Bsdf bsdf, vec2 u, float u_lobe) {
    BsdfSample drawn = {scatter_rough(cosine_hemisphere(u), sum4(bsdf.odds) > 0.5f), false};
    if (drawn.scatter.kind == SCATTER_LOST) return drawn;

    Choice lobe = choose_of_four(bsdf.odds, u_lobe);
    if (lobe.index == LOBE_GLOSS) {
        drawn.scatter = gloss_sample(bsdf.gloss, bsdf.view, u);
    } else if (HAS_GLASS && lobe.index == LOBE_GLASS) {
        drawn.scatter = glass_sample(bsdf.glass, bsdf.view, u, lobe.rest);
        drawn.transmits = drawn.scatter.direction.z < 0.0f;
    } else if (HAS_CLEARCOAT && lobe.index == LOBE_COAT) {
        Frame coat = frame_around(bsdf.coat_normal);
        drawn.scatter = gloss_sample(bsdf.coat, into_frame(coat, bsdf.view), u);
        drawn.scatter.direction = out_of_frame(coat, drawn.scatter.direction);
    }

    if (drawn.scatter.kind == SCATTER_ROUGH) {
        Response response = bsdf_evaluate(bsdf, drawn.scatter.direction);
        drawn.scatter.pdf = response.pdf;
        drawn.scatter.weight = response.value / response.pdf;
        if (!(response.pdf > 0.0f)) drawn.scatter.kind = SCATTER_LOST;
    } else {
        drawn.scatter.weight /= lobe.odds;
    }
    return drawn;
}

// The share of light that goes straight on through smooth glass. Through a solid that is a fiction, which keeps the
// Fresnel term of the thinner side at both faces, so that a slab passes what it truly would.
KERNEL vec3 bsdf_straight_share(Bsdf bsdf) {
    Glass glass = bsdf.glass;
    glass.eta = 1.0f;
    if (glass.alpha >= SMOOTH_ALPHA) return vec3(0.0f);
    return glass.tint * (glass.scale * (1.0f - max3(glass_fresnel(glass, bsdf.view.z))));
}

#endif
