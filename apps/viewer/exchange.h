// All that passes between the window's thread and the renderer's. Neither holds the lock for longer than a copy, so
// the window never waits for a slow device.
#pragma once

#include <pthread.h>

#include "brush.h"
#include "setup.h"

enum { MOST_REQUESTS = 64, MOST_LIGHTS = 256, MOST_CAMERAS = 32, MOST_ANIMATIONS = 64, NAME_BYTES = 96 };

// The settings that the window wants. Only the latest counts.
typedef struct {
    Setup setup;
    uint64_t revision;
    uint64_t proposal; // The last one that the window has taken over.
} Wish;

typedef enum {
    REQUEST_OPEN,         // inputs
    REQUEST_FRAME,        // index: one of the scene's cameras, or -1 for the fitted view
    REQUEST_PICK,         // point
    REQUEST_FOCUS,        // point
    REQUEST_HOVER,        // point
    REQUEST_DAB,          // point, brush; index: 0 begins a stroke
    REQUEST_HISTORY,      // index: the step
    REQUEST_SET_MATERIAL, // index: its id; material
    REQUEST_SET_LIGHT,    // index, light
    REQUEST_DENOISE,      // Again, it lets sampling go on.
    REQUEST_SAVE_PICTURE, // path
    REQUEST_SAVE_SCENE,   // path: a .json file, or a .firn file for the voxels alone
} RequestKind;

typedef struct {
    RequestKind kind;
    int index;
    double point[2]; // As firn_session_pick takes it.
    union {
        Inputs inputs;
        char path[PATH_BYTES];
        Brush brush;
        firn_material material;
        firn_light light;
    };
} Request;

typedef struct {
    uint64_t number; // 0 before the first.
    Inputs inputs;
    firn_scene_info info;
    char cameras[MOST_CAMERAS][NAME_BYTES];
    firn_light lights[MOST_LIGHTS]; // As they were loaded.
    struct {
        char name[NAME_BYTES];
        double seconds;
    } animations[MOST_ANIMATIONS];
    int animation_count;
} SceneReport;

static inline bool scene_is_one_world(const SceneReport *scene) {
    return scene->info.volumes == 1 && scene->inputs.count == 1 && !has_extension(scene->inputs.text, ".json");
}

typedef struct {
    uint64_t number;
    firn_material_id id; // 0 unless it was a mesh or a sphere.
    firn_material material;
    firn_voxel voxel;      // 0 unless it was a voxel.
    char name[NAME_BYTES]; // Of either material.
    float voxel_color[3];
    bool paintable; // The brush's volume has that material.
} PickReport;

typedef enum { TONE_NEWS, TONE_WARNING, TONE_FAILURE } Tone;

// What the renderer tells. A number grows when its part is new.
typedef struct {
    SceneReport scene;
    PickReport pick;
    double voxel_height; // Of the voxel last hovered over, in heights of the picture. 0 where there is none.
    uint64_t proposal;
    Setup proposed; // In place of the window's: for a new scene or view, or after a change was refused.

    char activity[NAME_BYTES]; // Empty unless the renderer is busy with something long.
    bool loading;
    double activity_start, activity_fraction;
    uint64_t message_number;
    firn_error message, shader_failure;
    Tone tone;
    bool ended; // The first scene could not be shown.

    firn_session_info session;
    uint32_t size[2], spp; // Of the picture.
    bool previewing, finished, denoised;
    double frame_seconds;

    bool unsaved, can_undo, can_redo;
    bool retouched;          // A material or a light differs from the saved one.
    uint64_t handled, turns; // Requests, and rounds of the renderer's loop.
} Report;

typedef struct {
    uint8_t *rgba;
    uint32_t width, height;
    size_t room;
    bool fresh;
} Picture;

// Starts as zeros with its lock and condition initialised.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t woken;
    void (*wake_window)(void);
    Wish wish;
    Request requests[MOST_REQUESTS]; // A ring.
    uint64_t sent, taken;
    bool closing;
    Report report;
    Picture picture;
} Exchange;

// For the window.

void exchange_wish(Exchange *exchange, const Wish *wish);
// False where the renderer is too far behind.
bool exchange_request(Exchange *exchange, const Request *request);
// Swaps `picture` for a newer one, if there is any. Returns whether every request has been handled.
bool exchange_read(Exchange *exchange, Report *report, Picture *picture);
void exchange_close(Exchange *exchange);

// For the renderer.

// Waits this long at most for a wish other than `wish`, or for a request. False once the window closes.
bool exchange_await(Exchange *exchange, Wish *wish, double seconds);
bool exchange_take(Exchange *exchange, Request *request);
// Swaps `picture` for an older one, if it is fresh.
void exchange_publish(Exchange *exchange, const Report *report, Picture *picture);
