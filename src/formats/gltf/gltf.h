// glTF 2.0, as text or as a binary container. docs/formats.md lists the extensions.
#pragma once

#include "firn.h"

[[nodiscard]] bool gltf_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error);
