// Reads a glTF file in stages. The walk over the nodes marks the meshes that show, those mark their materials, and the
// materials their images, so that nothing else is loaded.
#include "formats/gltf/gltf.h"

#include "formats/assimp/assimp.h"
#include "formats/gltf/reader.h"

static bool allocate_tables(Gltf *gltf, firn_error *error) {
#define TABLE(name, array) POOL_ALLOCATE(&gltf->pool, gltf->name, gltf_count(gltf, array), error)
    return TABLE(buffers, GLTF_BUFFERS) && TABLE(decoded_views, GLTF_VIEWS) && TABLE(curves, GLTF_ACCESSORS) &&
           TABLE(skins, GLTF_SKINS) && TABLE(nodes, GLTF_NODES) && TABLE(meshes, GLTF_MESHES) &&
           TABLE(materials, GLTF_MATERIALS) && TABLE(images, GLTF_IMAGES);
#undef TABLE
}

static bool read_document(Gltf *gltf, const firn_load_options *options, firn_error *error) {
    bool ok = gltf_check_features(gltf) && gltf_find_arrays(gltf) && gltf_choose(gltf, options, error) &&
              allocate_tables(gltf, error) && gltf_place_nodes(gltf) && gltf_read_animations(gltf) &&
              gltf_read_materials(gltf) && gltf_add_images(gltf) && gltf_add_materials(gltf) && gltf_add_meshes(gltf) &&
              gltf_add_instances(gltf) && gltf_add_lights(gltf) && gltf_add_cameras(gltf) &&
              scene_take_rig(gltf->scene, &gltf->rig, error);
    if (gltf->document->failed) *error = gltf->document->failure;
    gltf_free_buffers(gltf);
    pool_free(&gltf->pool);
    rig_free(&gltf->rig);
    return ok;
}

// Another format, which keeps its meshes by name. Assimp guesses among all of its importers for a file that is not
// quite that, so it gets no file that does not claim to be.
static bool is_version_1(const json_t *root) {
    const json_t *version = document_member(document_member(root, "asset"), "version");
    return json_is_object(document_member(root, "meshes")) &&
           (json_is_string(version) ? *json_string_value(version) == '1' : json_number_value(version) == 1);
}

bool gltf_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    Document document = {};
    Gltf gltf = {.path = path, .scene = scene, .document = &document};
    Bytes file, json;
    bool ok = file_read(path, &file, error) && gltf_split_container(file, &json, &gltf.binary_chunk, error) &&
              document_parse(&document, json, error);
    if (ok && is_version_1(document.root)) {
        ok = assimp_read(scene, path, options, error);
    } else {
        ok = ok && assets_open(&gltf.assets, path, options, error) && read_document(&gltf, options, error);
    }
    assets_close(&gltf.assets);
    document_free(&document);
    bytes_free(&file);
    return ok;
}
