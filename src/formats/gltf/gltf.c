// Reads a glTF file in stages. The walk over the nodes marks the meshes that show, those mark their materials, and the
// materials their images, so that nothing else is loaded.
#include "formats/gltf/gltf.h"

#include "formats/gltf/reader.h"

static bool allocate_tables(Gltf *gltf, firn_error *error) {
    return ALLOCATE(gltf->buffers, gltf_count(gltf, GLTF_BUFFERS), error) &&
           ALLOCATE(gltf->nodes, gltf_count(gltf, GLTF_NODES), error) &&
           ALLOCATE(gltf->meshes, gltf_count(gltf, GLTF_MESHES), error) &&
           ALLOCATE(gltf->materials, gltf_count(gltf, GLTF_MATERIALS), error) &&
           ALLOCATE(gltf->images, gltf_count(gltf, GLTF_IMAGES), error);
}

static bool read_document(Gltf *gltf, firn_error *error) {
    bool ok = gltf_check_features(gltf) && gltf_find_arrays(gltf) && allocate_tables(gltf, error) &&
              gltf_place_nodes(gltf) && gltf_read_materials(gltf) && gltf_add_images(gltf) &&
              gltf_add_materials(gltf) && gltf_add_meshes(gltf) && gltf_add_instances(gltf) && gltf_add_lights(gltf) &&
              gltf_add_cameras(gltf);
    if (gltf->document->failed) *error = gltf->document->failure;
    gltf_free_buffers(gltf);
    free(gltf->nodes);
    free(gltf->meshes);
    free(gltf->materials);
    free(gltf->images);
    return ok;
}

bool gltf_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    Document document = {};
    Gltf gltf = {.path = path, .scene = scene, .document = &document};
    Bytes file, json;
    bool ok = file_read(path, &file, error) && gltf_split_container(file, &json, &gltf.binary_chunk, error) &&
              document_parse(&document, json, error) && assets_open(&gltf.assets, path, options, error) &&
              read_document(&gltf, error);
    assets_close(&gltf.assets);
    document_free(&document);
    bytes_free(&file);
    return ok;
}
