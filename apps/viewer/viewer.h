// The window's thread. In each frame it reads the renderer's report, lets controls.c, panel.c and dialogs.c act on this
// state, and sends the wish if that has changed.
#pragma once

#include "exchange.h"
#include "ui.h"

enum { PANEL_WIDTH = 340, BAR_HEIGHT = 26 }; // At a scale of 1.

typedef enum { DIALOG_NONE, DIALOG_OPEN, DIALOG_SAVE_PICTURE, DIALOG_SAVE_SCENE, DIALOG_UNSAVED } Dialog;

// What the user has asked for that would lose unsaved edits.
typedef enum { LEAVING_NOT, LEAVING_TO_CLOSE, LEAVING_TO_OPEN } Leaving;

typedef struct {
    bool held;
    int button;
    float start[2], last[2];
    bool moved; // Too far for a click.
    int dabs;
} Gesture;

typedef struct {
    GLFWwindow *window;
    Exchange *exchange;
    const char *output; // Where the picture is offered to be saved, or null.

    Report report;
    Picture picture;
    bool renderer_idle;
    double waiting_since; // For the renderer to finish a turn after a wish or a request; 0 if not.
    Wish wish;
    bool wish_changed;

    Input input;
    Area view; // Where the picture is.
    Gesture gesture;
    bool flying, walking, playing;
    Brush brush;
    char brush_name[NAME_BYTES];

    // The window's own copies, which its widgets edit.
    firn_material material;
    firn_light lights[MOST_LIGHTS];
    int light;

    firn_error message;
    Tone tone;
    double message_at;

    Dialog dialog;
    bool dialog_is_new;
    char path[PATH_BYTES];
    Leaving leaving;
    Inputs next_inputs;
    bool discards, closed;
} Viewer;

// viewer.c
void viewer_frame(Viewer *viewer);
void viewer_request(Viewer *viewer, const Request *request);
void viewer_tell(Viewer *viewer, const firn_error *message, Tone tone);
// As setup_set. A failure is shown.
void viewer_set(Viewer *viewer, const char *name, const char *text);
// The settings, for the caller to move their camera.
firn_settings *viewer_move(Viewer *viewer);
// Scenes take the place of the one shown, and a radiance map that of its environment.
void viewer_open(Viewer *viewer, const char *const *paths, size_t count);
void viewer_copy_command(Viewer *viewer);
static inline bool viewer_has_voxels(const Viewer *viewer) { return viewer->report.scene.info.volumes > 0; }

// controls.c
void controls_run(Viewer *viewer);

// panel.c, with the sections that panel_settings.c and panel_scene.c draw.
void panel_draw(Viewer *viewer, Area area);
void panel_camera(Viewer *viewer);
void panel_settings(Viewer *viewer);
void panel_brush(Viewer *viewer);
void panel_material(Viewer *viewer);
void panel_lights(Viewer *viewer);
void panel_animation(Viewer *viewer);

// status.c
void status_draw(Viewer *viewer, Area bar);

// dialogs.c
void dialog_begin(Viewer *viewer, Dialog dialog);
void dialogs_draw(Viewer *viewer);
// A file that is named after the scene and does not exist yet.
void unused_path(const Viewer *viewer, const char *extension, char path[static PATH_BYTES]);
