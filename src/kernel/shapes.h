// Rays against the shapes that no tracer knows by itself. The ray comes in the instance's space.
#ifndef KERNEL_SHAPES_H
#define KERNEL_SHAPES_H

#include "kernel/coverage.h"
#include "kernel/ray.h"
#include "kernel/sphere.h"

KERNEL Ray ray_into(Affine to_object, Ray ray) {
    ray.origin = affine_point(to_object, ray.origin);
    ray.direction = affine_vector(to_object, ray.direction);
    return ray;
}

KERNEL Hit sphere_hit(uint instance, uint material, Ray ray) {
    vec2 span = sphere_span(ray.origin, ray.direction);
    uint flags = world.materials.at[material].flags;
    uint sides = span.x > span.y ? 0u : ray.culls && has(flags, MATERIAL_CULLED) ? 1u : 2u;
    for (uint side = 0u; side < sides; side++) {
        float t = span[side];
        if (t <= ray.t_min || t >= ray.t_max) continue;
        vec3 point = normalize(ray.origin + t * ray.direction);
        if (!HAS_CUTOUTS || !has(flags, MATERIAL_CUTOUT) ||
            is_covered(material, paint_plain(sphere_uvs(point)), ray.seed, instance, side))
            return hit_make(instance, 0u, point, t);
    }
    return hit_none(ray.t_max);
}

KERNEL Hit shape_hit(uint instance, Ray ray) {
    uint index = world.instances.at[instance].index;
    return HAS_SPHERES ? sphere_hit(instance, index, ray) : hit_none(ray.t_max);
}

// What a hit on such a shape means to a shadow ray.
KERNEL uint shape_shadow(Hit hit) {
    uint material = world.instances.at[hit.instance].index;
    return HAS_GLASS && has(world.materials.at[material].flags, MATERIAL_CLEAR) ? SHADOW_GLAZED : SHADOW_BLOCKED;
}

#endif
