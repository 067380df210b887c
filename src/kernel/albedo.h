// How much light each lobe keeps in single scattering, from tables. Layers are scaled by these to conserve energy
// (Turquin 2019, "Practical multiple scattering compensation for microfacet models").
#ifndef KERNEL_ALBEDO_H
#define KERNEL_ALBEDO_H

#include "kernel/sheen.h"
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

// The same under anisotropy. Its table runs over the root of the view's cosine, the view's way from y to x, roughness
// and strength.
KERNEL vec2 grain_albedo(vec3 view, float roughness, float strength) {
    float turn = abs(view.x) / max(abs(view.x) + abs(view.y), 1e-20f);
    vec4 scaled = min(vec4(sqrt(view.z), turn, roughness, strength), vec4(0.99999f)) * CAST(float, GRAIN_STEPS - 1u);
    vec2 total = vec2(0.0f);
    for (uint corner = 0u; corner < 16u; corner++) {
        uvec4 step_up = (uvec4(corner) >> uvec4(0u, 1u, 2u, 3u)) & 1u;
        uvec4 cell = uvec4(scaled) + step_up;
        vec4 near = abs(1.0f - vec4(step_up) - fract(scaled));
        uint i = ((cell.w * GRAIN_STEPS + cell.z) * GRAIN_STEPS + cell.y) * GRAIN_STEPS + cell.x;
        total += near.x * near.y * near.z * near.w * world.tables.at[0].grain_albedo[i];
    }
    return total;
}

// Of a white sheen. Its table starts at the least roughness.
KERNEL float sheen_albedo(float cosine, float roughness) {
    TablePlace place =
        table_place(cosine, max(roughness - LEAST_SHEEN_ROUGHNESS, 0.0f) / (1.0f - LEAST_SHEEN_ROUGHNESS));
    uint i = place.index;
    uint above = i + ALBEDO_STEPS;
    vec2 rows = mix(vec2(world.tables.at[0].sheen_albedo[i], world.tables.at[0].sheen_albedo[above]),
                    vec2(world.tables.at[0].sheen_albedo[i + 1u], world.tables.at[0].sheen_albedo[above + 1u]),
                    place.fraction.x);
    return mix(rows.x, rows.y, place.fraction.y);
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
