// The steps of pack_scene, in their order.
#pragma once

#include "pack/changes.h"

void pack_origin(const Bounds *bounds, const View *view, double origin[static 3]);
[[nodiscard]] bool pack_materials(Packed *packed, const firn_scene *scene, firn_error *error);
[[nodiscard]] bool pack_mips(Packed *packed, firn_error *error);
[[nodiscard]] bool pack_meshes(Packed *packed, const firn_scene *scene, firn_error *error);
[[nodiscard]] bool pack_spheres(Packed *packed, const firn_scene *scene, firn_error *error);
[[nodiscard]] bool pack_nesting(Packed *packed, firn_error *error);
[[nodiscard]] bool pack_volumes(Packed *packed, const firn_scene *scene, firn_error *error);
[[nodiscard]] bool pack_distant_lights(Packed *packed, const firn_scene *scene, const Environment *environment,
                                       firn_error *error);
[[nodiscard]] bool pack_emitters(Packed *packed, const firn_scene *scene, firn_error *error);

bool packed_wants_ground(const Packed *packed, const firn_settings *settings);
void packed_find_features(Packed *packed);

// For pack_changes. The last does nothing where there is no BVH.
[[nodiscard]] bool repack_pose(Packed *packed, const firn_scene *scene, Changes *changes, firn_error *error);
void repack_voxels(Packed *packed, const firn_scene *scene, Changes *changes);
[[nodiscard]] bool repack_bvh_top(Packed *packed, firn_error *error);

typedef enum : uint8_t { MESH_STILL, MESH_MOVES, MESH_DEFORMS } Mobility;
// For each of the scene's meshes. The caller frees them.
Mobility *mesh_mobilities(const firn_scene *scene, firn_error *error);
// Adds a mesh's geometries, with their vertices and triangles.
[[nodiscard]] bool pack_primitives(Packed *packed, const Mesh *mesh, size_t object, const firn_transform *transform,
                                   firn_error *error);

// Adds the materials of one of the packed volumes.
[[nodiscard]] bool pack_volume_materials(Packed *packed, const firn_scene *scene, size_t index, firn_error *error);
// Adds one more material.
[[nodiscard]] bool pack_material(Packed *packed, const firn_scene *scene, const firn_material *source,
                                 firn_error *error);

// Points `world` at the arrays as they now stand.
void packed_bind(Packed *packed);

// A transform of the scene's, made relative to the origin.
firn_transform packed_relative(const Packed *packed, const firn_transform *transform);
[[nodiscard]] bool pack_instance(Packed *packed, uint32_t shape, uint32_t index, size_t object,
                                 const firn_transform *relative, firn_error *error);
void instance_move(Instance *instance, const firn_transform *relative);
Affine affine_from(const firn_transform *transform);

static inline vec3 vec3_narrow(dvec3 v) { return __builtin_convertvector(v, vec3); }
