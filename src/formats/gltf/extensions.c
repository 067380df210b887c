// What a file needs of its reader: a version and extensions.
#include <string.h>

#include "formats/gltf/reader.h"

static const char *const ACCEPTED[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu", // The model is drawn with its fallback images, or with a warning and none.
    "KHR_texture_transform",
    // These leave the picture of a model at rest as it is.
    "KHR_animation_pointer",
    "KHR_xmp_json_ld",
};

static bool is_accepted(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ACCEPTED); i++)
        if (strcmp(name, ACCEPTED[i]) == 0) return true;
    return false;
}

// The registry names extensions by their subject. Those for compression and image formats come with a fallback unless
// they are required.
static bool changes_the_look(const char *name) { return strstr(name, "_materials_") || strstr(name, "_lights_"); }

static bool check_version(Document *document) {
    const json_t *asset = document_object(document, document->root, "asset");
    if (!asset) return document_fail(document, document->root, "asset", "is missing, so this is not a glTF file");
    const char *version = document_text(document, asset, "version", "2.0");
    return version[0] == '2' || document_fail(document, asset, "version", "firn reads glTF 2, not %s", version);
}

static const char *name_at(Document *document, const json_t *names, size_t index) {
    const char *name = json_string_value(json_array_get(names, index));
    if (!name) document_fail(document, names, nullptr, "element %zu must be a string", index);
    return name ? name : "";
}

bool gltf_check_features(Gltf *gltf) {
    Document *document = gltf->document;
    if (!check_version(document)) return false;

    const json_t *required = document_array(document, document->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = name_at(document, required, i);
        if (!is_accepted(name))
            return document_fail(document, required, nullptr, "firn does not read %s; export the model without it",
                                 name);
    }
    const json_t *used = document_array(document, document->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = name_at(document, used, i);
        if (!is_accepted(name) && changes_the_look(name))
            warning("%s: %s is not supported, so the model is drawn without it", gltf->path, name);
    }
    return !document->failed;
}
