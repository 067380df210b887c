// The light from far away that a render uses, once the scene's own lights and the settings are weighed.
#pragma once

#include "scene/environment.h"
#include "scene/view.h"

// The caller frees `environment->map.rgb`, which is NULL after a failure.
[[nodiscard]] bool lighting_choose(const firn_scene *scene, const firn_settings *settings, const View *view,
                                   Environment *environment, firn_error *error);
