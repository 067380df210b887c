// A material at a point of a surface: what it reflects, emits and absorbs.
#ifndef KERNEL_MATERIAL_H
#define KERNEL_MATERIAL_H

#include "kernel/bsdf.h"
#include "kernel/surface.h"

KERNEL vec3 mapped_normal(Surface surface, vec4 texel, float scale) {
    vec3 normal = surface.smooth_normal;
    vec3 tangent = normalize_or(surface.tangent.xyz - normal * dot(normal, surface.tangent.xyz), vec3(0.0f));
    Frame frame = {tangent, cross(normal, tangent) * surface.tangent.w, normal};
    return normalize_or(out_of_frame(frame, (2.0f * texel.xyz - 1.0f) * vec3(scale, scale, 1.0f)), normal);
}

KERNEL void look_apply(INOUT(Look, look), Material material, Surface surface, uint slot, vec4 texel) {
    if (slot == SLOT_BASE_COLOR) look[0].color *= texel.xyz;
    if (slot == SLOT_METALLIC_ROUGHNESS) look[0].metallic *= texel.z;
    if (slot == SLOT_METALLIC_ROUGHNESS) look[0].roughness *= texel.y;
    if (slot == SLOT_NORMAL) look[0].normal = mapped_normal(surface, texel, material.normal_scale);
    if (slot == SLOT_SPECULAR) look[0].specular.w *= texel.w;
    if (slot == SLOT_SPECULAR_COLOR) look[0].specular.xyz *= texel.xyz;
    if (HAS_GLASS && slot == SLOT_TRANSMISSION) look[0].transmission *= texel.x;
    if (HAS_CLEARCOAT && slot == SLOT_CLEARCOAT) look[0].clearcoat *= texel.x;
    if (HAS_CLEARCOAT && slot == SLOT_CLEARCOAT_ROUGHNESS) look[0].clearcoat_roughness *= texel.y;
    if (HAS_CLEARCOAT && slot == SLOT_CLEARCOAT_NORMAL)
        look[0].clearcoat_normal = mapped_normal(surface, texel, material.clearcoat_normal_scale);
}

KERNEL float medium_ior(uint medium) { return medium == NONE ? 1.0f : world.materials.at[medium].ior; }

KERNEL Look surface_look(Surface surface, Material material, bool from_front) {
    bool solid = HAS_GLASS && has(material.flags, MATERIAL_SOLID);
    float eta = HAS_VOLUMES ? material.ior / medium_ior(surface.outside) : material.ior;
    Look look[1] = {{material.base_color.xyz * surface.paint.color.xyz, material.specular, material.metallic,
                     material.roughness, material.transmission, solid && !from_front ? 1.0f / eta : eta, solid,
                     surface.smooth_normal, material.clearcoat, material.clearcoat_roughness, surface.smooth_normal}};

    // One loop over the slots keeps one copy of the lookup in a shader, and lets threads with different slots share it.
    uint slots = HAS_TEXTURES ? material.textured & ~(1u << SLOT_EMISSION) : 0u;
    for (; slots != 0u; slots &= slots - 1u) {
        uint slot = CAST(uint, findLSB(slots));
        Texture image = texture_for_patch(material_texture(material, slot), surface.uv_patch);
        look_apply(look, material, surface, slot, texture_read(image, surface.paint.uvs));
    }
    if (!from_front) {
        look[0].normal = -look[0].normal;
        look[0].clearcoat_normal = -look[0].clearcoat_normal;
    }
    return look[0];
}

// The radiance that leaves toward `view`. A coat holds back what it reflects.
KERNEL vec3 surface_emission(Surface surface, Material material, vec3 view) {
    float cosine = dot(surface.normal, view);
    if (!has(material.flags, cosine > 0.0f ? MATERIAL_EMITS_FRONT : MATERIAL_EMITS_BACK)) return vec3(0.0f);
    vec3 emission = material.emission.xyz;
    if (material_has_texture(material, SLOT_EMISSION))
        emission *= texture_read(material_texture(material, SLOT_EMISSION), surface.paint.uvs).xyz;
    if (!HAS_CLEARCOAT || material.clearcoat == 0.0f || max3(emission) == 0.0f) return emission;

    float coat = material.clearcoat * mix(COAT_F0, 1.0f, schlick_weight(abs(dot(surface.smooth_normal, view))));
    if (material_has_texture(material, SLOT_CLEARCOAT))
        coat *= texture_read(material_texture(material, SLOT_CLEARCOAT), surface.paint.uvs).x;
    return emission * (1.0f - coat);
}

// The medium that a ray crossed to reach the surface. What the surface knows overrules what the ray remembers, so a
// camera may start inside glass or water.
KERNEL uint medium_before(Surface surface, Material material, bool from_front, uint remembered) {
    if (from_front) return surface.outside != NONE ? surface.outside : remembered;
    return has(material.flags, MATERIAL_SOLID) ? surface.material : remembered;
}

// The medium that a ray enters when it crosses the surface.
KERNEL uint medium_beyond(Surface surface, Material material, bool from_front, uint before) {
    if (!has(material.flags, MATERIAL_SOLID)) return before;
    return from_front ? surface.material : surface.outside;
}

KERNEL vec3 medium_transmittance(uint medium, float span) {
    return medium == NONE ? vec3(1.0f) : exp(-world.materials.at[medium].absorption.xyz * span);
}

#endif
