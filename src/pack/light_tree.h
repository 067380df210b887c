// Builds the tree that kernel/light_tree.h walks.
#pragma once

#include "pack/packed.h"

// What the tree knows of an emitter. LightNode explains the fields.
typedef struct {
    vec3 center, axis;
    float radius, cos_cone, reach, power;
    uint32_t emitter;
} LightBounds;

// Takes one entry for each of the packed emitters, and reorders them.
[[nodiscard]] bool pack_light_tree(Packed *packed, LightBounds *lights, firn_error *error);
