// Materials and their references to textures. Absent members keep firn_material_default(), which has glTF's defaults.
#include "formats/gltf/reader.h"

enum { FILTER_NEAREST = 9728, WRAP_CLAMP = 33071, WRAP_MIRROR = 33648 };

static firn_wrap read_wrap(Document *document, const json_t *sampler, const char *key) {
    size_t mode = document_size(document, sampler, key, 0);
    return mode == WRAP_CLAMP ? FIRN_WRAP_CLAMP : mode == WRAP_MIRROR ? FIRN_WRAP_MIRROR : FIRN_WRAP_REPEAT;
}

// Gives TEXCOORD_`set` one of the two places, unless others hold both.
static bool assign_uv_set(GltfMaterial *material, size_t set, uint32_t *place) {
    for (*place = 0; *place < material->uv_set_count; (*place)++)
        if (material->uv_sets[*place] == set) return true;
    if (material->uv_set_count == COUNT_OF(material->uv_sets)) return false;
    material->uv_sets[material->uv_set_count++] = set;
    return true;
}

// Returns the reference, which may hold more.
static const json_t *read_texture(Gltf *gltf, const json_t *object, const char *key, GltfMaterial *material,
                                  firn_texture_slot slot) {
    Document *document = gltf->document;
    const json_t *reference = document_object(document, object, key);
    if (!reference) return nullptr;
    const json_t *texture = gltf_follow_required(gltf, reference, "index", GLTF_TEXTURES).json;
    const json_t *sampler = gltf_follow(gltf, texture, "sampler", GLTF_SAMPLERS).json;
    const json_t *transform = gltf_extension(gltf, reference, "KHR_texture_transform");
    GltfItem image = gltf_texture_image(gltf, texture);
    size_t set = document_size(document, transform, "texCoord", document_size(document, reference, "texCoord", 0));

    firn_texture_use use = material->parameters.textures[slot];
    use.wrap[0] = read_wrap(document, sampler, "wrapS");
    use.wrap[1] = read_wrap(document, sampler, "wrapT");
    use.nearest = document_size(document, sampler, "magFilter", 0) == FILTER_NEAREST;
    document_floats(document, transform, "offset", use.offset, 2);
    document_floats(document, transform, "rotation", &use.rotation, 1);
    document_floats(document, transform, "scale", use.scale, 2);

    if (!image.json) return reference;
    if (!assign_uv_set(material, set, &use.uv_set)) {
        gltf_notice(gltf, GLTF_NOTICE_UV_SETS, reference, "textures on a material's third UV set are left out");
    } else {
        material->parameters.textures[slot] = use;
        material->images[slot] = image;
        gltf->images[image.index].used = true;
    }
    return reference;
}

static void read_core(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    static const char *const ALPHA_MODES[] = {
        [FIRN_ALPHA_OPAQUE] = "OPAQUE", [FIRN_ALPHA_MASK] = "MASK", [FIRN_ALPHA_BLEND] = "BLEND", nullptr};
    Document *document = gltf->document;
    firn_material *parameters = &material->parameters;
    const json_t *surface = document_object(document, json, "pbrMetallicRoughness");
    document_floats(document, surface, "baseColorFactor", parameters->base_color, 4);
    document_floats(document, surface, "metallicFactor", &parameters->metallic, 1);
    document_floats(document, surface, "roughnessFactor", &parameters->roughness, 1);
    read_texture(gltf, surface, "baseColorTexture", material, FIRN_TEXTURE_BASE_COLOR);
    read_texture(gltf, surface, "metallicRoughnessTexture", material, FIRN_TEXTURE_METALLIC_ROUGHNESS);
    const json_t *normal = read_texture(gltf, json, "normalTexture", material, FIRN_TEXTURE_NORMAL);
    document_floats(document, normal, "scale", &parameters->normal_scale, 1);

    parameters->alpha_mode = (firn_alpha_mode)document_choice(document, json, "alphaMode", ALPHA_MODES);
    document_floats(document, json, "alphaCutoff", &parameters->alpha_cutoff, 1);
    parameters->double_sided = document_flag(document, json, "doubleSided", false);
}

static void read_emission(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    double factor[3] = {};
    document_doubles(gltf->document, json, "emissiveFactor", factor, 3);
    const json_t *extension = gltf_extension(gltf, json, "KHR_materials_emissive_strength");
    double strength = document_number(gltf->document, extension, "emissiveStrength", 1);
    for (int i = 0; i < 3; i++) material->parameters.emission[i] = (float)(factor[i] * strength);
    read_texture(gltf, json, "emissiveTexture", material, FIRN_TEXTURE_EMISSION);
}

static void read_specular(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    document_floats(gltf->document, gltf_extension(gltf, json, "KHR_materials_ior"), "ior", &parameters->ior, 1);
    const json_t *specular = gltf_extension(gltf, json, "KHR_materials_specular");
    document_floats(gltf->document, specular, "specularFactor", &parameters->specular, 1);
    document_floats(gltf->document, specular, "specularColorFactor", parameters->specular_color, 3);
    read_texture(gltf, specular, "specularTexture", material, FIRN_TEXTURE_SPECULAR);
    read_texture(gltf, specular, "specularColorTexture", material, FIRN_TEXTURE_SPECULAR_COLOR);
}

static void read_transmission(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    const json_t *transmission = gltf_extension(gltf, json, "KHR_materials_transmission");
    document_floats(gltf->document, transmission, "transmissionFactor", &parameters->transmission, 1);
    read_texture(gltf, transmission, "transmissionTexture", material, FIRN_TEXTURE_TRANSMISSION);

    // Rays measure the thickness themselves, so the file's only tells a solid from a thin wall.
    const json_t *volume = gltf_extension(gltf, json, "KHR_materials_volume");
    parameters->volume = document_number(gltf->document, volume, "thicknessFactor", 0) > 0;
    document_floats(gltf->document, volume, "attenuationColor", parameters->attenuation_color, 3);
    double distance = document_number(gltf->document, volume, "attenuationDistance", 0);
    if (distance > 0) parameters->attenuation_distance = (float)distance; // Some writers put 0 for infinity.
}

static void read_clearcoat(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    const json_t *coat = gltf_extension(gltf, json, "KHR_materials_clearcoat");
    document_floats(gltf->document, coat, "clearcoatFactor", &parameters->clearcoat, 1);
    document_floats(gltf->document, coat, "clearcoatRoughnessFactor", &parameters->clearcoat_roughness, 1);
    read_texture(gltf, coat, "clearcoatTexture", material, FIRN_TEXTURE_CLEARCOAT);
    read_texture(gltf, coat, "clearcoatRoughnessTexture", material, FIRN_TEXTURE_CLEARCOAT_ROUGHNESS);
    const json_t *normal = read_texture(gltf, coat, "clearcoatNormalTexture", material, FIRN_TEXTURE_CLEARCOAT_NORMAL);
    document_floats(gltf->document, normal, "scale", &parameters->clearcoat_normal_scale, 1);
}

static void read_material(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    *material = (GltfMaterial){.used = true, .parameters = firn_material_default()};
    read_core(gltf, json, material);
    read_emission(gltf, json, material);
    read_specular(gltf, json, material);
    read_transmission(gltf, json, material);
    read_clearcoat(gltf, json, material);
}

bool gltf_read_materials(Gltf *gltf) {
    for (size_t mesh = 0; mesh < gltf_count(gltf, GLTF_MESHES); mesh++) {
        if (!gltf->meshes[mesh].used) continue;
        const json_t *primitives = document_objects(gltf->document, gltf_at(gltf, GLTF_MESHES, mesh), "primitives");
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            GltfItem item = gltf_primitive_material(gltf, json_array_get(primitives, i));
            if (item.json && !gltf->materials[item.index].used)
                read_material(gltf, item.json, &gltf->materials[item.index]);
        }
    }
    return !gltf->document->failed;
}

bool gltf_add_materials(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(gltf, GLTF_MATERIALS); i++) {
        GltfMaterial *material = &gltf->materials[i];
        if (!material->used) continue;
        for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++)
            if (material->images[slot].json)
                material->parameters.textures[slot].texture = gltf->images[material->images[slot].index].id;
        const json_t *json = gltf_at(gltf, GLTF_MATERIALS, i);
        const char *name = json_string_value(document_member(json, "name"));
        material->id = scene_add_named_material(gltf->scene, name, &material->parameters, &gltf->document->cause);
        if (!material->id.id) return document_blame(gltf->document, json, nullptr);
    }
    return true;
}
