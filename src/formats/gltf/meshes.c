// Meshes. A rigid one goes straight into the scene; one that a skin or morph targets deform goes into the rig.
#include "formats/gltf/primitive.h"

static bool add_rigid_mesh(Gltf *gltf, GltfMesh *mesh, Pool *scratch) {
    Document *document = gltf->document;
    firn_primitive *shapes;
    if (!POOL_ALLOCATE(scratch, shapes, mesh->primitive_count, &document->cause))
        return document_blame(document, mesh->json, nullptr);
    for (size_t i = 0; i < mesh->primitive_count; i++) shapes[i] = mesh->primitives[i].shape;
    mesh->id = firn_scene_add_mesh(gltf->scene, shapes, mesh->primitive_count, &document->cause);
    return mesh->id.id != 0 || document_blame(document, mesh->json, nullptr);
}

static bool read_mesh(Gltf *gltf, GltfMesh *mesh, Pool *scratch) {
    Document *document = gltf->document;
    const json_t *list = document_member(mesh->json, "primitives");
    mesh->primitive_count = json_array_size(list);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        size_t targets = json_array_size(document_objects(document, json_array_get(list, i), "targets"));
        if (targets > mesh->target_count) mesh->target_count = targets;
    }
    mesh->deformed = mesh->deformed || mesh->target_count > 0;

    Pool *kept = mesh->deformed ? &gltf->rig.pool : scratch;
    if (!POOL_ALLOCATE(kept, mesh->primitives, mesh->primitive_count, &document->cause))
        return document_blame(document, mesh->json, nullptr);
    for (size_t i = 0; i < mesh->primitive_count; i++)
        if (!part_read(&(Part){gltf, mesh, scratch, kept, &mesh->primitives[i], .json = json_array_get(list, i)}))
            return false;
    return mesh->deformed || add_rigid_mesh(gltf, mesh, scratch);
}

bool gltf_add_meshes(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(gltf, GLTF_MESHES) && !gltf->document->failed; i++) {
        if (!gltf->meshes[i].used) continue;
        Pool scratch = {};
        read_mesh(gltf, &gltf->meshes[i], &scratch);
        pool_free(&scratch);
    }
    return !gltf->document->failed;
}
