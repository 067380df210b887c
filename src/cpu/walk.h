// The steps of a ray's walk through cpu/tree.h. The common ones have no branch that depends on the ray, so that a core
// can overlap those of many rays.
#pragma once

#include "cpu/rows.h"
#include "kernel/shapes.h"

typedef struct {
    Ray ray;
    Hit hit;     // The answer.
    uint shadow; // The answer for a shadow ray.
} Query;

// Beside the tree's kinds: the walker has yet to choose, or the ray has its answer.
enum : Link { LINK_UNCHOSEN = LINK_NOTHING + 1, LINK_ANSWERED };

#ifndef WIN
#define WIN 16
#endif
enum {
    WINDOW = WIN, // The nearest of this many waiting children goes next.
    MOST_WAITING = 80,
    BOX_ULPS = 16, // Box tests are this much wider, so that they never lose a ray that the triangle test would take.
};
typedef int32_t Window __attribute__((ext_vector_type(WINDOW)));

// A ray in the space of one tree, with the children that it has met and not yet visited. Distances are never negative,
// so their bits are compared as integers.
typedef struct {
    alignas(LINE_BYTES) vec3 origin;
    vec3 inverse;
    uvec4 near_planes; // For each axis, their offset in a node.
    int32_t t_min, t_max;
    uint waiting, instance;
    // For triangles, with the axes turned so that the ray runs most along the last.
    uvec4 axes;
    vec3 turned_origin;
    vec3 shear;
    Query *query;
    // Both start with a window of children that are infinitely far.
    alignas(LINE_BYTES) int32_t distances[WINDOW + MOST_WAITING];
    Link links[WINDOW + MOST_WAITING];
} Walker;

STEP const void *link_target(const Line *lines, Link link) { return &lines[link >> LINK_BITS]; }
STEP int32_t distance_bits(float t) { return max((int32_t)floatBitsToUint(t), 0); }

STEP void walker_prepare(Walker *walker) {
    for (int i = 0; i < WINDOW; i++) walker->distances[i] = INT32_MAX;
}

STEP void query_begin(Query *query) {
    query->hit = hit_none(query->ray.t_max);
    query->shadow = SHADOW_OPEN;
}

STEP vec3 turned(vec3 v, uvec4 axes) {
#ifdef __AVX2__
    return ((vec4)_mm_permutevar_ps((__m128)v.xyzz, (__m128i)axes)).xyz;
#else
    return vec3(v[axes.x], v[axes.y], v[axes.z]);
#endif
}

STEP void walker_aim(Walker *walker, Query *query, vec3 origin, vec3 direction, uint instance) {
    static const uvec4 TURNS[] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
    vec4 d = direction.xyzz, size = abs(d), most = max(size, max(size.yzxx, size.zxyy));
    vec4 inverse = 1.0f / __builtin_elementwise_copysign(max(size, 1e-15f * most), d);
    uvec4 axes = TURNS[(size.y == most.y) | (size.z == most.z) << 1];
    vec3 along = turned(inverse.xyz, axes).zzz, slopes = turned(direction, axes) * along;
    walker->origin = origin;
    walker->inverse = inverse.xyz;
    walker->near_planes = ((uvec4){0, 2, 4} + (floatBitsToUint(d) >> 31)) * (uint)sizeof(RowFloats);
    walker->t_min = distance_bits(query->ray.t_min);
    walker->t_max = distance_bits(min(query->hit.t, FAR));
    walker->waiting = 0;
    walker->instance = instance;
    walker->axes = axes;
    walker->turned_origin = turned(origin, axes);
    walker->shear = vec3(slopes.xy, along.z);
    walker->query = query;
}

STEP Link walker_enter(Walker *inner, Query *query, const TreeInstance *entry) {
    Ray local = ray_into(entry->to_object, query->ray);
    walker_aim(inner, query, local.origin, local.direction, entry->instance);
    return entry->root;
}

STEP bool walker_is_full(const Walker *walker) { return walker->waiting > MOST_WAITING - NODE_CHILDREN; }

STEP void meet_children(Walker *walker, const TreeNode *node, bool for_shadow) {
    RowInts enters = walker->t_min, leaves = walker->t_max;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        size_t near = ((const uint *)&walker->near_planes)[axis], far = near ^ sizeof(RowFloats);
        float origin = ((const float *)&walker->origin)[axis], inverse = ((const float *)&walker->inverse)[axis];
        enters = __builtin_elementwise_max(enters,
                                           (RowInts)((LOAD(RowFloats, (const char *)node + near) - origin) * inverse));
        leaves = __builtin_elementwise_min(leaves,
                                           (RowInts)((LOAD(RowFloats, (const char *)node + far) - origin) * inverse));
    }
    enters -= BOX_ULPS;
    uint met = BITS(enters <= leaves), waiting = walker->waiting;
    if (!for_shadow) store_chosen(&walker->distances[WINDOW + waiting], enters, met);
    store_chosen(&walker->links[WINDOW + waiting], LOAD(RowInts, node->links), met);
    walker->waiting = waiting + (uint)bitCount(met);
}

// Takes the nearest child in the window, or drops the window if all of it lies behind the hit. Any order suits a
// shadow ray.
STEP Link choose_child(Walker *walker, bool for_shadow) {
    size_t waiting = walker->waiting, last = WINDOW + waiting - 1;
    if (for_shadow) {
        walker->waiting = (uint)waiting - 1;
        Link link = walker->links[last];
        return __builtin_unpredictable(waiting > 0) ? link : LINK_NOTHING;
    }
#if WIN == 16
    const Window AGES = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
#else
    const Window AGES = {7, 6, 5, 4, 3, 2, 1, 0};
#endif
    int32_t least = __builtin_reduce_min((LOAD(Window, &walker->distances[waiting]) & -WINDOW) | AGES);
    size_t nearest = last - (uint)least % WINDOW;
    Link link = walker->links[nearest];
    walker->links[nearest] = walker->links[last];
    walker->distances[nearest] = walker->distances[last];
    bool in_reach = (least & -WINDOW) <= walker->t_max;
    walker->waiting = (uint)waiting - (__builtin_unpredictable(in_reach) ? 1 : WINDOW);
    return __builtin_unpredictable(in_reach) ? link : LINK_NOTHING + (waiting > WINDOW);
}

// A leaf's triangles that a ray meets.
typedef struct {
    LeafFloats t, second, third, area; // With the weights of two corners.
    const uint32_t *tags;
    uint lanes, slot;
} Crossings;

// The watertight test, as kernel/triangle.h describes it.
STEP void meet_triangles(const Walker *walker, const Line *lines, Link link, Crossings *found) {
    size_t count = link & LINK_KIND;
    const uint32_t *tags = link_target(lines, link);
    LeafFloats at[3][3], x[3], y[3];
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t *rows = tags + count + 3 * count * ((const uint *)&walker->axes)[axis];
#pragma unroll
        for (size_t i = 0; i < 3; i++)
            at[i][axis] = LOAD(LeafFloats, rows + i * count) - ((const float *)&walker->turned_origin)[axis];
    }
    const float *shear = (const float *)&walker->shear;
#pragma unroll
    for (int i = 0; i < 3; i++) {
        x[i] = at[i][0] - shear[0] * at[i][2];
        y[i] = at[i][1] - shear[1] * at[i][2];
    }
    LeafFloats u = x[2] * y[1] - y[2] * x[1], v = x[0] * y[2] - y[0] * x[2], w = x[1] * y[0] - y[1] * x[0];
    LeafFloats area = u + v + w, scale = 1.0f / area;
    u *= scale;
    v *= scale;
    w *= scale;
    LeafFloats t = (u * at[0][2] + v * at[1][2] + w * at[2][2]) * shear[2], least = u < v ? u : v;
    least = least < w ? least : w;
    found->lanes =
        BITS((least >= 0) & (t > uintBitsToFloat((uint)walker->t_min)) & (t <= uintBitsToFloat((uint)walker->t_max))) &
        ((1u << count) - 1);
    found->t = t;
    found->second = v;
    found->third = w;
    found->area = area;
    found->tags = tags;
}

[[gnu::noinline]] static bool candidate_counts(const Walker *walker, const Crossings *found, uint lane) {
    const Ray *ray = &walker->query->ray;
    uint tag = found->tags[lane] - TAG_MARK;
    bool from_behind = (found->area[lane] < 0) != (walker->shear.z < 0);
    return triangle_counts(tag, ray->culls && from_behind, walker->instance, tag >> TAG_BITS,
                           vec2(found->second[lane], found->third[lane]), ray->seed);
}

// Takes one of the candidates, and tells whether that answers the query. A tie goes to the lower index.
STEP bool take_candidate(Walker *walker, Crossings *found, bool for_shadow) {
    uint lane = (uint)__builtin_ctz(found->lanes), tag = found->tags[lane], triangle = (tag - TAG_MARK) >> TAG_BITS;
    found->lanes &= found->lanes - 1;
    Query *query = walker->query;
    Hit *hit = &query->hit;
    float t = ((const float *)&found->t)[lane];
    if (!for_shadow && t >= hit->t &&
        (t > hit->t || (triangle == hit->primitive ? walker->instance > hit->instance : triangle > hit->primitive)))
        return false;
    if (has(tag, MATERIAL_CUTOUT | query->ray.culls * MATERIAL_CULLED) && !candidate_counts(walker, found, lane))
        return false;
    if (for_shadow) {
        if (query->shadow != SHADOW_BLOCKED) query->shadow = has(tag, MATERIAL_CLEAR) ? SHADOW_GLAZED : SHADOW_BLOCKED;
        return query->shadow == SHADOW_BLOCKED;
    }
    *hit = hit_make(walker->instance, triangle,
                    vec3(((const float *)&found->second)[lane], ((const float *)&found->third)[lane], 0), t);
    walker->t_max = (int32_t)floatBitsToUint(t);
    return false;
}

[[gnu::noinline]] static void meet_shape(Query *query, const TreeInstance *entry, bool for_shadow) {
    Ray local = ray_into(entry->to_object, query->ray);
    local.t_max = query->hit.t;
    Hit hit = shape_hit(entry->instance, local);
    if (hit.instance == NONE) return;
    if (for_shadow) query->shadow = shape_shadow(hit);
    if (!for_shadow) query->hit = hit;
}

// Takes in what was found outside the walker's own steps.
STEP Link walker_resume(Walker *walker) {
    walker->t_max = distance_bits(min(walker->query->hit.t, FAR));
    return walker->query->shadow == SHADOW_BLOCKED ? LINK_ANSWERED : LINK_UNCHOSEN;
}
