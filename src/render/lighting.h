// The light from far away that a render uses, once the scene's own lights and the settings are weighed.
#pragma once

#include "base/file.h"
#include "render/own_light.h"
#include "scene/environment.h"
#include "scene/view.h"

// What one choice leaves for the next, so that nothing is measured or made twice. Starts as {}.
typedef struct {
    bool measured; // The caller clears it when the scene changes.
    Bounds bounds;
    OwnLight own;
    char source[PATH_SIZE]; // What the map was made from.
    Environment made;       // The map, with what came with it.
} Lighting;

// The environment's map is the lighting's, and holds until a choice that succeeds brings another.
[[nodiscard]] bool lighting_choose(Lighting *lighting, const firn_scene *scene, const firn_settings *settings,
                                   const View *view, Environment *environment, firn_error *error);
void lighting_free(Lighting *lighting);
