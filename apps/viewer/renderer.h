// The thread that owns the device, the scene and the session. renderer.c has its loop, and requests.c and opening.c
// what it does on the window's request.
#pragma once

#include "exchange.h"

// How much smaller than the window a moving picture is.
typedef struct {
    int level;        // Each halves the number of pixels.
    int quick_frames; // In a row.
} Pace;

// Starts as zeros, but for the first four.
typedef struct {
    Exchange *exchange;
    const char *shaders; // A folder to watch, or null.
    Setup setup;         // The latest that worked.
    firn_device *device;

    firn_scene *scene;
    firn_session *session;
    History history;

    Wish wish;
    Report report;
    Picture picture;
    Pace pace;
    int applied_level; // The pace that the session has, or -1 for the full picture.
    uint64_t shown_frame;
    double changed_at, watched_at;
    bool halted; // By a failure, until the next change.
} Renderer;

// For pthread_create, with a Renderer. It ends when the exchange closes, and frees what it has made.
void *renderer_run(void *argument);

void renderer_handle(Renderer *renderer, const Request *request);
[[nodiscard]] bool renderer_open(Renderer *renderer, const Inputs *inputs, firn_error *error);
// Goes to one of the scene's cameras, or with -1 to the fitted view.
[[nodiscard]] bool renderer_frame(Renderer *renderer, int camera, firn_error *error);

// For those.

void renderer_publish(Renderer *renderer);
// Tells the window what is about to take long. The next publication without this ends it.
[[gnu::format(printf, 3, 4)]] void renderer_announce(Renderer *renderer, double fraction, const char *format, ...);
// Shows in the window, and goes to standard error.
void renderer_tell(Renderer *renderer, const firn_error *message, Tone tone);
// Has the window take over the renderer's setup.
void renderer_propose(Renderer *renderer);
// Something that shows has changed, so the quick preview runs for a moment.
void renderer_stir(Renderer *renderer);
// Gives the session the setup: for the preview, or for the full picture.
[[nodiscard]] bool renderer_apply(Renderer *renderer, bool preview, firn_error *error);
// The pixels of a fresh picture, for the caller to fill.
uint8_t *renderer_canvas(Renderer *renderer, uint32_t width, uint32_t height, firn_error *error);
