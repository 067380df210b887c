// Rays against the shapes that no tracer knows by itself. The ray comes in the instance's space.
#ifndef KERNEL_SHAPES_H
#define KERNEL_SHAPES_H

#include "kernel/coverage.h"
#include "kernel/ray.h"
#include "kernel/sphere.h"
#include "kernel/volume.h"

KERNEL Ray ray_into(Affine to_object, Ray ray) {
    ray.origin = affine_point(to_object, ray.origin);
    ray.direction = affine_vector(to_object, ray.direction);
    return ray;
}

// Its primitive is 0 where the ray enters and 1 where it leaves.
KERNEL Hit sphere_crossing(uint instance, Ray ray) {
    vec2 span = sphere_span(ray.origin, ray.direction);
    uint side = span.x > ray.t_min ? 0u : 1u;
    float t = span[side];
    if (span.x > span.y || t <= ray.t_min || t >= ray.t_max) return hit_none(ray.t_max);
    return hit_make(instance, side, normalize(ray.origin + t * ray.direction), t);
}

// The first candidate after t_min.
KERNEL Hit shape_crossing(uint instance, Ray ray) {
    if (is_volume(instance)) return volume_crossing(instance, ray);
    return HAS_SPHERES ? sphere_crossing(instance, ray) : hit_none(ray.t_max);
}

// Whether a candidate is a hit, as triangle_counts decides for triangles.
KERNEL bool shape_counts(Hit hit, bool culls, uint seed) {
    if (!is_sphere(hit.instance)) return true;
    uint material = world.instances.at[hit.instance].index;
    uint flags = world.materials.at[material].flags;
    if (culls && hit.primitive == 1u && has(flags, MATERIAL_CULLED)) return false;
    if (!HAS_CUTOUTS || !has(flags, MATERIAL_CUTOUT)) return true;
    return is_covered(material, paint_plain(sphere_uvs(hit.point)), seed, hit.instance, hit.primitive);
}

// No shape has more candidates that fail than a sphere has sides.
CONSTANT uint MOST_CROSSINGS = 2u;

KERNEL Hit shape_hit(uint instance, Ray ray) {
    for (uint i = 0u; i < MOST_CROSSINGS; i++) {
        Hit hit = shape_crossing(instance, ray);
        if (hit.instance == NONE || shape_counts(hit, ray.culls, ray.seed)) return hit;
        ray.t_min = hit.t;
    }
    return hit_none(ray.t_max);
}

// What a hit on such a shape, or a miss, means to a shadow ray.
KERNEL uint shape_shadow(Hit hit) {
    if (hit.instance == NONE) return SHADOW_OPEN;
    uint material = is_volume(hit.instance) ? volume_hit_material(hit) : world.instances.at[hit.instance].index;
    return HAS_GLASS && has(world.materials.at[material].flags, MATERIAL_CLEAR) ? SHADOW_GLAZED : SHADOW_BLOCKED;
}

#endif
