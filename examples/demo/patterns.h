// Textures from formulas. A pattern gives the sRGB colour of a solid at a point, and a shape is carved out of it.
#pragma once

#include "shapes.h"

typedef Point Pattern(Point point);

Pattern pattern_marble, pattern_walnut;

firn_texture_id pattern_texture(firn_scene *scene, Pattern *pattern, Shape *shape, firn_error *error);
