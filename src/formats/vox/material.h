// MagicaVoxel's colours and material sliders as physical parameters.
#pragma once

#include "formats/vox/file.h"

// `color` is from 1 to 255.
firn_voxel_material vox_material(const VoxFile *file, unsigned color);
