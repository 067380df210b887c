// Minecraft's Java Edition: a world (its folder, archive, level.dat or one region file) or a schematic.
#pragma once

#include "firn.h"

// Gives a volume that was read from Minecraft's files, and saved, the looks of other packs.
[[nodiscard]] bool minecraft_restyle(firn_volume *volume, const char *path, const firn_load_options *options,
                                     firn_error *error);

[[nodiscard]] bool minecraft_read(firn_scene *scene, const char *path, const firn_load_options *options,
                                  firn_error *error);
