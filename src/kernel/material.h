// A material at a point of a surface: what it reflects and emits.
#ifndef KERNEL_MATERIAL_H
#define KERNEL_MATERIAL_H

#include "kernel/bsdf.h"
#include "kernel/medium.h"

KERNEL Frame tangent_frame(Surface surface) {
    vec3 normal = surface.smooth_normal;
    vec3 tangent = normalize_or(surface.tangent.xyz - normal * dot(normal, surface.tangent.xyz), vec3(0.0f));
    Frame frame = {tangent, cross(normal, tangent) * surface.tangent.w, normal};
    return frame;
}

KERNEL vec3 mapped_normal(Surface surface, vec4 texel, float scale) {
    vec3 mapped = (2.0f * texel.xyz - 1.0f) * vec3(scale, scale, 1.0f);
    return normalize_or(out_of_frame(tangent_frame(surface), mapped), surface.smooth_normal);
}

KERNEL Finish finish_textured(Finish finish, uint slot, vec4 texel) {
    if (HAS_SHEEN && slot == SLOT_SHEEN_COLOR) finish.sheen.xyz *= texel.xyz;
    if (HAS_SHEEN && slot == SLOT_SHEEN_ROUGHNESS) finish.sheen.w *= texel.w;
    if (HAS_TRANSLUCENCY && slot == SLOT_TRANSLUCENCY_COLOR) finish.translucency.xyz *= texel.xyz;
    if (HAS_TRANSLUCENCY && slot == SLOT_TRANSLUCENCY) finish.translucency.w *= texel.w;
    if (HAS_IRIDESCENCE && slot == SLOT_IRIDESCENCE) finish.film.x *= texel.x;
    if (HAS_IRIDESCENCE && slot == SLOT_IRIDESCENCE_THICKNESS)
        finish.film.w = mix(finish.film.z, finish.film.w, texel.y);
    if (HAS_ANISOTROPY && slot == SLOT_ANISOTROPY) {
        vec2 turn = 2.0f * texel.xy - 1.0f;
        finish.grain.xy = finish.grain.x * turn + finish.grain.y * vec2(-turn.y, turn.x);
        finish.grain.w *= texel.z;
    }
    return finish;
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
    if (HAS_GLOSSINESS && slot == SLOT_GLOSSINESS) look[0].roughness = mix(1.0f, look[0].roughness, texel.w);
    if (slot >= SLOT_SHEEN_COLOR) look[0].finish = finish_textured(look[0].finish, slot, texel);
}

// Across its grain an anisotropic surface is at least this rough, since a line has no density.
CONSTANT float LEAST_GRAIN_ROUGHNESS = 0.04f;

KERNEL Look surface_look(Surface surface, Material material, bool from_front) {
    bool solid = HAS_GLASS && has(material.flags, MATERIAL_SOLID);
    if (surface_is_submerged(surface)) return look_blank(from_front ? surface.normal : -surface.normal, true);
    float eta = HAS_VOLUMES || HAS_NESTING ? material.ior / medium_ior(surface.outside) : material.ior;
    Look look[1] = {{material.base_color.xyz * surface.paint.color.xyz, material.specular, material.metallic,
                     material.roughness, material.transmission, solid && !from_front ? 1.0f / eta : eta, solid,
                     surface.smooth_normal, material.clearcoat, material.clearcoat_roughness, surface.smooth_normal,
                     finish_none()}};
    if (has(material.flags, MATERIAL_FINISHED)) look[0].finish = material.finish;

    if (!HAS_TEXTURES && HAS_GLASS && skin_has_map(material, SLOT_TRANSMISSION))
        look[0].transmission *=
            texture_read_crisp(material_texture(material, SLOT_TRANSMISSION), surface.paint.uvs.xy).x;

    // One loop over the slots keeps one copy of the lookup in a shader, and lets threads with different slots share it.
    uint slots = HAS_TEXTURES ? material.textured & ~(1u << SLOT_EMISSION) : 0u;
    for (; slots != 0u; slots &= slots - 1u) {
        uint slot = CAST(uint, findLSB(slots));
        Texture image = texture_for_patch(material_texture(material, slot), surface.uv_patch);
        look_apply(look, material, surface, slot, texture_read(image, surface.paint.uvs));
    }
    if (look_anisotropy(look[0]) > 0.0f) {
        look[0].finish.grain.xyz = out_of_frame(tangent_frame(surface), look[0].finish.grain.xyz);
        look[0].roughness = max(look[0].roughness, LEAST_GRAIN_ROUGHNESS);
    }
    if (!from_front) {
        look[0].normal = -look[0].normal;
        look[0].clearcoat_normal = -look[0].clearcoat_normal;
    }
    return look[0];
}

KERNEL bool is_unlit(Material material) { return HAS_UNLIT && has(material.flags, MATERIAL_UNLIT); }

// The radiance that leaves toward `view`. A coat holds back what it reflects.
KERNEL vec3 surface_emission(Surface surface, Material material, vec3 view) {
    float cosine = dot(surface.normal, view);
    if (!has(material.flags, cosine > 0.0f ? MATERIAL_EMITS_FRONT : MATERIAL_EMITS_BACK)) return vec3(0.0f);
    vec3 emission = material.emission.xyz;
    if (skin_has_map(material, SLOT_EMISSION)) {
        emission *= texture_read_crisp(material_texture(material, SLOT_EMISSION), surface.paint.uvs.xy).xyz;
    } else if (material_has_texture(material, SLOT_EMISSION)) {
        emission *= texture_read(material_texture(material, SLOT_EMISSION), surface.paint.uvs).xyz;
    }
    if (!HAS_CLEARCOAT || material.clearcoat == 0.0f || max3(emission) == 0.0f) return emission;

    float coat = material.clearcoat * mix(COAT_F0, 1.0f, schlick_weight(abs(dot(surface.smooth_normal, view))));
    if (material_has_texture(material, SLOT_CLEARCOAT))
        coat *= texture_read(material_texture(material, SLOT_CLEARCOAT), surface.paint.uvs).x;
    return emission * (1.0f - coat);
}

#endif
