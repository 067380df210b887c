// A ray's walk through firn's own tree: eight children a node, their boxes in bytes (after Ylitie, Karras and Laine
// 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs"). It goes a node at a time, so that a
// GPU's thread can take a new ray when its own is done.
//
// A BvhNode holds
//   origin   the low corner of a grid of 255 cells a side, and a cell's size in x
//   links    the first child node; the first triangle; what is present; a cell's size in y and, in 16 bits, in z
//   x, y, z  the children's low planes, a byte each, in two words; their high planes in the other two
// In "present", bit i says that child i is a node, and bits 8 + 3i to 10 + 3i stand for its up to three triangles.
// Nodes and triangles follow their first in the order of these bits. Child i lies toward +x if bit 0 of i is set, and
// so on.
//
// A node with nothing present is an instance: x, y and z are the rows of its map from the world, and `links` has the
// root of its mesh (or NONE for another shape) and its index. The root of all is node 0.
//
// A BvhTriangle has its index in a.w and its material's flags in b.w.
#ifndef KERNEL_BVH_WALK_H
#define KERNEL_BVH_WALK_H

#include "kernel/shapes.h"
#include "kernel/triangle.h"

// Groups that wait their turn. Shared memory would serve it no better than a GPU's cache does, and fit fewer threads.
PER_THREAD uvec2 walk_stack[BVH_MOST_DEPTH];

// A ray in the space of the tree that it is in.
STRUCT(Probe) {
    vec3 origin;
    vec3 direction;
    vec3 inverse;
    Shear shear;
    uint order; // A byte for each axis: the children on the side that the ray comes from.
};

STRUCT(Walk) {
    Ray ray;
    Probe probe;
    Hit hit;
    uvec2 group;     // Siblings still to visit: their first node; a bit for each | which are nodes at all << 8.
    uvec3 triangles; // Of the last node: its first; a bit for each still to test; and for each that is present.
    uint depth;      // Of the stack.
    uint instance;
    uint instance_depth; // The depth of the stack when the instance was entered, or NONE.
    uint shadow;
};

// Box tests are widened by a few roundings, so that they never lose a ray that the triangle test would take.
CONSTANT float BOX_SLACK = 1.0000005f;

KERNEL Probe probe_make(Ray ray) {
    vec3 d = ray.direction;
    bvec3 backward = lessThan(d, vec3(0.0f));
    vec3 size = max(abs(d), vec3(1e-15f * max3(abs(d))));
    vec3 inverse = 1.0f / mix(size, -size, backward);
    uvec3 sides = mix(uvec3(0x55u, 0x3300u, 0x0f0000u), uvec3(0xaau, 0xcc00u, 0xf00000u), backward);
    Probe probe = {ray.origin, d, inverse, shear_for(d, inverse), sides.x | sides.y | sides.z};
    return probe;
}

KERNEL uvec2 group_of_one(uint node) { return uvec2(node, 0x101u); }

KERNEL Walk walk_begin(Ray ray) {
    Walk walk = {ray, probe_make(ray), hit_none(ray.t_max), group_of_one(0u), uvec3(0u), 0u, 0u, NONE, SHADOW_OPEN};
    return walk;
}

KERNEL uint nearest_child(uint children, uint order) {
    if (has(children, order >> 16u)) children &= order >> 16u;
    if (has(children, order >> 8u)) children &= order >> 8u;
    if (has(children, order)) children &= order;
    return children;
}

// The bits in "present" of those among four children that the ray meets.
KERNEL uint meet_four(uvec3 near, uvec3 far, vec3 scale, vec3 near_start, vec3 far_start, vec2 span, uint first) {
    vec4 enters = max(max(fma(vec4(unpack_bytes(near.x)), vec4(scale.x), vec4(near_start.x)),
                          fma(vec4(unpack_bytes(near.y)), vec4(scale.y), vec4(near_start.y))),
                      max(fma(vec4(unpack_bytes(near.z)), vec4(scale.z), vec4(near_start.z)), vec4(span.x)));
    vec4 leaves = min(min(fma(vec4(unpack_bytes(far.x)), vec4(scale.x), vec4(far_start.x)),
                          fma(vec4(unpack_bytes(far.y)), vec4(scale.y), vec4(far_start.y))),
                      min(fma(vec4(unpack_bytes(far.z)), vec4(scale.z), vec4(far_start.z)), vec4(span.y)));
    uvec4 child = first + uvec4(0u, 1u, 2u, 3u);
    uvec4 met = mix(uvec4(0u), (uvec4(1u) << child) | (uvec4(0x700u) << (3u * child)), lessThanEqual(enters, leaves));
    return met.x | met.y | met.z | met.w;
}

KERNEL uint meet_children(BvhNode node, Probe probe, vec2 span) {
    vec3 scale = uintBitsToFloat(uvec3(node.origin.w, node.links.w, node.links.w << 16u)) * probe.inverse;
    vec3 start = (uintBitsToFloat(node.origin.xyz) - probe.origin) * probe.inverse;
    vec3 near_start = fma(abs(start), vec3(1.0f - BOX_SLACK), start);
    vec3 far_start = fma(abs(start), vec3(BOX_SLACK - 1.0f), start);
    uvec4 x = probe.inverse.x < 0.0f ? node.x.zwxy : node.x;
    uvec4 y = probe.inverse.y < 0.0f ? node.y.zwxy : node.y;
    uvec4 z = probe.inverse.z < 0.0f ? node.z.zwxy : node.z;
    uint met = meet_four(uvec3(x.x, y.x, z.x), uvec3(x.z, y.z, z.z), scale, near_start, far_start, span, 0u) |
               meet_four(uvec3(x.y, y.y, z.y), uvec3(x.w, y.w, z.w), scale, near_start, far_start, span, 4u);
    return met & node.links.z;
}

KERNEL void walk_triangle(INOUT(Walk, walk), BvhTriangle triangle, bool for_shadow) {
    Probe probe = walk[0].probe;
    precise vec3 a = triangle.a.xyz - probe.origin;
    precise vec3 b = triangle.b.xyz - probe.origin;
    precise vec3 c = triangle.c.xyz - probe.origin;
    vec3 weights = triangle_weights(probe.shear, a, b, c);
    if (max3(weights) > 0.0f && max3(-weights) > 0.0f) return;

    float area = sum3(weights);
    weights /= area;
    float t = dot(a * weights.x + b * weights.y + c * weights.z, probe.direction);
    if (HAS_INSTANCES) t /= dot(probe.direction, probe.direction);
    if (area == 0.0f || !(t > walk[0].ray.t_min && t <= walk[0].hit.t)) return;

    uint index = floatBitsToUint(triangle.a.w);
    uint flags = floatBitsToUint(triangle.b.w);
    uint instance = HAS_INSTANCES ? walk[0].instance : 0u;
    if (!for_shadow && t == walk[0].hit.t && loses_tie(walk[0].hit, instance, index)) return;
    bool culled = !for_shadow && area < 0.0f && walk[0].ray.culls;
    if (!triangle_counts(flags, culled, instance, index, weights.yz, walk[0].ray.seed)) return;

    if (!for_shadow) {
        uint steps = walk[0].hit.steps;
        walk[0].hit = hit_make(instance, index, vec3(weights.yz, 0.0f), t);
        walk[0].hit.steps = steps;
    } else if (walk[0].shadow != SHADOW_BLOCKED) {
        walk[0].shadow = HAS_GLASS && has(flags, MATERIAL_CLEAR) ? SHADOW_GLAZED : SHADOW_BLOCKED;
    }
}

KERNEL void walk_instance(INOUT(Walk, walk), BvhNode node, bool for_shadow) {
    Affine to_object = {uintBitsToFloat(node.x), uintBitsToFloat(node.y), uintBitsToFloat(node.z)};
    Ray local = ray_into(to_object, walk[0].ray);
    if (HAS_TRIANGLES && node.links.x != NONE) {
        walk[0].probe = probe_make(local);
        walk[0].instance = node.links.y;
        walk[0].instance_depth = walk[0].depth;
        walk[0].group = group_of_one(node.links.x);
    } else if (HAS_SPHERES || HAS_VOLUMES) {
        local.t_max = walk[0].hit.t;
        Hit hit = shape_hit(node.links.y, local);
        hit.steps += walk[0].hit.steps;
        walk[0].hit.steps = hit.steps;
        if (hit.instance != NONE && for_shadow) walk[0].shadow = shape_shadow(hit);
        if (hit.instance != NONE && !for_shadow) walk[0].hit = hit;
    }
}

KERNEL void walk_node(INOUT(Walk, walk), bool for_shadow) {
    uvec2 group = walk[0].group;
    if (!has(group.y, 0xffu)) {
        if (HAS_INSTANCES && walk[0].depth == walk[0].instance_depth) {
            walk[0].probe = probe_make(walk[0].ray);
            walk[0].instance_depth = NONE;
        }
        group = walk_stack[--walk[0].depth];
    }
    uint child = nearest_child(group.y & 0xffu, walk[0].probe.order);
    BvhNode node = world.bvh_nodes.at[group.x + CAST(uint, bitCount((group.y >> 8u) & (child - 1u)))];
    group.y ^= child;
    if (has(group.y, 0xffu)) walk_stack[walk[0].depth++] = group;
    walk[0].group.y = 0u;
    if (HAS_DATA_MODE) walk[0].hit.steps++;

    uint present = node.links.z;
    if (HAS_INSTANCES && present == 0u) {
        walk_instance(walk, node, for_shadow);
    } else {
        uint met = meet_children(node, walk[0].probe, vec2(walk[0].ray.t_min, walk[0].hit.t));
        walk[0].group = uvec2(node.links.x, (met & 0xffu) | (present << 8u));
        walk[0].triangles = uvec3(node.links.y, met >> 8u, present >> 8u);
    }
}

// A GPU's threads wait for the one with the most triangles to test, so a step tests only this many.
CONSTANT uint TRIANGLES_A_STEP = 2u;

// Visits a node, unless triangles are left from the last, and tests triangles. Returns false when the walk is over.
KERNEL bool walk_step(INOUT(Walk, walk), bool for_shadow) {
    if (walk[0].triangles.y == 0u) walk_node(walk, for_shadow);
    for (uint i = 0u; HAS_TRIANGLES && i < TRIANGLES_A_STEP && walk[0].triangles.y != 0u; i++) {
        uvec3 left = walk[0].triangles;
        uint before = CAST(uint, bitCount(left.z & ~left.y & (left.y - 1u)));
        walk[0].triangles.y = left.y & (left.y - 1u);
        walk_triangle(walk, world.bvh_triangles.at[left.x + before], for_shadow);
    }
    if (for_shadow && walk[0].shadow == SHADOW_BLOCKED) return false;
    return (walk[0].triangles.y | (walk[0].group.y & 0xffu) | walk[0].depth) != 0u;
}

KERNEL Hit bvh_closest(Ray ray) {
    if (!HAS_BVH) return volume_crossing(LONE_INSTANCE, ray_into(world.lone_instance.to_object, ray));
    Walk walk[1] = {walk_begin(ray)};
    while (walk_step(walk, false)) {
    }
    return walk[0].hit;
}

KERNEL uint bvh_shadow(Ray ray) {
    if (!HAS_BVH) return shape_shadow(bvh_closest(ray));
    Walk walk[1] = {walk_begin(ray)};
    while (walk_step(walk, true)) {
    }
    return walk[0].shadow;
}

#endif
