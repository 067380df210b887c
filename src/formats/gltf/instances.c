// Places each node's mesh: once, or as often as EXT_mesh_gpu_instancing lists.
#include "formats/gltf/accessors.h"

enum { TRANSLATION, ROTATION, SCALE, PART_COUNT };

static const struct {
    const char *name;
    size_t width;
    float absent[4];
} PARTS[PART_COUNT] = {{"TRANSLATION", 3, {0, 0, 0}}, {"ROTATION", 4, {0, 0, 0, 1}}, {"SCALE", 3, {1, 1, 1}}};

static firn_transform listed_transform(const Accessor parts[static PART_COUNT], size_t index) {
    double values[PART_COUNT][4];
    for (int part = 0; part < PART_COUNT; part++) {
        float stored[4] = {};
        if (parts[part].data) accessor_element(&parts[part], index, stored);
        for (int i = 0; i < 4; i++) values[part][i] = (double)(parts[part].data ? stored[i] : PARTS[part].absent[i]);
    }
    return transform_from_parts(values[TRANSLATION], values[ROTATION], values[SCALE]);
}

// With no accessors there is one instance, at the node itself.
static bool open_parts(Gltf *gltf, const GltfNode *node, Pool *scratch, Accessor parts[static PART_COUNT],
                       size_t *count) {
    const json_t *extension = gltf_extension(gltf, node->json, "EXT_mesh_gpu_instancing");
    const json_t *attributes = document_object(gltf->document, extension, "attributes");
    const Accessor *earlier = nullptr;
    for (int i = 0; i < PART_COUNT; i++) {
        if (!accessor_open(gltf, attributes, PARTS[i].name, PARTS[i].width, PARTS[i].width, scratch, &parts[i]))
            return false;
        if (!parts[i].data) continue;
        if (earlier && parts[i].count != earlier->count)
            return document_fail(gltf->document, attributes, PARTS[i].name,
                                 "has %zu elements, and another attribute has %zu", parts[i].count, earlier->count);
        earlier = &parts[i];
    }
    *count = earlier ? earlier->count : 1;
    return true;
}

static bool add_instances(Gltf *gltf, const GltfNode *node, firn_mesh_id mesh, Pool *scratch) {
    Accessor parts[PART_COUNT];
    size_t count = 0;
    if (!open_parts(gltf, node, scratch, parts, &count)) return false;
    firn_error *cause = &gltf->document->cause;
    bool ok = scene_reserve_instances(gltf->scene, count, cause);
    for (size_t i = 0; ok && i < count; i++) {
        firn_transform local = listed_transform(parts, i), world = transform_compose(&node->world, &local);
        Attachment attachment = {ATTACHED_INSTANCE, gltf->scene->instances.count, node->rigged, .local = local};
        ok = firn_scene_add_instance(gltf->scene, mesh, &world, cause) && rig_attach(&gltf->rig, attachment, cause);
    }
    return ok || document_blame(gltf->document, node->json, nullptr);
}

bool gltf_add_instances(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(gltf, GLTF_NODES) && !gltf->document->failed; i++) {
        const GltfNode *node = &gltf->nodes[i];
        if (!node->mesh) continue;
        firn_mesh_id mesh = node->mesh->id;
        if (node->mesh->deformed && !gltf_deform_mesh(gltf, node, &mesh)) return false;
        Pool scratch = {};
        if (mesh.id) add_instances(gltf, node, mesh, &scratch);
        pool_free(&scratch);
    }
    return !gltf->document->failed;
}
