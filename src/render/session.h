// A shot that follows changes, with a schedule that goes a batch at a time and screens for what it has so far.
#pragma once

#include "render/schedule.h"
#include "render/session_screens.h"
#include "render/shot.h"

struct firn_session {
    firn_settings settings; // Its `camera` and `env` are the session's own.
    Shot shot;
    Schedule schedule;
    Screens screens;
    uint64_t stage_number; // Of the stage that the screens belong to.
    uint64_t frames;
    bool started;         // The film and the schedule are those of the latest change.
    bool moved_only;      // Since the last real-time frame, nothing but the camera has changed.
    uint32_t pass_rounds; // Real-time frames that earlier cameras added to the stage's times.
    double presented_seconds;
};

// Follows the scene, if it has changed.
[[nodiscard]] bool session_catch_up(firn_session *session, firn_error *error);
