// A voxel volume as a shape among the others.
#ifndef KERNEL_VOLUME_H
#define KERNEL_VOLUME_H

#include "kernel/ray.h"
#include "kernel/voxel_walk.h"
#include "kernel/world.h"

KERNEL Volume volume_of(uint instance) {
    return HAS_BVH ? world.volumes.at[world.instances.at[instance].index] : world.lone_volume;
}

// z is a face's outward normal, and x and y are the two axes after its own.
KERNEL Frame face_frame(uint face) {
    vec3 axis = vec3(face / 2u == 0u ? 1.0f : 0.0f, face / 2u == 1u ? 1.0f : 0.0f, face / 2u == 2u ? 1.0f : 0.0f);
    Frame frame = {axis.zxy, axis.yzx, face % 2u == 0u ? -axis : axis};
    return frame;
}

// A plane in a cell, as ModelFace has it.
KERNEL vec4 cell_face_plane(uint face) { return vec4(face_frame(face).z, CAST(float, face % 2u)); }

// The axis that a plane lies across. A slanted one has none.
KERNEL bvec3 plane_axis(vec4 plane) { return equal(abs(plane.xyz), vec3(1.0f)); }

// So far inside a cell's sides, rounding cannot move a point into a neighbour.
KERNEL float cell_margin(vec3 low) { return min(ROUNDING * (max3(abs(low)) + 4.0f), 0.25f); }

// Puts a point exactly on a cell's face, and a margin inside its edges.
KERNEL vec3 onto_face(vec3 point, ivec3 cell, uint face) {
    vec3 low = vec3(cell);
    vec3 normal = face_frame(face).z;
    float margin = cell_margin(low);
    return mix(low + max(normal, vec3(0.0f)), clamp(point, low + margin, low + (1.0f - margin)),
               equal(normal, vec3(0.0f)));
}

// The same for any plane in the cell, and a point that is relative to the cell.
KERNEL vec3 onto_plane(vec3 point, ivec3 cell, vec4 plane) {
    float margin = cell_margin(vec3(cell));
    point += plane.xyz * (plane.w - dot(plane.xyz, point));
    return vec3(cell) + mix(clamp(point, vec3(margin), vec3(1.0f - margin)), plane.xyz * plane.w, plane_axis(plane));
}

// The cell that a point was put in.
KERNEL ivec3 plane_cell(vec3 point, vec4 plane) {
    return ivec3(floor(mix(point, point + (0.5f - plane.xyz * plane.w), plane_axis(plane))));
}

// A hit on a model has its face's index where others have the material entered. The index's high bits are in Hit.face,
// which a ray-tracing pipeline limits to 127.
CONSTANT uint FIRST_MODEL_FACE = 8u;

KERNEL bool is_on_model(Hit hit) { return HAS_MODELS && hit.face >= FIRST_MODEL_FACE; }
KERNEL uint model_face_of(Hit hit) { return (hit.primitive & 0xffffu) | ((hit.face - FIRST_MODEL_FACE) << 16u); }

KERNEL Hit model_hit(uint instance, uint face, uint left, vec3 point, float t) {
    Hit hit = {point, t, (face & 0xffffu) | (left << 16u), instance, FIRST_MODEL_FACE + (face >> 16u), 0u};
    return hit;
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
    if (!HAS_MODELS || !found.found) return hit;
    if (found.level > 0.0f) hit.point.y = CAST(float, found.cell.y) + found.level;
    if (found.part == NONE) return hit;
    vec4 plane = volume_of(instance).voxels.models.faces.at[found.part].plane;
    vec3 point = onto_plane(ray.origin - vec3(found.cell) + found.t * ray.direction, found.cell, plane);
    hit = model_hit(instance, found.part, found.left, point, hit.t);
    hit.steps = found.steps;
    return hit;
}

KERNEL Hit volume_crossing(uint instance, Ray ray) {
    return volume_hit(instance, ray, voxel_trace(volume_of(instance).voxels, voxel_ray(ray)));
}

KERNEL ModelFace hit_model_face(Hit hit) { return volume_of(hit.instance).voxels.models.faces.at[model_face_of(hit)]; }

// For a model that is a cube, this is its voxel's material and not its face's.
KERNEL uint volume_hit_material(Hit hit) {
    if (is_on_model(hit)) return volume_of(hit.instance).skin_base + (hit_model_face(hit).kind >> 8u);
    uint entered = hit.primitive & 0xffffu;
    return volume_of(hit.instance).material_base + (entered != 0u ? entered : hit.primitive >> 16u);
}

#endif
