// A ray on its way through the nodes of cpu/tree.h. No step has a branch that depends on the ray, so a core can overlap
// the steps of many rays.
#pragma once

#include "cpu/query.h"
#include "cpu/rows.h"
#include "kernel/shapes.h"

// Beside the tree's kinds: the walker has yet to choose, or the ray has its answer.
enum : Link { LINK_UNCHOSEN = LINK_NOTHING + 1, LINK_ANSWERED };

enum {
    WINDOW = ROW_LANES, // Of the children that wait, the nearest among the last so many goes next.
    MOST_WAITING = 80,
};

// Boxes are entered this much early, so that they never lose a ray that the triangle test would take.
static const float BOX_EARLINESS = 1 - 0x1p-18f;

// A ray in the space of one tree, with the children that it has met and not yet visited. The distances that matter are
// never negative, so their bits are compared as integers.
typedef struct {
    alignas(LINE_BYTES) float origin[4];
    float near_scale[4], far_scale[4];     // -1 / direction: with the origin first, a subtraction can load its plane.
    uint8_t near_planes[4], far_planes[4]; // For each axis, their offset in a node, in words.
    int32_t t_min, t_max;
    // For triangles, the axes are turned so that the ray runs most along the third.
    float turned_origin[4];
    float shear[4]; // The slopes of the first two axes, and far_scale along the third.
    uint8_t axes[4];
    uint waiting, instance;
    int32_t culled; // MATERIAL_CULLED if the ray culls, else 0.
    Query *query;
    // Both start with a window of children that are infinitely far.
    alignas(LINE_BYTES) int32_t distances[WINDOW + MOST_WAITING];
    Link links[WINDOW + MOST_WAITING];
} Walker;

STEP int32_t distance_bits(float t) { return max((int32_t)floatBitsToUint(t), 0); }
STEP float distance_from(int32_t bits) { return uintBitsToFloat((uint)bits); }

// Once, before any ray.
STEP void walker_prepare(Walker *walker) {
    for (int i = 0; i < WINDOW; i++) walker->distances[i] = INT32_MAX;
}

STEP void walker_aim(Walker *walker, Query *query, vec3 origin, vec3 direction, uint instance) {
    typedef uint8_t Bytes __attribute__((ext_vector_type(4)));
    static const uvec4 TURNS[] = {{1, 2, 0, 0}, {2, 0, 1, 1}, {0, 1, 2, 2}, {0, 1, 2, 2}};
    vec4 o = origin.xyzz, d = direction.xyzz, size = abs(d), most = max(size, max(size.yzxx, size.zxyy));
    vec4 scale = -1.0f / __builtin_elementwise_copysign(max(size, vec4(1e-37f)), d);
    uvec4 axes = TURNS[(size.y == most.y) | (size.z == most.z) << 1];
    vec4 along = permuted(scale, axes).zzzz, slopes = permuted(-d, axes) * along;
    Bytes near = __builtin_convertvector(((uvec4){0, 2, 4} + (floatBitsToUint(d) >> 31)) * (uint)ROW_LANES, Bytes);
    *(vec4 *)walker->origin = o;
    *(vec4 *)walker->near_scale = scale * BOX_EARLINESS;
    *(vec4 *)walker->far_scale = scale;
    *(Bytes *)walker->near_planes = near;
    *(Bytes *)walker->far_planes = near ^ (uint8_t)ROW_LANES;
    *(Bytes *)walker->axes = __builtin_convertvector(axes, Bytes);
    *(vec4 *)walker->turned_origin = permuted(o, axes);
    *(vec4 *)walker->shear = vec4(slopes.xy, along.zw);
    walker->t_min = distance_bits(query->ray.t_min);
    walker->t_max = distance_bits(min(query->hit.t, FAR));
    walker->waiting = 0;
    walker->instance = instance;
    walker->culled = (int32_t)(query->ray.culls * MATERIAL_CULLED);
    walker->query = query;
}

STEP void query_begin(Query *query) {
    query->hit = hit_none(query->ray.t_max);
    query->shadow = SHADOW_OPEN;
}

STEP void walker_start(Walker *walker, Query *query) {
    query_begin(query);
    walker_aim(walker, query, query->ray.origin, query->ray.direction, 0);
}

// Returns the root of the instance's tree.
STEP Link walker_enter(Walker *inner, Query *query, const TreeInstance *entry) {
    Ray local = ray_into(entry->to_object, query->ray);
    walker_aim(inner, query, local.origin, local.direction, entry->instance);
    return entry->root;
}

// Takes in what another walker, or a shape, has done to the query.
STEP Link walker_resume(Walker *walker) {
    walker->t_max = distance_bits(min(walker->query->hit.t, FAR));
    return walker->query->shadow == SHADOW_BLOCKED ? LINK_ANSWERED : LINK_UNCHOSEN;
}

STEP bool walker_is_full(const Walker *walker) { return walker->waiting > MOST_WAITING - ROW_LANES; }

// The walker is not full.
STEP void meet_children(Walker *walker, const TreeNode *node, bool for_shadow) {
    IntRow enters = walker->t_min, leaves = walker->t_max;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        FloatRow near = walker->origin[axis] - float_row_at((const float *)node + walker->near_planes[axis]);
        FloatRow far = walker->origin[axis] - float_row_at((const float *)node + walker->far_planes[axis]);
        enters = __builtin_elementwise_max(enters, (IntRow)(near * walker->near_scale[axis]));
        leaves = __builtin_elementwise_min(leaves, (IntRow)(far * walker->far_scale[axis]));
    }
    uint met = row_bits(enters <= leaves), waiting = walker->waiting;
    if (!for_shadow) store_chosen(&walker->distances[WINDOW + waiting], enters, met);
    store_chosen((int32_t *)&walker->links[WINDOW + waiting], int_row_at(node->links), met);
    walker->waiting = waiting + (uint)bitCount(met);
}

// The distance of the nearest child in the window, with its age in place of the last bits.
STEP int32_t nearest_waiting(const Walker *walker) {
    const IntRow AGES = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    return __builtin_reduce_min((int_row_at(&walker->distances[walker->waiting]) & -WINDOW) | AGES);
}

// `least` is from nearest_waiting. Takes that child, which needs no sorting and often beats the order of a stack, or
// drops the window if all of it lies behind the hit. Any order suits a shadow ray. LINK_NOTHING ends the walk.
STEP Link choose_child(Walker *walker, int32_t least, bool for_shadow) {
    size_t waiting = walker->waiting, last = WINDOW + waiting - 1;
    if (for_shadow) {
        walker->waiting = (uint)waiting - 1;
        Link link = walker->links[last];
        return __builtin_unpredictable(waiting > 0) ? link : LINK_NOTHING;
    }
    size_t nearest = last - (uint)least % WINDOW;
    Link link = walker->links[nearest];
    walker->links[nearest] = walker->links[last];
    walker->distances[nearest] = walker->distances[last];
    bool in_reach = (least & -WINDOW) <= walker->t_max;
    walker->waiting = (uint)waiting - (__builtin_unpredictable(in_reach) ? 1 : WINDOW);
    return __builtin_unpredictable(in_reach) ? link : LINK_NOTHING + (waiting > WINDOW);
}
