#pragma once

#include "firn.h"

// Runs the reader that suits the path. The message leaves out the path, and after a failure the caller removes what was
// added.
[[nodiscard]] bool load_model(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error);
