// A photographer's studio as an environment map: soft boxes around a grey backdrop.
#pragma once

#include "scene/environment.h"

// It is laid out for a camera on the +Z side. The caller frees `map->rgb`.
[[nodiscard]] bool studio_bake(RadianceMap *map, firn_error *error);
