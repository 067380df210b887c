// The sphere of radius 1 around the origin.
#ifndef KERNEL_SPHERE_H
#define KERNEL_SPHERE_H

#include "kernel/algebra.h"

// Where a ray enters and leaves; a miss gives x > y. Measuring from the ray's closest point keeps a small, far sphere
// exact (Haines et al. 2019, "Precision Improvements for Ray/Sphere Intersection").
KERNEL vec2 sphere_span(vec3 origin, vec3 direction) {
    float scale = 1.0f / dot(direction, direction);
    float closest = -dot(origin, direction) * scale;
    vec3 miss = origin + closest * direction;
    float room = 1.0f - dot(miss, miss);
    if (room <= 0.0f) return vec2(1.0f, -1.0f);
    float outer = closest + (closest < 0.0f ? -1.0f : 1.0f) * sqrt(room * scale);
    float inner = (dot(origin, origin) - 1.0f) * scale / outer;
    return vec2(min(inner, outer), max(inner, outer));
}

// Longitude and latitude, as the environment map counts them, each from 0 to 1.
KERNEL vec2 globe_coordinates(vec3 direction) {
    float longitude = direction.x == 0.0f && direction.z == 0.0f ? 0.0f : atan(direction.z, direction.x);
    return vec2(0.5f + longitude * (0.5f / PI), atan(length(direction.xz), direction.y) * (1.0f / PI));
}

KERNEL vec3 globe_direction(vec2 coordinates) {
    vec2 around = unit_circle(coordinates.x - 0.5f);
    vec2 down = unit_circle(0.5f * coordinates.y);
    return vec3(around.x * down.y, down.x, around.y * down.y);
}

// Seen from outside, a texture runs from left to right against the map's longitude.
KERNEL vec4 sphere_uvs(vec3 point) {
    vec2 globe = globe_coordinates(point);
    return vec4(1.0f - globe.x, globe.y, 1.0f - globe.x, globe.y);
}

#endif
