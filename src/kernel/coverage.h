// Whether a surface is there at all: the alpha test that every tracer calls, and the vertex attributes that it needs.
#ifndef KERNEL_COVERAGE_H
#define KERNEL_COVERAGE_H

#include "kernel/texture.h"

STRUCT(Paint) {
    vec4 uvs; // Both sets.
    vec4 color;
};

KERNEL Paint paint_plain(vec4 uvs) {
    Paint paint = {uvs, vec4(1.0f)};
    return paint;
}

KERNEL Paint vertex_paint(Vertex vertex) {
    Paint paint = paint_plain(vec4(vertex.uv, vertex.uv));
    if (vertex.extra == NONE) return paint;
    VertexExtra extra = world.extras.at[vertex.extra];
    paint.uvs.zw = extra.uv;
    paint.color = vec4(unpackUnorm2x16(extra.color.x), unpackUnorm2x16(extra.color.y));
    return paint;
}

KERNEL Paint paint_between(Paint a, Paint b, Paint c, vec2 weights) {
    Paint paint = {a.uvs + (b.uvs - a.uvs) * weights.x + (c.uvs - a.uvs) * weights.y,
                   a.color + (b.color - a.color) * weights.x + (c.color - a.color) * weights.y};
    return paint;
}

KERNEL Paint triangle_paint(uvec4 corners, vec2 weights) {
    return paint_between(vertex_paint(world.vertices.at[corners.x]), vertex_paint(world.vertices.at[corners.y]),
                         vertex_paint(world.vertices.at[corners.z]), weights);
}

// The odds that a ray meets the surface here.
KERNEL float material_coverage(Material material, Paint paint) {
    if (!HAS_CUTOUTS || !has(material.flags, MATERIAL_CUTOUT)) return 1.0f;
    float alpha = material.base_color.w * paint.color.w;
    if (material_has_texture(material, SLOT_BASE_COLOR))
        alpha *= texture_alpha(material_texture(material, SLOT_BASE_COLOR), paint.uvs);
    if (has(material.flags, MATERIAL_BLENDED)) return alpha;
    return alpha >= material.alpha_cutoff ? 1.0f : 0.0f;
}

// The decision is a hash of the ray and the surface, so it does not depend on the order or the number of tests.
KERNEL bool is_covered(uint material, Paint paint, uint seed, uint instance, uint primitive) {
    float u = CAST(float, hash(hash(seed + instance) + primitive) >> 8u) * (1.0f / 16777216.0f);
    return u < material_coverage(world.materials.at[material], paint);
}

// Whether a tracer's candidate is a hit. `flags` are its material's, and `culled` says that a camera ray met its back.
KERNEL bool triangle_counts(uint flags, bool culled, uint instance, uint triangle, vec2 weights, uint seed) {
    if (culled && has(flags, MATERIAL_CULLED)) return false;
    if (!HAS_CUTOUTS || !has(flags, MATERIAL_CUTOUT)) return true;
    uvec4 corners = world.triangles.at[triangle];
    return is_covered(world.geometries.at[corners.w].material, triangle_paint(corners, weights), seed, instance,
                      triangle);
}

#endif
