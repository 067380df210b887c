// What a world's level.dat says of where to look from.
#pragma once

#include "formats/minecraft/dimension.h"
#include "voxel/site.h"

// A level.dat that is absent or damaged leaves the viewpoints out, as the blocks do not need it.
VoxelSite level_site(Store *store, const Dimension *dimension, const firn_load_options *options);
