// The lobes that materials are made of. Each works in a shading frame, and is sampled and evaluated on its own.
#ifndef KERNEL_LOBES_H
#define KERNEL_LOBES_H

#include "kernel/ggx.h"

// A lobe's value times the cosine of the light, and the density with which it samples that light.
STRUCT(Response) {
    vec3 value;
    float pdf;
};

KERNEL Response response_none() {
    Response none = {vec3(0.0f), 0.0f};
    return none;
}

CONSTANT uint SCATTER_ROUGH = 0u;    // Its weight comes from evaluating the whole material.
CONSTANT uint SCATTER_MIRRORED = 1u; // The rest are single directions, which carry their own weight.
CONSTANT uint SCATTER_REFRACTED = 2u;
CONSTANT uint SCATTER_STRAIGHT = 3u; // Through a smooth thin wall.
CONSTANT uint SCATTER_LOST = 4u;

STRUCT(Scatter) {
    vec3 direction;
    vec3 weight;
    float pdf; // Zero for a single direction.
    uint kind;
};

KERNEL Scatter scatter_make(uint kind, vec3 direction, vec3 weight) {
    Scatter scatter = {direction, weight, 0.0f, kind};
    return scatter;
}

KERNEL Scatter scatter_rough(vec3 direction, bool valid) {
    return scatter_make(valid ? SCATTER_ROUGH : SCATTER_LOST, direction, vec3(0.0f));
}

// What a reflection takes from the light that goes on below it. glTF takes its strongest channel from all three, so
// that a tinted highlight leaves no opposite tint. A film does leave one.
KERNEL vec3 held_back(vec3 reflected, bool filmed) { return filmed ? reflected : vec3(max3(reflected)); }

KERNEL vec3 mirrored(vec3 view) { return vec3(-view.xy, view.z); }

// ---- Gloss: GGX reflection, for metals, for the surface of dielectrics and for coats --------------------------------

STRUCT(Gloss) {
    vec3 f0;
    vec3 f90;
    vec2 alpha;
};

KERNEL vec3 gloss_fresnel(Gloss gloss, float cosine) { return mix(gloss.f0, gloss.f90, schlick_weight(cosine)); }

KERNEL Response gloss_evaluate(Gloss gloss, vec3 view, vec3 light) {
    if (gloss.alpha.y < SMOOTH_ALPHA || light.z <= 0.0f) return response_none();
    vec3 h = normalize(view + light);
    float d = ggx_distribution(h, gloss.alpha);
    Response response = {gloss_fresnel(gloss, dot(view, h)) * (d * ggx_visibility(view, light, gloss.alpha) * light.z),
                         d * ggx_reflection_odds(view, gloss.alpha, ggx_reflection_cap(view, gloss.alpha))};
    return response;
}

KERNEL Scatter gloss_sample(Gloss gloss, vec3 view, vec2 u) {
    if (gloss.alpha.y < SMOOTH_ALPHA)
        return scatter_make(SCATTER_MIRRORED, mirrored(view), gloss_fresnel(gloss, view.z));
    vec3 light = reflect(-view, ggx_visible_normal(view, gloss.alpha, ggx_reflection_cap(view, gloss.alpha), u));
    return scatter_rough(light, light.z > 0.0f);
}

// ---- Glass: reflection and transmission (Walter et al. 2007) --------------------------------------------------------

// A thin wall transmits its reflection's mirror image.
STRUCT(Glass) {
    vec3 f0;
    vec3 f90;
    vec3 tint;  // Of transmitted light.
    vec3 scale; // Of the whole lobe.
    vec2 alpha;
    float eta; // The index beyond the surface over the index before it; 1 for a thin wall.
    bool thin, filmed;
};

// As glTF has it: Schlick's formula with the cosine on the thinner side.
KERNEL vec3 glass_fresnel(Glass glass, float cosine) {
    if (glass.eta < 1.0f) {
        cosine = refracted_cosine(cosine, glass.eta);
        if (cosine == 0.0f) return vec3(1.0f);
    }
    return mix(glass.f0, glass.f90, schlick_weight(cosine));
}

KERNEL float glass_reflection_odds(Glass glass, vec3 fresnel) {
    return glass.filmed ? sum3(fresnel) / 3.0f : max3(fresnel);
}

// Radiance also thins out by eta^2 on its way to the viewer.
KERNEL vec3 glass_passes(Glass glass, vec3 fresnel) {
    return glass.tint * (1.0f - held_back(fresnel, glass.filmed)) * (1.0f / square(glass.eta));
}

KERNEL Response glass_evaluate(Glass glass, vec3 view, vec3 light) {
    if (glass.alpha.y < SMOOTH_ALPHA) return response_none();
    bool reflects = light.z > 0.0f;
    bool bends = !reflects && !glass.thin;
    vec3 h = normalize_or(bends ? view + glass.eta * light : view + vec3(light.xy, abs(light.z)), vec3(0.0f));
    if (h.z < 0.0f) h = -h;
    float view_h = dot(view, h);
    float light_h = dot(light, h);
    if (view_h <= 0.0f || (bends && light_h >= 0.0f)) return response_none();

    // Refraction's Jacobian against reflection's.
    float spread = bends ? 4.0f * view_h * -light_h / square(view_h / glass.eta + light_h) : 1.0f;
    float d = ggx_distribution(h, glass.alpha) * spread;
    vec3 fresnel = glass_fresnel(glass, view_h);
    float odds = glass_reflection_odds(glass, fresnel);
    vec3 color = glass.scale * (reflects ? fresnel : glass_passes(glass, fresnel));
    Response response = {color * (d * ggx_visibility(view, light, glass.alpha) * abs(light.z)),
                         (reflects ? odds : 1.0f - odds) * d * ggx_reflection_odds(view, glass.alpha, 1.0f)};
    return response;
}

KERNEL Scatter glass_sample(Glass glass, vec3 view, vec2 u, float u_side) {
    bool rough = glass.alpha.y >= SMOOTH_ALPHA;
    vec3 h = rough ? ggx_visible_normal(view, glass.alpha, 1.0f, u) : vec3(0.0f, 0.0f, 1.0f);
    vec3 fresnel = glass_fresnel(glass, dot(view, h));
    vec3 light = reflect(-view, h);
    float odds = glass_reflection_odds(glass, fresnel);
    if (u_side < odds) {
        if (rough) return scatter_rough(light, light.z > 0.0f);
        return scatter_make(SCATTER_MIRRORED, light, glass.scale * fresnel / odds);
    }
    light = glass.thin ? vec3(light.xy, -light.z) : refracted(view, h, glass.eta);
    if (rough) return scatter_rough(light, light.z < 0.0f);
    uint kind = glass.thin ? SCATTER_STRAIGHT : SCATTER_REFRACTED;
    return scatter_make(kind, light, glass.scale * glass_passes(glass, fresnel) / (1.0f - odds));
}

#endif
