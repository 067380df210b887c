// The frames of a session, from the device's two screens in turn, and their exposure.
#pragma once

#include "pack/device.h"

// Starts as {}, and again with each new stage.
typedef struct {
    struct {
        firn_frame frame; // Without its pixels. A number of 0 is none.
        firn_mode mode;
    } at[SCREENS];
    uint32_t newest;

    // Automatic exposure. A scale of 0 is none yet.
    float scale;
    firn_mode metered_mode;
    double metered_seconds;
} Screens;

// Has the device turn its film into `frame`. Waits for the frame before, so that the device is at most one ahead.
[[nodiscard]] bool screens_present(Screens *screens, Stage *stage, const firn_settings *settings, firn_frame frame,
                                   firn_error *error);
// As firn_session_frame.
[[nodiscard]] bool screens_newest(Screens *screens, Stage *stage, bool wait, firn_frame *frame, firn_error *error);
// After a change: no frame so far is current.
void screens_outdate(Screens *screens);
