// A rough measure of the light that a scene brings with it.
#pragma once

#include "scene/scene.h"

// Each level is about the radiance that such light gives a white surface somewhere in the scene.
typedef struct {
    double suns, lamps, emitters;
    const firn_light *sun; // The brightest directional light that is above the horizon, or NULL.
} OwnLight;

[[nodiscard]] bool own_light_measure(const firn_scene *scene, const Bounds *bounds, OwnLight *light, firn_error *error);
