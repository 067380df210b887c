// Shadow rays, and their way through glass. The includer defines trace_closest beforehand if it is to walk them.
#ifndef KERNEL_SHADOW_H
#define KERNEL_SHADOW_H

#include "kernel/path.h"

// More panes than this cast a full shadow.
CONSTANT uint MOST_PANES = 32u;

// The share of light that comes along a ray which met glass. The surfaces are taken in order, so the product has the
// same bits on any tree, and media absorb by the distance within them.
KERNEL vec3 glazed_transmittance(Ray ray, bool crosses_solids, uint medium) {
    vec3 share = vec3(1.0f);
    for (uint pane = 0u; pane <= MOST_PANES; pane++) {
        Hit hit = trace_closest(ray);
        if (hit.instance == NONE) return ray.t_max < FAR ? share * medium_transmittance(medium, ray.t_max) : share;

        Surface surface = surface_at(hit);
        Material material = world.materials.at[surface.material];
        if (!has(material.flags, MATERIAL_CLEAR) || (has(material.flags, MATERIAL_SOLID) && !crosses_solids)) break;
        bool from_front = dot(surface.normal, ray.direction) < 0.0f;
        surface = surface_among(surface, material, from_front, medium);
        medium = medium_before(surface, material, from_front, medium);
        share *= medium_transmittance(medium, hit.t);
        share *= bsdf_straight_share(bsdf_make(surface_look(surface, material, from_front), -ray.direction));
        if (max3(share) == 0.0f) break;

        medium = medium_beyond(surface, material, from_front, medium);
        vec3 target = ray.origin + ray.direction * min(ray.t_max, 1e18f);
        ray.origin = surface_exit(surface, ray.direction);
        if (ray.t_max < FAR) {
            ray.t_max = length(target - ray.origin);
            ray.direction = normalize_or(target - ray.origin, ray.direction);
        }
    }
    return vec3(0.0f);
}

KERNEL vec3 glazed_light(Shadow shadow) {
    return shadow.radiance * glazed_transmittance(shadow.ray, shadow.crosses_solids, shadow.medium);
}

#endif
