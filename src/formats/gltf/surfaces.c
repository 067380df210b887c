// What a material reflects, passes and emits: the core model, and the KHR_materials extensions that add to it.
#include "formats/gltf/reader.h"

static void read_base(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    const json_t *surface = document_object(gltf->document, json, "pbrMetallicRoughness");
    document_floats(gltf->document, surface, "baseColorFactor", material->parameters.base_color, 4);
    gltf_read_texture(gltf, surface, "baseColorTexture", material, FIRN_TEXTURE_BASE_COLOR);
}

static void read_metallic_roughness(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    const json_t *surface = document_object(gltf->document, json, "pbrMetallicRoughness");
    document_floats(gltf->document, surface, "metallicFactor", &material->parameters.metallic, 1);
    document_floats(gltf->document, surface, "roughnessFactor", &material->parameters.roughness, 1);
    gltf_read_texture(gltf, surface, "metallicRoughnessTexture", material, FIRN_TEXTURE_METALLIC_ROUGHNESS);
}

// Under an infinite index, the specular colour is the reflectance itself.
static void read_specular_glossiness(Gltf *gltf, const json_t *surface, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    parameters->metallic = parameters->ior = 0;
    parameters->roughness = 1 - (float)document_number(gltf->document, surface, "glossinessFactor", 1);
    document_floats(gltf->document, surface, "diffuseFactor", parameters->base_color, 4);
    document_floats(gltf->document, surface, "specularFactor", parameters->specular_color, 3);
    gltf_read_texture(gltf, surface, "diffuseTexture", material, FIRN_TEXTURE_BASE_COLOR);
    gltf_read_texture(gltf, surface, "specularGlossinessTexture", material, FIRN_TEXTURE_SPECULAR_COLOR);
    gltf_read_texture(gltf, surface, "specularGlossinessTexture", material, FIRN_TEXTURE_GLOSSINESS);
}

static void read_emission(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    double factor[3] = {};
    document_doubles(gltf->document, json, "emissiveFactor", factor, 3);
    const json_t *extension = gltf_extension(gltf, json, "KHR_materials_emissive_strength");
    double strength = document_number(gltf->document, extension, "emissiveStrength", 1);
    for (int i = 0; i < 3; i++) material->parameters.emission[i] = (float)(factor[i] * strength);
    gltf_read_texture(gltf, json, "emissiveTexture", material, FIRN_TEXTURE_EMISSION);
}

static void read_specular(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    document_floats(gltf->document, gltf_extension(gltf, json, "KHR_materials_ior"), "ior", &parameters->ior, 1);
    const json_t *specular = gltf_extension(gltf, json, "KHR_materials_specular");
    document_floats(gltf->document, specular, "specularFactor", &parameters->specular, 1);
    document_floats(gltf->document, specular, "specularColorFactor", parameters->specular_color, 3);
    gltf_read_texture(gltf, specular, "specularTexture", material, FIRN_TEXTURE_SPECULAR);
    gltf_read_texture(gltf, specular, "specularColorTexture", material, FIRN_TEXTURE_SPECULAR_COLOR);
}

static void read_transmission(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    const json_t *transmission = gltf_extension(gltf, json, "KHR_materials_transmission");
    document_floats(gltf->document, transmission, "transmissionFactor", &parameters->transmission, 1);
    gltf_read_texture(gltf, transmission, "transmissionTexture", material, FIRN_TEXTURE_TRANSMISSION);

    // Rays measure the thickness themselves, so the file's only tells a solid from a thin wall.
    const json_t *volume = gltf_extension(gltf, json, "KHR_materials_volume");
    parameters->volume = document_number(gltf->document, volume, "thicknessFactor", 0) > 0;
    document_floats(gltf->document, volume, "attenuationColor", parameters->attenuation_color, 3);
    double distance = document_number(gltf->document, volume, "attenuationDistance", 0);
    if (distance > 0) parameters->attenuation_distance = (float)distance; // Some writers put 0 for infinity.
    const json_t *dispersion = gltf_extension(gltf, json, "KHR_materials_dispersion");
    document_floats(gltf->document, dispersion, "dispersion", &parameters->dispersion, 1);
}

static void read_clearcoat(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    const json_t *coat = gltf_extension(gltf, json, "KHR_materials_clearcoat");
    document_floats(gltf->document, coat, "clearcoatFactor", &parameters->clearcoat, 1);
    document_floats(gltf->document, coat, "clearcoatRoughnessFactor", &parameters->clearcoat_roughness, 1);
    gltf_read_texture(gltf, coat, "clearcoatTexture", material, FIRN_TEXTURE_CLEARCOAT);
    gltf_read_texture(gltf, coat, "clearcoatRoughnessTexture", material, FIRN_TEXTURE_CLEARCOAT_ROUGHNESS);
    const json_t *normal =
        gltf_read_texture(gltf, coat, "clearcoatNormalTexture", material, FIRN_TEXTURE_CLEARCOAT_NORMAL);
    document_floats(gltf->document, normal, "scale", &parameters->clearcoat_normal_scale, 1);
}

static void read_diffuse_transmission(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    const json_t *layer = gltf_extension(gltf, json, "KHR_materials_diffuse_transmission");
    document_floats(gltf->document, layer, "diffuseTransmissionFactor", &parameters->diffuse_transmission, 1);
    document_floats(gltf->document, layer, "diffuseTransmissionColorFactor", parameters->diffuse_transmission_color, 3);
    gltf_read_texture(gltf, layer, "diffuseTransmissionTexture", material, FIRN_TEXTURE_DIFFUSE_TRANSMISSION);
    gltf_read_texture(gltf, layer, "diffuseTransmissionColorTexture", material,
                      FIRN_TEXTURE_DIFFUSE_TRANSMISSION_COLOR);
}

static void read_anisotropy(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    const json_t *grain = gltf_extension(gltf, json, "KHR_materials_anisotropy");
    document_floats(gltf->document, grain, "anisotropyStrength", &material->parameters.anisotropy, 1);
    document_floats(gltf->document, grain, "anisotropyRotation", &material->parameters.anisotropy_rotation, 1);
    gltf_read_texture(gltf, grain, "anisotropyTexture", material, FIRN_TEXTURE_ANISOTROPY);
}

static void read_iridescence(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    firn_material *parameters = &material->parameters;
    const json_t *film = gltf_extension(gltf, json, "KHR_materials_iridescence");
    document_floats(gltf->document, film, "iridescenceFactor", &parameters->iridescence, 1);
    document_floats(gltf->document, film, "iridescenceIor", &parameters->iridescence_ior, 1);
    document_floats(gltf->document, film, "iridescenceThicknessMinimum", &parameters->iridescence_thickness[0], 1);
    document_floats(gltf->document, film, "iridescenceThicknessMaximum", &parameters->iridescence_thickness[1], 1);
    gltf_read_texture(gltf, film, "iridescenceTexture", material, FIRN_TEXTURE_IRIDESCENCE);
    gltf_read_texture(gltf, film, "iridescenceThicknessTexture", material, FIRN_TEXTURE_IRIDESCENCE_THICKNESS);
}

static void read_sheen(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    const json_t *sheen = gltf_extension(gltf, json, "KHR_materials_sheen");
    document_floats(gltf->document, sheen, "sheenColorFactor", material->parameters.sheen_color, 3);
    document_floats(gltf->document, sheen, "sheenRoughnessFactor", &material->parameters.sheen_roughness, 1);
    gltf_read_texture(gltf, sheen, "sheenColorTexture", material, FIRN_TEXTURE_SHEEN_COLOR);
    gltf_read_texture(gltf, sheen, "sheenRoughnessTexture", material, FIRN_TEXTURE_SHEEN_ROUGHNESS);
}

// Beside the unlit and the specular-glossiness model, the core's values are a fallback for other readers.
void gltf_read_surface(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    const json_t *glossiness = gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    material->parameters.unlit = gltf_extension(gltf, json, "KHR_materials_unlit") != nullptr;
    if (glossiness) {
        read_specular_glossiness(gltf, glossiness, material);
    } else {
        read_base(gltf, json, material);
    }
    if (material->parameters.unlit) return;
    if (!glossiness) {
        read_metallic_roughness(gltf, json, material);
        read_specular(gltf, json, material);
    }
    const json_t *normal = gltf_read_texture(gltf, json, "normalTexture", material, FIRN_TEXTURE_NORMAL);
    document_floats(gltf->document, normal, "scale", &material->parameters.normal_scale, 1);
    read_emission(gltf, json, material);
    read_transmission(gltf, json, material);
    read_clearcoat(gltf, json, material);
    read_diffuse_transmission(gltf, json, material);
    read_anisotropy(gltf, json, material);
    read_iridescence(gltf, json, material);
    read_sheen(gltf, json, material);
}
