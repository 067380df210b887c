// MagicaVoxel's .vox: one frame of its scene, as one volume.
#pragma once

#include "firn.h"

[[nodiscard]] bool vox_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error);
