// Textures and materials as they enter a scene.
#include <string.h>

#include "base/error.h"
#include "scene/parameters.h"
#include "scene/scene.h"
#include "scene/tangents.h"

firn_texture_id scene_take_texture(firn_scene *scene, Bitmap bitmap, firn_error *error) {
    uint64_t texels = (uint64_t)bitmap.width * bitmap.height;
    bool sized =
        (texels > 0 && texels <= MOST_TEXELS) ||
        error_set(error, "a texture must have 1 to %d texels, not %ux%u", MOST_TEXELS, bitmap.width, bitmap.height);
    if (sized && list_push(&scene->textures, error, bitmap)) return (firn_texture_id){(uint32_t)scene->textures.count};
    free(bitmap.rgba);
    return (firn_texture_id){};
}

firn_texture_id firn_scene_add_texture(firn_scene *scene, uint32_t width, uint32_t height, const uint8_t *rgba,
                                       firn_error *error) {
    if (!scene || !rgba) {
        error_missing(error, scene ? "texel data" : "scene");
        return (firn_texture_id){};
    }
    Bitmap bitmap = {width, height, memory_copy(rgba, (size_t)width * height, 4, error)};
    return bitmap.rgba ? scene_take_texture(scene, bitmap, error) : (firn_texture_id){};
}

firn_material firn_material_default(void) {
    firn_material material = {
        .base_color = {1, 1, 1, 1},
        .metallic = 1,
        .roughness = 1,
        .normal_scale = 1,
        .ior = 1.5f,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .attenuation_color = {1, 1, 1},
        .attenuation_distance = INFINITY,
        .diffuse_transmission_color = {1, 1, 1},
        .iridescence_ior = 1.3f,
        .iridescence_thickness = {100, 400},
        .clearcoat_normal_scale = 1,
        .alpha_cutoff = 0.5f,
    };
    for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++)
        material.textures[slot] = (firn_texture_use){.scale = {1, 1}};
    return material;
}

firn_material material_plain(void) {
    firn_material material = firn_material_default();
    material.base_color[0] = material.base_color[1] = material.base_color[2] = 0.7f;
    material.metallic = 0;
    material.roughness = 0.6f;
    material.double_sided = true;
    return material;
}

// Exporters overshoot these ranges by rounding and by hand, so a value outside is brought in, not refused.
#pragma clang diagnostic ignored "-Wmissing-field-initializers"
const Parameter MATERIAL_PARAMETERS[] = {
#define FIELD(name) PARAMETER(firn_material, name)
    {FIELD(base_color), 0, 1},
    {FIELD(metallic), 0, 1},
    {FIELD(roughness), 0, 1},
    {FIELD(normal_scale), -1e6f, 1e6f},
    {FIELD(emission), 0, 1e20f},
    {FIELD(ior), 0, 1e3f},
    {FIELD(specular), 0, 1},
    {FIELD(specular_color), 0, 1e6f},
    {FIELD(transmission), 0, 1},
    {FIELD(attenuation_color), 0, 1},
    {FIELD(attenuation_distance), 1e-20f, INFINITY},
    {FIELD(scattering), 0, 1e9f},
    {FIELD(dispersion), 0, 1e3f},
    {FIELD(diffuse_transmission), 0, 1},
    {FIELD(diffuse_transmission_color), 0, 1},
    {FIELD(anisotropy), 0, 1},
    {FIELD(anisotropy_rotation), -1e6f, 1e6f, .angle = true},
    {FIELD(iridescence), 0, 1},
    {FIELD(iridescence_ior), 1, 1e3f},
    {FIELD(iridescence_thickness), 0, 1e6f},
    {FIELD(sheen_color), 0, 1},
    {FIELD(sheen_roughness), 0, 1},
    {FIELD(clearcoat), 0, 1},
    {FIELD(clearcoat_roughness), 0, 1},
    {FIELD(clearcoat_normal_scale), -1e6f, 1e6f},
    {FIELD(alpha_cutoff), 0, 2},
    {FIELD(alpha_mode), .choices = (const char *const[]){"opaque", "mask", "blend", nullptr}},
    {FIELD(double_sided)},
    {FIELD(volume)},
    {FIELD(unlit)},
    {},
#undef FIELD
};

const char *const TEXTURE_SLOT_NAMES[] = {
    [FIRN_TEXTURE_BASE_COLOR] = "base_color",
    [FIRN_TEXTURE_METALLIC_ROUGHNESS] = "metallic_roughness",
    [FIRN_TEXTURE_NORMAL] = "normal",
    [FIRN_TEXTURE_EMISSION] = "emission",
    [FIRN_TEXTURE_SPECULAR] = "specular",
    [FIRN_TEXTURE_SPECULAR_COLOR] = "specular_color",
    [FIRN_TEXTURE_TRANSMISSION] = "transmission",
    [FIRN_TEXTURE_CLEARCOAT] = "clearcoat",
    [FIRN_TEXTURE_CLEARCOAT_ROUGHNESS] = "clearcoat_roughness",
    [FIRN_TEXTURE_CLEARCOAT_NORMAL] = "clearcoat_normal",
    [FIRN_TEXTURE_SHEEN_COLOR] = "sheen_color",
    [FIRN_TEXTURE_SHEEN_ROUGHNESS] = "sheen_roughness",
    [FIRN_TEXTURE_ANISOTROPY] = "anisotropy",
    [FIRN_TEXTURE_IRIDESCENCE] = "iridescence",
    [FIRN_TEXTURE_IRIDESCENCE_THICKNESS] = "iridescence_thickness",
    [FIRN_TEXTURE_DIFFUSE_TRANSMISSION] = "diffuse_transmission",
    [FIRN_TEXTURE_DIFFUSE_TRANSMISSION_COLOR] = "diffuse_transmission_color",
    [FIRN_TEXTURE_GLOSSINESS] = "glossiness",
    nullptr,
};
static_assert(COUNT_OF(TEXTURE_SLOT_NAMES) == FIRN_TEXTURE_SLOT_COUNT + 1, "every texture slot needs a name");

static bool clamp_parameters(firn_material *material, firn_error *error) {
    for (const Parameter *parameter = MATERIAL_PARAMETERS; parameter->name; parameter++) {
        if (parameter->type != PARAMETER_FLOAT) continue;
        float *values = (float *)((char *)material + parameter->offset);
        for (size_t k = 0; k < parameter->count; k++) {
            if (isnan(values[k])) return error_set(error, "a material's %s is not a number", parameter->name);
            values[k] = fminf(fmaxf(values[k], parameter->low), parameter->high);
        }
    }
    if (material->ior > 0 && material->ior < 1) material->ior = 1;
    return material->alpha_mode <= FIRN_ALPHA_BLEND ||
           error_set(error, "alpha mode %u is unknown", material->alpha_mode);
}

static bool check_textures(const firn_scene *scene, const firn_material *material, firn_error *error) {
    for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++) {
        const firn_texture_use *use = &material->textures[slot];
        if (use->texture.id > scene->textures.count)
            return error_set(error, "texture %u is not in this scene", use->texture.id);
        if (use->uv_set > 1) return error_set(error, "a texture's UV set must be 0 or 1, not %u", use->uv_set);
        if (use->wrap[0] > FIRN_WRAP_MIRROR || use->wrap[1] > FIRN_WRAP_MIRROR)
            return error_set(error, "a texture's wrap mode is unknown");
        if (!isfinite(use->offset[0] + use->offset[1] + use->rotation + use->scale[0] + use->scale[1]))
            return error_set(error, "a texture's transform is not finite");
    }
    return true;
}

firn_material_id scene_add_named_material(firn_scene *scene, const char *name, const firn_material *material,
                                          firn_error *error) {
    firn_material added = *material;
    char *copy = nullptr;
    bool ok = (scene || error_missing(error, "scene")) && clamp_parameters(&added, error) &&
              check_textures(scene, &added, error) && list_reserve(&scene->materials, 1, error) &&
              list_reserve(&scene->material_names, 1, error) &&
              (!name || (copy = memory_copy(name, strlen(name) + 1, 1, error))) &&
              list_push(&scene->material_names, error, copy) && list_push(&scene->materials, error, added);
    return (firn_material_id){ok ? (uint32_t)scene->materials.count : 0};
}

firn_material_id firn_scene_add_material(firn_scene *scene, const firn_material *material, firn_error *error) {
    return scene_add_named_material(scene, nullptr, material, error);
}

const firn_material *firn_scene_material(const firn_scene *scene, firn_material_id id) {
    return id.id > 0 && id.id <= scene->materials.count ? &scene->materials.at[id.id - 1] : nullptr;
}

const char *firn_scene_material_name(const firn_scene *scene, firn_material_id id) {
    if (!firn_scene_material(scene, id)) return nullptr;
    const char *name = scene->material_names.at[id.id - 1];
    return name ? name : "";
}

static bool textured_alike(const firn_material *a, const firn_material *b) {
    bool same = true;
    for (const firn_texture_use *x = a->textures, *y = b->textures; x < a->textures + FIRN_TEXTURE_SLOT_COUNT;
         x++, y++) {
        same &= x->texture.id == y->texture.id && x->uv_set == y->uv_set && x->nearest == y->nearest &&
                x->rotation == y->rotation;
        for (int i = 0; i < 2; i++)
            same &= x->wrap[i] == y->wrap[i] && x->offset[i] == y->offset[i] && x->scale[i] == y->scale[i];
    }
    return same;
}

bool firn_scene_set_material(firn_scene *scene, firn_material_id id, const firn_material *material, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    if (!firn_scene_material(scene, id)) return error_set(error, "material %u is not in this scene", id.id);
    firn_material changed = *material;
    if (!clamp_parameters(&changed, error) || !check_textures(scene, &changed, error)) return false;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        Mesh *mesh = &scene->meshes.at[i];
        for (firn_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++)
            if (part->material.id == id.id && !tangents_complete(part, &changed, error)) return false;
    }
    firn_material *held = &scene->materials.at[id.id - 1];
    scene->replaced.materials++;
    scene->replaced.structure +=
        !textured_alike(held, &changed) || !tangents_source(held) != !tangents_source(&changed);
    *held = changed;
    return true;
}

bool scene_resolve_material(firn_scene *scene, firn_material_id *material, firn_error *error) {
    if (material->id > scene->materials.count)
        return error_set(error, "material %u is not in this scene", material->id);
    if (material->id == 0 && scene->default_material.id == 0) {
        firn_material standard = firn_material_default();
        scene->default_material = firn_scene_add_material(scene, &standard, error);
    }
    if (material->id == 0) *material = scene->default_material;
    return material->id != 0;
}
