// What the user picks among a file's alternatives: one of its scenes, and one of its material variants.
#include "base/names.h"
#include "formats/gltf/reader.h"

static const char *name_at(const void *array, size_t index) {
    const char *name = json_string_value(json_object_get(json_array_get(array, index), "name"));
    return name ? name : "";
}

// A file with no more than `fewest` offers no choice. It only warns, since the choice may be meant for another input.
static bool choose(Gltf *gltf, GltfArray array, const char *kind, size_t fewest, const char *wanted, GltfItem *item,
                   firn_error *error) {
    if (!wanted) return true;
    Names names = {kind, "the file", gltf_count(gltf, array), name_at, gltf->arrays[array]};
    size_t index;
    if (names_find(&names, wanted, &index, error)) {
        *item = (GltfItem){gltf_at(gltf, array, index), index};
        return true;
    }
    if (names.count > fewest) return false;
    warning("%s: %s", gltf->path, error->message);
    *error = (firn_error){};
    return true;
}

bool gltf_choose(Gltf *gltf, const firn_load_options *options, firn_error *error) {
    gltf->shown = gltf_follow(gltf, gltf->document->root, "scene", GLTF_SCENES);
    gltf->shown.json = gltf_at(gltf, GLTF_SCENES, gltf->shown.index);
    return choose(gltf, GLTF_SCENES, "scene", 1, options->scene, &gltf->shown, error) &&
           choose(gltf, GLTF_VARIANTS, "variant", 0, options->variant, &gltf->variant, error);
}

GltfItem gltf_primitive_material(Gltf *gltf, const json_t *primitive) {
    const json_t *extension = gltf->variant.json ? gltf_extension(gltf, primitive, "KHR_materials_variants") : nullptr;
    const json_t *mappings = document_objects(gltf->document, extension, "mappings");
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i);
        const json_t *variants = document_array(gltf->document, mapping, "variants");
        for (size_t k = 0; k < json_array_size(variants); k++)
            if (gltf_follow_element(gltf, variants, k, GLTF_VARIANTS).json == gltf->variant.json)
                return gltf_follow_required(gltf, mapping, "material", GLTF_MATERIALS);
    }
    return gltf_follow(gltf, primitive, "material", GLTF_MATERIALS);
}
