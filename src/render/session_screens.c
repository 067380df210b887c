#include "render/session_screens.h"

#include "base/system.h"
#include "render/display.h"

// Automatic exposure goes about two thirds of the way to a new reading in this time.
static const double ADAPTATION_SECONDS = 0.5;

static bool metered_alike(firn_mode a, firn_mode b) { return a == b || (mode_shows_light(a) && mode_shows_light(b)); }

// Moves the scale toward a screen's reading: all the way if `at_once`, or else as far as the time allows.
static void adapt(Screens *screens, const MeterCell *cells, const firn_settings *settings, bool at_once) {
    float reading = display_metered_scale(settings->mode, settings->tonemap, settings->time_of_day, cells);
    double now = system_seconds();
    float remaining = (float)exp((screens->metered_seconds - now) / ADAPTATION_SECONDS);
    screens->scale = at_once ? reading : reading * powf(screens->scale / reading, remaining);
    screens->metered_mode = settings->mode;
    screens->metered_seconds = now;
}

static bool show(const Screens *screens, Stage *stage, const firn_settings *settings, firn_error *error) {
    Display display = display_from(settings->mode, settings->exposure, settings->tonemap);
    if (display_is_metered(settings->mode, settings->exposure)) display.scale = screens->scale;
    return stage->calls->show(stage, screens->newest, display, error);
}

bool screens_present(Screens *screens, Stage *stage, const firn_settings *settings, firn_frame frame,
                     firn_error *error) {
    auto before = screens->at[screens->newest];
    Shown shown;
    if (before.frame.number > 0 && !stage->calls->shown(stage, screens->newest, true, &shown, error)) return false;
    screens->newest = (screens->newest + 1) % SCREENS;
    screens->at[screens->newest].frame.number = 0;

    bool adapting = screens->scale > 0 && metered_alike(screens->metered_mode, settings->mode) &&
                    before.frame.number > 0 && metered_alike(before.mode, settings->mode) && !frame.finished;
    if (display_is_metered(settings->mode, settings->exposure)) {
        // A frame with none to go by, or that will stay on the screen, is shown once for its own reading.
        if (!adapting && (!show(screens, stage, settings, error) ||
                          !stage->calls->shown(stage, screens->newest, true, &shown, error)))
            return false;
        adapt(screens, shown.cells, settings, !adapting);
    }
    if (!show(screens, stage, settings, error)) return false;
    screens->at[screens->newest].frame = frame;
    screens->at[screens->newest].mode = settings->mode;
    return true;
}

bool screens_newest(Screens *screens, Stage *stage, bool wait, firn_frame *frame, firn_error *error) {
    for (uint32_t age = 0; age < SCREENS; age++) {
        uint32_t screen = (screens->newest + SCREENS - age) % SCREENS;
        Shown shown;
        if (screens->at[screen].frame.number == 0) continue;
        if (!stage->calls->shown(stage, screen, wait, &shown, error)) return false;
        if (!shown.pixels) continue;
        *frame = screens->at[screen].frame;
        frame->rgba = (const uint8_t *)shown.pixels;
        break;
    }
    return true;
}

void screens_outdate(Screens *screens) {
    for (int i = 0; i < SCREENS; i++) screens->at[i].frame.current = screens->at[i].frame.finished = false;
}
