// Building voxel volumes for tests. A call that fails, fails the test.
#pragma once

#include "light/suites.h"

firn_volume *blocks_create(void);
firn_voxel_material matte_block(dvec3 albedo);
// From the lowest to the highest cell, with a material of its own.
void blocks_fill(firn_volume *volume, firn_voxel_material material, ivec3 low, ivec3 high);
// Adds the volume to the scene, and frees it.
void blocks_place(firn_scene *scene, firn_volume *volume, firn_transform transform);
