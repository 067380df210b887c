// Indices into the file's arrays, all checked here.
#include "formats/gltf/reader.h"

static const char *const ARRAY_NAMES[GLTF_ARRAY_COUNT] = {
    [GLTF_ACCESSORS] = "accessors", [GLTF_BUFFERS] = "buffers",   [GLTF_VIEWS] = "bufferViews",
    [GLTF_CAMERAS] = "cameras",     [GLTF_IMAGES] = "images",     [GLTF_MATERIALS] = "materials",
    [GLTF_MESHES] = "meshes",       [GLTF_NODES] = "nodes",       [GLTF_SAMPLERS] = "samplers",
    [GLTF_SCENES] = "scenes",       [GLTF_TEXTURES] = "textures", [GLTF_LIGHTS] = "lights",
    [GLTF_VARIANTS] = "variants",   [GLTF_SKINS] = "skins",       [GLTF_ANIMATIONS] = "animations",
};

// The arrays that lie in an extension of the root.
static const char *const ARRAY_EXTENSIONS[GLTF_ARRAY_COUNT] = {[GLTF_LIGHTS] = "KHR_lights_punctual",
                                                               [GLTF_VARIANTS] = "KHR_materials_variants"};

bool gltf_find_arrays(Gltf *gltf) {
    const json_t *root = gltf->document->root;
    for (int i = 0; i < GLTF_ARRAY_COUNT; i++) {
        const json_t *owner = ARRAY_EXTENSIONS[i] ? gltf_extension(gltf, root, ARRAY_EXTENSIONS[i]) : root;
        gltf->arrays[i] = document_objects(gltf->document, owner, ARRAY_NAMES[i]);
    }
    return !gltf->document->failed;
}

size_t gltf_count(const Gltf *gltf, GltfArray array) { return json_array_size(gltf->arrays[array]); }

const json_t *gltf_at(const Gltf *gltf, GltfArray array, size_t index) {
    return json_array_get(gltf->arrays[array], index);
}

// `number` is a JSON number.
static GltfItem look_up(Gltf *gltf, const json_t *number, GltfArray array) {
    double index = json_real_value(number);
    size_t count = gltf_count(gltf, array);
    if (index >= 0 && index < (double)count && index == floor(index))
        return (GltfItem){gltf_at(gltf, array, (size_t)index), (size_t)index};
    document_fail(gltf->document, number, nullptr, "index %.15g is out of range: \"%s\" has %zu", index,
                  ARRAY_NAMES[array], count);
    return (GltfItem){};
}

GltfItem gltf_follow(Gltf *gltf, const json_t *object, const char *key, GltfArray array) {
    const json_t *number = document_member(object, key);
    if (json_is_real(number)) return look_up(gltf, number, array);
    if (number) document_fail(gltf->document, object, key, "must be an index");
    return (GltfItem){};
}

GltfItem gltf_follow_required(Gltf *gltf, const json_t *object, const char *key, GltfArray array) {
    document_require(gltf->document, object, key);
    return gltf_follow(gltf, object, key, array);
}

GltfItem gltf_follow_element(Gltf *gltf, const json_t *list, size_t position, GltfArray array) {
    const json_t *number = json_array_get(list, position);
    if (json_is_real(number)) return look_up(gltf, number, array);
    document_fail(gltf->document, list, nullptr, "element %zu must be an index", position);
    return (GltfItem){};
}

const json_t *gltf_extension(Gltf *gltf, const json_t *object, const char *name) {
    return document_object(gltf->document, document_object(gltf->document, object, "extensions"), name);
}

void gltf_notice(Gltf *gltf, GltfNotice notice, const json_t *place, const char *message) {
    if (gltf->noticed[notice] || gltf->document->failed) return;
    gltf->noticed[notice] = true;
    warning("%s: %s: %s", gltf->path, document_path(gltf->document, place, nullptr).text, message);
}
