// How much light single scattering on GGX keeps, from tables. Layers are scaled by these to conserve energy (Turquin
// 2019, "Practical multiple scattering compensation for microfacet models").
#ifndef KERNEL_ALBEDO_H
#define KERNEL_ALBEDO_H

#include "kernel/world.h"

// Tables run over the square root of the view's cosine, then over roughness, then over glass_axis(eta).
STRUCT(TablePlace) {
    uint index;
    vec2 fraction;
};

KERNEL TablePlace table_place(float cosine, float roughness) {
    vec2 scaled = min(vec2(sqrt(cosine), roughness), vec2(0.99999f)) * CAST(float, ALBEDO_STEPS - 1u);
    ivec2 cell = ivec2(scaled);
    TablePlace place = {CAST(uint, cell.y) * ALBEDO_STEPS + CAST(uint, cell.x), scaled - vec2(cell)};
    return place;
}

// The albedo of reflection with Schlick's Fresnel term is f0 * x + f90 * y.
KERNEL vec2 ggx_albedo(float cosine, float roughness) {
    TablePlace place = table_place(cosine, roughness);
    uint i = place.index;
    uint above = i + ALBEDO_STEPS;
    return mix(mix(world.tables.at[0].ggx_albedo[i], world.tables.at[0].ggx_albedo[i + 1u], place.fraction.x),
               mix(world.tables.at[0].ggx_albedo[above], world.tables.at[0].ggx_albedo[above + 1u], place.fraction.x),
               place.fraction.y);
}

// Maps eta from 1/4 to 4 onto 0 to 1, with fine steps near eta = 1, where the albedo changes fastest.
CONSTANT float GLASS_CONTRAST = 0.6f;

KERNEL float glass_axis(float eta) {
    float contrast = sqrt(min(abs(eta - 1.0f) / (eta + 1.0f) / GLASS_CONTRAST, 0.9999f));
    return 0.5f + (eta < 1.0f ? -0.5f : 0.5f) * contrast;
}

// The albedo of reflection and refraction together is x + f0 * y + f90 * z.
KERNEL vec3 glass_albedo(float cosine, float roughness, float eta) {
    TablePlace place = table_place(cosine, roughness);
    float layer = glass_axis(eta) * CAST(float, GLASS_STEPS - 1u);
    vec4 total = vec4(0.0f);
    for (uint corner = 0u; corner < 4u; corner++) {
        uint i = place.index + ((CAST(uint, layer) + corner / 2u) * ALBEDO_STEPS + corner % 2u) * ALBEDO_STEPS;
        float weight = (corner / 2u == 0u ? 1.0f - fract(layer) : fract(layer)) *
                       (corner % 2u == 0u ? 1.0f - place.fraction.y : place.fraction.y);
        total +=
            weight * mix(world.tables.at[0].glass_albedo[i], world.tables.at[0].glass_albedo[i + 1u], place.fraction.x);
    }
    return total.xyz;
}

#endif
