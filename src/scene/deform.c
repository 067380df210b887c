// Morph targets and linear blend skinning.
#include <string.h>

#include "scene/mesh.h"
#include "scene/rig.h"

enum { LEAST_PARALLEL_VERTICES = 8192 };

// A primitive's own arrays that change. Normals and tangents are NULL where it has none.
typedef struct {
    float *positions, *normals, *tangents;
} Vertices;

static void add_scaled(float *values, size_t width, const float *offsets, size_t vertex, float weight) {
    for (size_t i = 0; values && offsets && i < 3; i++) values[width * vertex + i] += weight * offsets[3 * vertex + i];
}

static void morph_vertex(const RestPrimitive *rest, const Deformer *deformer, size_t vertex, const Vertices *out) {
    for (size_t i = 0; i < rest->target_count && i < deformer->weight_count; i++) {
        float weight = (float)deformer->weights[i];
        if (weight == 0) continue;
        add_scaled(out->positions, 3, rest->targets[i].positions, vertex, weight);
        add_scaled(out->normals, 3, rest->targets[i].normals, vertex, weight);
        add_scaled(out->tangents, 4, rest->targets[i].tangents, vertex, weight);
    }
}

// Weights are stored coarsely, so they are brought to a sum of 1: far from the origin, a little less shows.
static firn_transform blend_joints(const Influence *influences, size_t count, const firn_transform *palette,
                                   size_t joint_count) {
    firn_transform blend = {};
    double total = 0;
    for (const Influence *influence = influences; influence < influences + count; influence++) {
        if (!(influence->weight > 0) || influence->joint >= joint_count) continue;
        total += (double)influence->weight;
        for (int i = 0; i < 12; i++)
            blend.rows[i / 4][i % 4] += (double)influence->weight * palette[influence->joint].rows[i / 4][i % 4];
    }
    if (total == 0) return palette[joint_count];
    for (int i = 0; i < 12; i++) blend.rows[i / 4][i % 4] /= total;
    return blend;
}

static inline void narrow(float out[static 3], dvec3 v) {
    for (int i = 0; i < 3; i++) out[i] = (float)v[i];
}

// Normals move by the cofactors, which unlike the inverse exist for a transform that flattens.
static void skin_vertex(const firn_transform *blend, size_t vertex, const Vertices *out) {
    float *position = &out->positions[3 * vertex];
    narrow(position, transform_point(blend, dvec3_widen(position)));
    if (!out->normals) return;
    float *normal = &out->normals[3 * vertex];
    double side = transform_determinant(blend) < 0 ? -1 : 1;
    dvec3 moved = {};
    for (int i = 0; i < 3; i++)
        moved +=
            dvec3_cross(transform_column(blend, (i + 1) % 3), transform_column(blend, (i + 2) % 3)) * (double)normal[i];
    narrow(normal, dvec3_normalize(moved) * side);
    if (!out->tangents) return;
    float *tangent = &out->tangents[4 * vertex];
    narrow(tangent, dvec3_normalize(transform_vector(blend, dvec3_widen(tangent))));
    tangent[3] *= (float)side;
}

static bool copy_floats(Pool *pool, const float **values, size_t count, float **copy, firn_error *error) {
    if (!*values) return true;
    if (!POOL_ALLOCATE(pool, *copy, count, error)) return false;
    *values = memcpy(*copy, *values, count * sizeof **copy);
    return true;
}

static bool deform_primitive(const RestPrimitive *rest, const Deformer *deformer, const firn_transform *palette,
                             Pool *pool, firn_primitive *result, firn_error *error) {
    *result = rest->shape;
    size_t count = result->vertex_count, each = rest->influence_count;
    if (result->triangle_count == 0) return true;
    Vertices out = {};
    if (!copy_floats(pool, &result->positions, 3 * count, &out.positions, error) ||
        !copy_floats(pool, &result->normals, 3 * count, &out.normals, error) ||
        !copy_floats(pool, &result->tangents, 4 * count, &out.tangents, error))
        return false;
#pragma omp parallel for if (count >= LEAST_PARALLEL_VERTICES)
    for (size_t vertex = 0; vertex < count; vertex++) {
        morph_vertex(rest, deformer, vertex, &out);
        if (deformer->joint_count == 0) continue;
        const Influence *influences = each > 0 ? &rest->influences[each * vertex] : nullptr;
        firn_transform blend = blend_joints(influences, each, palette, deformer->joint_count);
        skin_vertex(&blend, vertex, &out);
    }
    return true;
}

// What each joint does to a vertex, and after them what the deformer's own node does.
static void fill_palette(const Deformer *deformer, const Rig *rig, firn_transform *palette) {
    for (size_t i = 0; i < deformer->joint_count; i++) {
        const Joint *joint = &deformer->joints[i];
        palette[i] = transform_compose(&rig->nodes.at[joint->node].world, &joint->inverse_bind);
    }
    palette[deformer->joint_count] = rig->nodes.at[deformer->node].world;
    for (size_t i = 0; deformer->mirrored && i <= deformer->joint_count; i++)
        palette[i] = transform_compose(&MIRROR, &palette[i]);
}

bool deformer_apply(const Deformer *deformer, const Rig *rig, firn_scene *scene, firn_error *error) {
    Pool pool = {};
    firn_transform *palette;
    firn_primitive *primitives = nullptr;
    bool ok = POOL_ALLOCATE(&pool, palette, deformer->joint_count + 1, error) &&
              POOL_ALLOCATE(&pool, primitives, deformer->primitive_count, error);
    if (ok) fill_palette(deformer, rig, palette);
    for (size_t i = 0; ok && i < deformer->primitive_count; i++)
        ok = deform_primitive(&deformer->primitives[i], deformer, palette, &pool, &primitives[i], error);
    ok = ok && mesh_replace(scene, deformer->mesh, primitives, deformer->primitive_count, error);
    pool_free(&pool);
    return ok;
}
