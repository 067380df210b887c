// An X server of the test's own, and what a user does and sees there. There is no window manager, so a program's
// window lies at the screen's corner.
#pragma once

#include "base/system.h"
#include "formats/image/image.h"
#include "support/test.h"

// Starts the server on first use. Where Xvfb or xdotool is missing, skips the running test and says so.
void desktop_require(void);
int desktop_close(void **state);

// Runs a shell command in the scratch folder, and fails unless it works.
[[gnu::format(printf, 1, 2)]] void shell(const char *format, ...);
#define XDOTOOL(...) shell("xdotool " __VA_ARGS__)

// False once the wait that began at `start` has been hopeless for long.
bool desktop_pause(double start);
#define AWAIT(condition)                                                                                               \
    for (double start_ = system_seconds(); !(condition);)                                                              \
        if (!desktop_pause(start_)) fail_msg("this never came true: %s", #condition)

// The one window that shows, or 0. The functions after it act on that one.
uint32_t desktop_window(void);
bool desktop_title_is(const char *title);
// As its close button does.
void desktop_ask_to_close(void);
// As a file manager does.
void desktop_drop(const char *path);
// Presses keys, and returns what they put on the clipboard. The text lasts until the next call.
const char *desktop_copy(const char *keys);

// The screen's corner. The caller frees the pixels.
Bitmap desktop_look(uint32_t width, uint32_t height);
// Where FIRN_SCREENSHOTS names a folder, saves the window there.
void desktop_keep(const char *name);
