#pragma once

#include "scene/scene.h"

void primitive_free(firn_primitive *primitive);
void mesh_free(Mesh *mesh);

// As firn_scene_add_mesh, but in the place of a mesh that the scene has.
[[nodiscard]] bool mesh_replace(firn_scene *scene, firn_mesh_id id, const firn_primitive *primitives, size_t count,
                                firn_error *error);
