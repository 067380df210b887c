// The cubes of a volume as a mesh, against which pictures and speeds of the volume are compared.
#pragma once

#include "voxel/measure.h"

// Adds one instance of the visible faces within `crop`, merged into rectangles of two triangles each. Cells beyond
// the crop count as empty. A face between two transparent bodies is there once for each.
[[nodiscard]] bool greedy_mesh_add(firn_scene *scene, const firn_volume *volume, const VoxelBox *crop,
                                   firn_error *error);
