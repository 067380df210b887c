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

const json_t *gltf_read_texture(Gltf *gltf, const json_t *object, const char *key, GltfMaterial *material,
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

static void read_coverage(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    static const char *const ALPHA_MODES[] = {
        [FIRN_ALPHA_OPAQUE] = "OPAQUE", [FIRN_ALPHA_MASK] = "MASK", [FIRN_ALPHA_BLEND] = "BLEND", nullptr};
    Document *document = gltf->document;
    firn_material *parameters = &material->parameters;
    parameters->alpha_mode = (firn_alpha_mode)document_choice(document, json, "alphaMode", ALPHA_MODES);
    document_floats(document, json, "alphaCutoff", &parameters->alpha_cutoff, 1);
    parameters->double_sided = document_flag(document, json, "doubleSided", false);
}

static void read_material(Gltf *gltf, const json_t *json, GltfMaterial *material) {
    *material = (GltfMaterial){.used = true, .parameters = firn_material_default()};
    read_coverage(gltf, json, material);
    gltf_read_surface(gltf, json, material);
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
