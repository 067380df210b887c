// Minecraft's Java Edition: a world (its folder, archive, level.dat or one region file) or a schematic.
#pragma once

#include "firn.h"

[[nodiscard]] bool minecraft_read(firn_scene *scene, const char *path, const firn_load_options *options,
                                  firn_error *error);
