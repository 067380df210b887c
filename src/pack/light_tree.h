// Gathers emitters, and builds the tree that kernel/light_tree.h walks.
#pragma once

#include "pack/packed.h"

// What the tree knows of an emitter. LightNode explains the fields.
typedef struct {
    vec3 center, axis;
    float radius, cos_cone, reach, power;
    uint32_t emitter;
} LightBounds;

typedef List(LightBounds) Lights;

// Adds an emitter to the packed scene, and its bounds to `lights`.
[[nodiscard]] bool add_emitter(Packed *packed, Lights *lights, Emitter emitter, LightBounds bounds, firn_error *error);
[[nodiscard]] bool add_glowing_faces(Packed *packed, Lights *lights, firn_error *error);

// Takes one entry for each of the packed emitters, and reorders them.
[[nodiscard]] bool pack_light_tree(Packed *packed, LightBounds *lights, firn_error *error);
