// Bones and blend shapes, read into the rig.
#include "formats/assimp/reader.h"

// Assimp lists the vertices of each bone, and the rig the bones of each vertex.
static Influence *list_influences(const struct aiMesh *mesh, Pool *pool, size_t *each, firn_error *error) {
    uint32_t *counts;
    if (!POOL_ALLOCATE(pool, counts, mesh->mNumVertices, error)) return nullptr;
    *each = 0;
    for (size_t bone = 0; bone < mesh->mNumBones; bone++) {
        for (size_t i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            size_t count = ++counts[mesh->mBones[bone]->mWeights[i].mVertexId];
            if (count > *each) *each = count;
        }
    }
    Influence *influences;
    if (!POOL_ALLOCATE(pool, influences, *each * mesh->mNumVertices, error)) return nullptr;
    for (uint32_t bone = 0; bone < mesh->mNumBones; bone++) {
        for (size_t i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight weight = mesh->mBones[bone]->mWeights[i];
            influences[*each * weight.mVertexId + --counts[weight.mVertexId]] = (Influence){bone, weight.mWeight};
        }
    }
    return influences;
}

static bool read_influences(Import *import, const struct aiMesh *mesh, const uint32_t *selection,
                            RestPrimitive *primitive) {
    Pool scratch = {};
    size_t each = 0, count = primitive->shape.vertex_count;
    Influence *stored = list_influences(mesh, &scratch, &each, import->error), *selected = nullptr;
    bool ok = stored && POOL_ALLOCATE(&import->rig.pool, selected, each * count, import->error);
    for (size_t i = 0; ok && i < each * count; i++)
        selected[i] = stored[selection ? each * selection[i / each] + i % each : i];
    primitive->influences = selected;
    primitive->influence_count = each;
    pool_free(&scratch);
    return ok;
}

// A blend shape holds whole vertices, and a morph target what they add to `rest`.
static bool subtract(Import *import, const struct aiVector3D *shape, const struct aiVector3D *rest,
                     const uint32_t *selection, size_t count, const float **offsets) {
    if (!shape || !rest) return true;
    float *values;
    if (!POOL_ALLOCATE(&import->rig.pool, values, 3 * count, import->error)) return false;
    for (size_t i = 0; i < count; i++) {
        size_t source = selection ? selection[i] : i;
        dvec3 offset = ai_vector(shape[source]) - ai_vector(rest[source]);
        for (size_t k = 0; k < 3; k++) values[3 * i + k] = (float)offset[k];
    }
    *offsets = values;
    return true;
}

bool import_deformation(Import *import, const struct aiMesh *mesh, const uint32_t *selection,
                        RestPrimitive *primitive) {
    MorphTarget *targets;
    if (!POOL_ALLOCATE(&import->rig.pool, targets, mesh->mNumAnimMeshes, import->error)) return false;
    primitive->targets = targets;
    primitive->target_count = mesh->mNumAnimMeshes;
    size_t count = primitive->shape.vertex_count;
    for (size_t i = 0; i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        if (shape->mNumVertices == mesh->mNumVertices &&
            !(subtract(import, shape->mVertices, mesh->mVertices, selection, count, &targets[i].positions) &&
              subtract(import, shape->mNormals, mesh->mNormals, selection, count, &targets[i].normals)))
            return false;
    }
    return read_influences(import, mesh, selection, primitive);
}

bool import_skin(Import *import, const struct aiMesh *mesh, Deformer *deformer) {
    Joint *joints;
    double *weights;
    if (!POOL_ALLOCATE(&import->rig.pool, joints, mesh->mNumBones, import->error) ||
        !POOL_ALLOCATE(&import->rig.pool, weights, mesh->mNumAnimMeshes, import->error))
        return false;
    for (size_t i = 0; i < mesh->mNumBones; i++) {
        uint32_t node = import_find_node(import, mesh->mBones[i]->mName.data);
        joints[i] = node ? (Joint){node, ai_transform(&mesh->mBones[i]->mOffsetMatrix)}
                         : (Joint){deformer->node, firn_transform_identity()};
    }
    bool weighted = !path_has_extension(import->name, ".fbx"); // That importer gives 1, whatever the file says.
    for (size_t i = 0; weighted && i < mesh->mNumAnimMeshes; i++) weights[i] = (double)mesh->mAnimMeshes[i]->mWeight;
    deformer->joints = joints;
    deformer->joint_count = mesh->mNumBones;
    deformer->rest_weights = weights;
    deformer->weight_count = mesh->mNumAnimMeshes;
    return true;
}
