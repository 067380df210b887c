// Cameras, in the order of the file's array, so that an index means what it means there. Where one is placed on several
// nodes, the further placements come after all the first ones.
#include "formats/gltf/reader.h"

static firn_camera read_camera(Document *document, const json_t *json, const GltfNode *node) {
    static const char *const TYPES[] = {
        [FIRN_PERSPECTIVE] = "perspective", [FIRN_ORTHOGRAPHIC] = "orthographic", nullptr};
    firn_camera camera = {.name = document_text(document, json, "name", ""), .transform = node->world};
    if (!camera.name[0]) camera.name = document_text(document, node->json, "name", "");
    camera.projection = (firn_projection)document_choice(document, json, "type", TYPES);

    const json_t *lens = document_object(document, json, TYPES[camera.projection]);
    camera.near = document_number(document, lens, "znear", 0);
    camera.far = document_number(document, lens, "zfar", 0);
    if (camera.projection == FIRN_PERSPECTIVE) {
        camera.fov = document_number(document, lens, "yfov", 0);
        camera.aspect = document_number(document, lens, "aspectRatio", 0);
    } else {
        camera.height = 2 * fabs(document_number(document, lens, "ymag", 0));
        camera.aspect = 2 * fabs(document_number(document, lens, "xmag", 0)) / camera.height;
    }
    return camera;
}

static void add_camera(Gltf *gltf, const json_t *json, const GltfNode *node) {
    Document *document = gltf->document;
    firn_camera camera = read_camera(document, json, node);
    Attachment attachment = {ATTACHED_CAMERA, gltf->scene->cameras.count, node->rigged,
                             .local = firn_transform_identity()};
    if (firn_scene_add_camera(gltf->scene, &camera, &document->cause) &&
        rig_attach(&gltf->rig, attachment, &document->cause))
        return;
    error_prefix(&document->cause, "its camera is left out");
    gltf_notice(gltf, GLTF_NOTICE_CAMERA, node->json, document->cause.message);
}

static GltfItem camera_of(Gltf *gltf, const GltfNode *node) {
    return node->placed ? gltf_follow(gltf, node->json, "camera", GLTF_CAMERAS) : (GltfItem){};
}

bool gltf_add_cameras(Gltf *gltf) {
    size_t camera_count = gltf_count(gltf, GLTF_CAMERAS), node_count = gltf_count(gltf, GLTF_NODES);
    const GltfNode **first_nodes;
    if (!ALLOCATE(first_nodes, camera_count, &gltf->document->cause))
        return document_blame(gltf->document, gltf->document->root, "cameras");

    for (size_t i = 0; i < node_count; i++) {
        GltfItem camera = camera_of(gltf, &gltf->nodes[i]);
        if (camera.json && !first_nodes[camera.index]) first_nodes[camera.index] = &gltf->nodes[i];
    }
    for (size_t i = 0; i < camera_count; i++)
        if (first_nodes[i]) add_camera(gltf, gltf_at(gltf, GLTF_CAMERAS, i), first_nodes[i]);
    for (size_t i = 0; i < node_count; i++) {
        GltfItem camera = camera_of(gltf, &gltf->nodes[i]);
        if (camera.json && first_nodes[camera.index] != &gltf->nodes[i]) add_camera(gltf, camera.json, &gltf->nodes[i]);
    }
    free(first_nodes);
    return !gltf->document->failed;
}
