// A rig as a reader builds it.
#include "scene/rig.h"

bool rig_add_node(Rig *rig, uint32_t parent, const firn_transform *rest, const NodeParts *parts, firn_error *error) {
    RigNode node = {.parent = parent, .rest = *rest, .parts = *parts};
    node.world = parent == NO_NODE ? *rest : transform_compose(&rig->nodes.at[parent].world, rest);
    return list_push(&rig->nodes, error, node);
}

firn_mesh_id rig_add_deformer(Rig *rig, firn_scene *scene, Deformer deformer, firn_error *error) {
    for (size_t i = 0; i < deformer.primitive_count; i++)
        if (!scene_resolve_material(scene, &deformer.primitives[i].shape.material, error)) return (firn_mesh_id){};
    bool skinned = deformer.joint_count > 0;
    deformer.mirrored = skinned && transform_determinant(&rig->nodes.at[deformer.node].world) < 0;
    deformer.mesh = firn_scene_add_mesh(scene, nullptr, 0, error);
    bool ok = deformer.mesh.id && POOL_ALLOCATE(&rig->pool, deformer.weights, deformer.weight_count, error) &&
              list_push(&rig->deformers, error, deformer) &&
              (!skinned || firn_scene_add_instance(scene, deformer.mesh, deformer.mirrored ? &MIRROR : nullptr, error));
    return ok ? deformer.mesh : (firn_mesh_id){};
}

bool rig_attach(Rig *rig, Attachment attachment, firn_error *error) {
    attachment.placement = firn_transform_identity();
    return rig->animations.count == 0 || list_push(&rig->attachments, error, attachment);
}

static void drop_still_attachments(Rig *rig) {
    RigNode *nodes = rig->nodes.at;
    for (size_t i = 0; i < rig->animations.count; i++) {
        const Animation *animation = &rig->animations.at[i];
        for (const Track *track = animation->tracks; track < animation->tracks + animation->track_count; track++)
            nodes[track->node].moved |= track->target != TRACK_WEIGHTS;
    }
    for (size_t i = 0; i < rig->nodes.count; i++)
        nodes[i].moved |= nodes[i].parent != NO_NODE && nodes[nodes[i].parent].moved;

    size_t kept = 0;
    for (size_t i = 0; i < rig->attachments.count; i++)
        if (nodes[rig->attachments.at[i].node].moved) rig->attachments.at[kept++] = rig->attachments.at[i];
    rig->attachments.count = kept;
}

bool scene_take_rig(firn_scene *scene, Rig *rig, firn_error *error) {
    rig->own_seconds = (double)NAN;
    drop_still_attachments(rig);
    if (!rig_pose(rig, scene, nullptr, (double)NAN, error)) return false;
    if (rig->animations.count == 0) return true;
    if (!list_push(&scene->rigs, error, *rig)) return false;
    *rig = (Rig){};
    return true;
}

void rig_free(Rig *rig) {
    pool_free(&rig->pool);
    free(rig->nodes.at);
    free(rig->animations.at);
    free(rig->deformers.at);
    free(rig->attachments.at);
    *rig = (Rig){};
}
