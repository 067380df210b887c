// Skins and morph targets, read into the rig.
#include "formats/gltf/primitive.h"

enum { SET_SIZE = 4, MOST_SETS = 8 }; // Joints in one JOINTS_n, and the most of those.

static bool read_targets(const Part *part) {
    const json_t *list = document_member(part->json, "targets");
    size_t count = json_array_size(list);
    MorphTarget *targets = part_allocate(part, part->kept, count, sizeof *targets);
    if (!targets) return false;
    part->result->targets = targets;
    part->result->target_count = count;
    for (size_t i = 0; i < count; i++) {
        const json_t *target = json_array_get(list, i);
        if (!part_read_attribute(part, target, "POSITION", 3, 3, &targets[i].positions)) return false;
        if (part->mode < MODE_TRIANGLES) continue; // Their normals are not the file's.
        if (!part_read_attribute(part, target, "NORMAL", 3, 3, &targets[i].normals) ||
            !part_read_attribute(part, target, "TANGENT", 3, 3, &targets[i].tangents))
            return false;
    }
    return true;
}

static bool read_set(const Part *part, const char *kind, size_t set, const float **values) {
    char name[32];
    snprintf(name, sizeof name, "%s_%zu", kind, set);
    Part passing = *part;
    passing.kept = part->scratch;
    return part_read_attribute(&passing, part->attributes, name, SET_SIZE, SET_SIZE, values);
}

static bool read_influences(const Part *part) {
    const float *joints[MOST_SETS] = {}, *weights[MOST_SETS] = {};
    size_t sets = 0;
    for (; sets < MOST_SETS; sets++) {
        if (!read_set(part, "JOINTS", sets, &joints[sets]) || !read_set(part, "WEIGHTS", sets, &weights[sets]))
            return false;
        if (!joints[sets] || !weights[sets]) break;
    }
    size_t count = part->result->shape.vertex_count, each = SET_SIZE * sets;
    Influence *influences = part_allocate(part, part->kept, count * each, sizeof *influences);
    for (size_t i = 0; influences && i < count * each; i++) {
        size_t set = i % each / SET_SIZE, stored = i / each * SET_SIZE + i % SET_SIZE;
        float joint = joints[set][stored];
        if (joint >= 0 && joint <= UINT16_MAX) influences[i] = (Influence){(uint32_t)joint, weights[set][stored]};
    }
    part->result->influences = influences;
    part->result->influence_count = each;
    return influences != nullptr;
}

bool part_read_deformation(const Part *part) { return read_targets(part) && read_influences(part); }

static bool read_joints(Gltf *gltf, const json_t *json, Pool *scratch, GltfSkin *skin) {
    Document *document = gltf->document;
    const json_t *list = document_array(document, json, "joints");
    Accessor matrices;
    if (!accessor_open(gltf, json, "inverseBindMatrices", 16, 16, scratch, &matrices)) return false;
    skin->count = json_array_size(list);
    if (matrices.data && matrices.count < skin->count)
        return document_fail(document, json, "inverseBindMatrices", "has %zu elements for %zu joints", matrices.count,
                             skin->count);
    if (!POOL_ALLOCATE(&gltf->rig.pool, skin->joints, skin->count, &document->cause))
        return document_blame(document, json, nullptr);
    for (size_t i = 0; i < skin->count; i++) {
        GltfItem node = gltf_follow_element(gltf, list, i, GLTF_NODES);
        if (!node.json) return false;
        Joint *joint = &skin->joints[i];
        *joint = (Joint){gltf->nodes[node.index].rigged, firn_transform_identity()};
        if (!matrices.data) continue;
        float columns[16];
        accessor_element(&matrices, i, columns);
        for (int k = 0; k < 12; k++) joint->inverse_bind.rows[k % 3][k / 3] = (double)columns[4 * (k / 3) + k % 3];
    }
    return true;
}

static bool follow_skin(Gltf *gltf, const GltfNode *node, Deformer *deformer) {
    GltfItem item = gltf_follow(gltf, node->json, "skin", GLTF_SKINS);
    if (!item.json) return !gltf->document->failed;
    GltfSkin *skin = &gltf->skins[item.index];
    Pool scratch = {};
    bool ok = skin->joints || read_joints(gltf, item.json, &scratch, skin);
    pool_free(&scratch);
    deformer->joints = skin->joints;
    deformer->joint_count = skin->count;
    return ok;
}

static bool read_weights(Gltf *gltf, const GltfNode *node, Deformer *deformer) {
    const json_t *list = document_array(gltf->document, node->json, "weights");
    if (!list) list = document_array(gltf->document, node->mesh->json, "weights");
    double *weights;
    if (!POOL_ALLOCATE(&gltf->rig.pool, weights, deformer->weight_count, &gltf->document->cause))
        return document_blame(gltf->document, node->json, nullptr);
    for (size_t i = 0; i < deformer->weight_count; i++) weights[i] = json_real_value(json_array_get(list, i));
    deformer->rest_weights = weights;
    return true;
}

bool gltf_deform_mesh(Gltf *gltf, const GltfNode *node, firn_mesh_id *unplaced) {
    GltfMesh *mesh = node->mesh;
    Deformer deformer = {node->rigged, mesh->primitives, mesh->primitive_count, .weight_count = mesh->target_count};
    if (!follow_skin(gltf, node, &deformer)) return false;
    bool shared = deformer.joint_count == 0 && !node->morphing && !document_member(node->json, "weights");
    *unplaced = mesh->id;
    if (shared && mesh->id.id) return true;

    if (!read_weights(gltf, node, &deformer)) return false;
    firn_mesh_id id = rig_add_deformer(&gltf->rig, gltf->scene, deformer, &gltf->document->cause);
    if (shared) mesh->id = id;
    *unplaced = deformer.joint_count > 0 ? (firn_mesh_id){} : id;
    return id.id != 0 || document_blame(gltf->document, node->json, nullptr);
}
