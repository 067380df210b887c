// Materials and their textures.
#include <string.h>

#include "kernel/ggx.h"
#include "pack/steps.h"
#include "scene/tangents.h"

static_assert(FIRN_TEXTURE_EMISSION == SLOT_EMISSION && FIRN_TEXTURE_GLOSSINESS == SLOT_GLOSSINESS);
static_assert(FIRN_WRAP_CLAMP == WRAP_CLAMP && FIRN_WRAP_MIRROR == WRAP_MIRROR);

static const uint32_t SRGB_SLOTS = 1u << SLOT_BASE_COLOR | 1u << SLOT_EMISSION | 1u << SLOT_SPECULAR_COLOR |
                                   1u << SLOT_SHEEN_COLOR | 1u << SLOT_TRANSLUCENCY_COLOR;

// glTF writes an infinite index as 0.
static const float INFINITE_IOR = 1e7f;

static Texture texture_from(const firn_scene *scene, const firn_texture_use *use, uint32_t slot) {
    const Bitmap *bitmap = &scene->textures.at[use->texture.id - 1];
    float cosine = cosf(use->rotation), sine = sinf(use->rotation);
    return (Texture){
        .uv_matrix = {cosine * use->scale[0], sine * use->scale[1], -sine * use->scale[0], cosine * use->scale[1]},
        .uv_offset = {use->offset[0], use->offset[1]},
        .texels = {(const uint32_t *)bitmap->rgba},
        .size = {bitmap->width, bitmap->height},
        .wrap = use->wrap[0] | use->wrap[1] << 8,
        .flags = (has(SRGB_SLOTS, 1u << slot) ? TEXTURE_SRGB : 0) | (use->nearest ? TEXTURE_NEAREST : 0) |
                 (use->uv_set == 1 ? TEXTURE_UV1 : 0),
    };
}

static Finish finish_from(const firn_material *material) {
    return (Finish){
        .sheen = vec4(vec3_load(material->sheen_color), material->sheen_roughness),
        .translucency = vec4(vec3_load(material->diffuse_transmission_color), material->diffuse_transmission),
        .film = {material->iridescence, material->iridescence_ior, material->iridescence_thickness[0],
                 material->iridescence_thickness[1]},
        .grain = {cosf(material->anisotropy_rotation), sinf(material->anisotropy_rotation), 0, material->anisotropy},
    };
}

// All that counts of an unlit material is its colour, and where it is.
static firn_material unlit_from(const firn_material *source) {
    firn_material material = firn_material_default();
    memcpy(material.base_color, source->base_color, sizeof material.base_color);
    material.textures[FIRN_TEXTURE_BASE_COLOR] = source->textures[FIRN_TEXTURE_BASE_COLOR];
    material.alpha_mode = source->alpha_mode;
    material.alpha_cutoff = source->alpha_cutoff;
    material.double_sided = source->double_sided;
    material.unlit = true;
    return material;
}

static uint32_t material_flags(const firn_material *material) {
    const firn_texture_use *textures = material->textures;
    bool varies = textures[FIRN_TEXTURE_METALLIC_ROUGHNESS].texture.id != 0;
    bool transmits = material->transmission + material->diffuse_transmission > 0 && (material->metallic < 1 || varies);
    bool solid = transmits && material->volume;
    bool smooth = square(material->roughness) < SMOOTH_ALPHA || varies || (solid && fabsf(material->ior - 1) < 1e-3f);
    bool emits = max3(vec3_load(material->emission)) > 0;

    uint32_t flags = 0;
    if (material->alpha_mode == FIRN_ALPHA_MASK) flags |= MATERIAL_MASKED;
    if (material->alpha_mode == FIRN_ALPHA_BLEND) flags |= MATERIAL_BLENDED;
    if (!material->double_sided && !transmits) flags |= MATERIAL_CULLED;
    if (transmits && smooth && material->transmission > 0) flags |= MATERIAL_CLEAR;
    if (solid) flags |= MATERIAL_SOLID;
    if (emits) flags |= MATERIAL_EMITS_FRONT;
    if (emits && material->double_sided && !solid) flags |= MATERIAL_EMITS_BACK;
    if (material->unlit) flags |= MATERIAL_UNLIT;
    if (max3(vec3_load(material->sheen_color)) + material->diffuse_transmission + material->iridescence +
            material->anisotropy >
        0)
        flags |= MATERIAL_FINISHED;

    const firn_texture_use *bumps = tangents_source(material);
    if (bumps) flags |= MATERIAL_NEEDS_TANGENTS | (bumps->uv_set == 1 ? MATERIAL_TANGENTS_FROM_UV1 : 0);
    return flags;
}

bool pack_material(Packed *packed, const firn_scene *scene, const firn_material *source, firn_error *error) {
    firn_material unlit = unlit_from(source);
    if (source->unlit) source = &unlit;
    vec3 attenuation = max(vec3_load(source->attenuation_color), vec3(1e-30f));
    Material material = {
        .base_color = vec4(vec3_load(source->base_color), source->base_color[3]),
        .specular = vec4(vec3_load(source->specular_color), source->specular),
        .emission = vec4(vec3_load(source->emission), 0),
        .absorption = vec4(-log(attenuation) / source->attenuation_distance, source->volume ? source->scattering : 0),
        .metallic = source->metallic,
        .roughness = source->roughness,
        .transmission = source->transmission,
        .ior = source->ior > 0 ? source->ior : INFINITE_IOR,
        .flags = material_flags(source),
        .first_texture = (uint32_t)packed->textures.count,
        .normal_scale = source->normal_scale,
        .clearcoat = source->clearcoat,
        .clearcoat_roughness = source->clearcoat_roughness,
        .clearcoat_normal_scale = source->clearcoat_normal_scale,
        .alpha_cutoff = source->alpha_cutoff,
        .finish = finish_from(source),
        .dispersion = source->volume ? source->dispersion : 0,
    };
    for (uint32_t slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++) {
        if (source->textures[slot].texture.id == 0) continue;
        material.textured |= 1u << slot;
        Texture texture = texture_from(scene, &source->textures[slot], slot);
        if (slot == SLOT_BASE_COLOR && has(material.flags, MATERIAL_CUTOUT)) texture.flags |= TEXTURE_CUTOUT;
        // Emission must be the same whichever way a light is found.
        if (slot == SLOT_EMISSION || source->textures[slot].nearest) texture.flags |= TEXTURE_SHARP;
        if (!list_push(&packed->textures, error, texture)) return false;
    }
    return list_push(&packed->materials, error, material);
}

bool pack_materials(Packed *packed, const firn_scene *scene, firn_error *error) {
    for (size_t i = 0; i < scene->materials.count; i++)
        if (!pack_material(packed, scene, &scene->materials.at[i], error)) return false;
    return true;
}
