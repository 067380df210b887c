// What a walker finds at the ends of cpu/tree.h: triangles, spheres and volumes.
#pragma once

#include "cpu/walker.h"

// Those of a leaf's triangles that a ray meets.
typedef struct {
    alignas(LINE_BYTES) float t[ROW_LANES];
    float second[ROW_LANES], third[ROW_LANES]; // The weights of these corners.
    const uint32_t *tags;
    uint lanes; // A bit for each that has yet to be taken.
} Crossings;

// The watertight test, as kernel/triangle.h describes it.
STEP void meet_triangles(const Walker *walker, const uint32_t *leaf, size_t count, Crossings *found) {
    FloatRow at[3][3], x[3], y[3];
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t *rows = leaf + count + 3 * count * walker->axes[axis];
#pragma unroll
        for (size_t i = 0; i < 3; i++) at[i][axis] = walker->turned_origin[axis] - float_row_at(rows + i * count);
    }
#pragma unroll
    for (int i = 0; i < 3; i++) {
        x[i] = at[i][0] - walker->shear[0] * at[i][2];
        y[i] = at[i][1] - walker->shear[1] * at[i][2];
    }
    FloatRow u = x[2] * y[1] - y[2] * x[1], v = x[0] * y[2] - y[0] * x[2], w = x[1] * y[0] - y[1] * x[0];
    FloatRow area = u + v + w, scale = 1.0f / area;
    u *= scale;
    v *= scale;
    w *= scale;
    FloatRow t = (u * at[0][2] + v * at[1][2] + w * at[2][2]) * walker->shear[2], least = u < v ? u : v;
    least = least < w ? least : w;
    IntRow met = (least >= 0) & (t > distance_from(walker->t_min)) & (t <= distance_from(walker->t_max));
    IntRow from_behind = ((IntRow)area ^ (int32_t)floatBitsToUint(walker->shear[2])) >= 0;
    met &= (int_row_at(leaf) & from_behind & walker->culled) == 0;
    found->lanes = row_bits(met) & ((1u << count) - 1);
    *(FloatRow *)found->t = t;
    *(FloatRow *)found->second = v;
    *(FloatRow *)found->third = w;
    found->tags = leaf;
}

[[gnu::noinline]] static bool candidate_counts(const Walker *walker, const Crossings *found, uint lane) {
    uint tag = found->tags[lane];
    return triangle_counts(tag, false, walker->instance, tag_triangle(tag),
                           vec2(found->second[lane], found->third[lane]), walker->query->ray.seed);
}

// Most of an alpha test's time is the wait for its texels.
STEP void fetch_coverage(const Crossings *found) {
    uint lane = (uint)__builtin_ctz(found->lanes);
    if (!has(found->tags[lane], MATERIAL_CUTOUT)) return;
    uvec4 corners = world.triangles.at[tag_triangle(found->tags[lane])];
    Material material = world.materials.at[world.geometries.at[corners.w].material];
    if (!material_has_texture(material, SLOT_BASE_COLOR)) return;
    Texture image = material_texture(material, SLOT_BASE_COLOR);
    Paint paint = triangle_paint(corners, vec2(found->second[lane], found->third[lane]));
    uvec4 texels = texture_footprint(image, paint.uvs).texels;
    __builtin_prefetch(&image.texels.at[texels.x]);
    __builtin_prefetch(&image.texels.at[texels.z]);
}

STEP bool is_behind(const Hit *hit, float t, uint instance, uint triangle) {
    return t >= hit->t && (t > hit->t || loses_tie(*hit, instance, triangle));
}

// Takes one of the candidates, and tells whether that answers the query.
STEP bool take_candidate(Walker *walker, Crossings *found, bool for_shadow) {
    uint lane = (uint)__builtin_ctz(found->lanes), tag = found->tags[lane];
    found->lanes &= found->lanes - 1;
    Query *query = walker->query;
    float t = found->t[lane];
    if (!for_shadow && is_behind(&query->hit, t, walker->instance, tag_triangle(tag))) return false;
    if (has(tag, MATERIAL_CUTOUT) && !candidate_counts(walker, found, lane)) return false;
    if (for_shadow) {
        query->shadow = has(tag, MATERIAL_CLEAR) ? SHADOW_GLAZED : SHADOW_BLOCKED;
        return query->shadow == SHADOW_BLOCKED;
    }
    query->hit = hit_make(walker->instance, tag_triangle(tag), vec3(found->second[lane], found->third[lane], 0), t);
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
