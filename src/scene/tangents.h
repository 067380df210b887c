#pragma once

#include "firn.h"

// The slot whose UV set a material's tangents follow, or null if it needs none.
const firn_texture_use *tangents_source(const firn_material *material);

// Gives tangents to a primitive that owns its arrays, if it has normals, its material needs tangents, and its own
// tangents are absent or all zero. Vertices on the seam of a mirrored texture are doubled. Where the texture gives no
// direction, the tangent is zero.
[[nodiscard]] bool tangents_complete(firn_primitive *primitive, const firn_material *material, firn_error *error);
