// FBX, OBJ, PLY, STL, Collada and whatever else Assimp reads.
#pragma once

#include "firn.h"

// By its extension. A file without one may be anything.
bool assimp_knows(const char *path);
[[nodiscard]] bool assimp_read(firn_scene *scene, const char *path, const firn_load_options *options,
                               firn_error *error);
// Whatever the file's name, by which Assimp would choose another importer, or guess.
[[nodiscard]] bool assimp_read_fbx(firn_scene *scene, const char *path, const firn_load_options *options,
                                   firn_error *error);
