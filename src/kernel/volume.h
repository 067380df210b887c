// A voxel volume as a shape among the others.
#ifndef KERNEL_VOLUME_H
#define KERNEL_VOLUME_H

#include "kernel/ray.h"
#include "kernel/voxel_walk.h"
#include "kernel/world.h"

KERNEL Volume volume_of(uint instance) { return world.volumes.at[world.instances.at[instance].index]; }

// z is a face's outward normal, and x and y are the two axes after its own.
KERNEL Frame face_frame(uint face) {
    vec3 axis = vec3(face / 2u == 0u ? 1.0f : 0.0f, face / 2u == 1u ? 1.0f : 0.0f, face / 2u == 2u ? 1.0f : 0.0f);
    Frame frame = {axis.zxy, axis.yzx, face % 2u == 0u ? -axis : axis};
    return frame;
}

// Puts a point exactly on a cell's face, and so far inside its edges that rounding cannot move it into a neighbour.
KERNEL vec3 onto_face(vec3 point, ivec3 cell, uint face) {
    vec3 low = vec3(cell);
    vec3 normal = face_frame(face).z;
    float margin = min(ROUNDING * (max3(abs(low)) + 4.0f), 0.25f);
    return mix(low + max(normal, vec3(0.0f)), clamp(point, low + margin, low + (1.0f - margin)),
               equal(normal, vec3(0.0f)));
}

KERNEL VoxelRay voxel_ray(Ray ray) {
    VoxelRay converted = {ray.origin, ray.direction, ray.t_min, ray.t_max};
    return converted;
}

// The ray is in the instance's space.
KERNEL Hit volume_hit(uint instance, Ray ray, VoxelHit found) {
    Hit hit = {onto_face(ray.origin + found.t * ray.direction, found.cell, found.face),
               found.found ? clamp(found.t, ray.t_min, ray.t_max) : ray.t_max,
               found.entered | (found.left << 16u),
               found.found ? instance : NONE,
               found.face,
               found.steps};
    return hit;
}

KERNEL Hit volume_crossing(uint instance, Ray ray) {
    return volume_hit(instance, ray, voxel_trace(volume_of(instance).voxels, voxel_ray(ray)));
}

KERNEL uint volume_hit_material(Hit hit) {
    uint entered = hit.primitive & 0xffffu;
    return volume_of(hit.instance).material_base + (entered != 0u ? entered : hit.primitive >> 16u);
}

#endif
