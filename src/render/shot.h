// A scene set up on a device for one view: all that comes before the first sample.
#pragma once

#include "pack/device.h"

typedef struct {
    View view;
    Environment environment;
    Packed *packed;
    Stage *stage;
} Shot;

// The scene outlives the shot. A shot is ended also after a failure.
[[nodiscard]] bool shot_begin(Shot *shot, firn_device *device, const firn_scene *scene, const firn_settings *settings,
                              firn_error *error);
void shot_end(Shot *shot);
