// A still picture in real-time mode: frame after frame from one camera.
#pragma once

#include "pack/device.h"

// Renders as many frames as the settings ask for, or as their time and their progress handler allow.
[[nodiscard]] bool realtime_run(Stage *stage, const firn_settings *settings, uint32_t *frames, firn_error *error);
