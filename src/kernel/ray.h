// What a tracer is asked, and what it answers.
#ifndef KERNEL_RAY_H
#define KERNEL_RAY_H

#include "kernel/algebra.h"

STRUCT(Ray) {
    vec3 origin;
    vec3 direction; // A unit vector.
    float t_min, t_max;
    uint seed;  // Decides where blended surfaces are present.
    bool culls; // A camera ray, which passes through the back of MATERIAL_CULLED.
};

KERNEL Ray ray_make(vec3 origin, vec3 direction, float t_min, float t_max, bool culls) {
    uvec3 bits = floatBitsToUint(origin) * 0x9e3779b9u + floatBitsToUint(direction);
    Ray ray = {origin, direction, t_min, t_max, hash(bits.x ^ hash(bits.y ^ hash(bits.z))), culls};
    return ray;
}

// A point on a shape.
STRUCT(Hit) {
    // On a triangle, the weights of its second and third corner in xy. On a sphere or a volume, the point itself, in
    // the instance's space.
    vec3 point;
    float t;
    uint primitive; // The triangle. In a volume, the material entered | the material left << 16.
    uint instance;  // NONE for a miss.
    uint face;      // Of a voxel. kernel/volume.h tells how these two name the face of a model.
    uint steps;     // Nodes visited, where the tracer counts them.
};

KERNEL Hit hit_make(uint instance, uint primitive, vec3 point, float t) {
    Hit hit = {point, t, primitive, instance, 0u, 0u};
    return hit;
}

KERNEL Hit hit_none(float t_max) { return hit_make(NONE, 0u, vec3(0.0f), t_max); }

// Of two triangles at one distance the lower index is hit, so that the answer does not depend on the tree.
KERNEL bool loses_tie(Hit hit, uint instance, uint triangle) {
    return triangle == hit.primitive ? instance > hit.instance : triangle > hit.primitive;
}

// What a shadow ray met.
CONSTANT uint SHADOW_OPEN = 0u;
CONSTANT uint SHADOW_BLOCKED = 1u;
CONSTANT uint SHADOW_GLAZED = 2u; // Glass and perhaps more: kernel/shadow.h walks the ray to find out.

#endif
