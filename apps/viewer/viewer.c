#include "viewer.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../firn/progress.h"
#include "command_line.h"

void viewer_tell(Viewer *viewer, const firn_error *message, Tone tone) {
    viewer->message = *message;
    viewer->tone = tone;
    viewer->message_at = seconds_now();
}

static void start_waiting(Viewer *viewer) {
    if (viewer->waiting_since == 0) viewer->waiting_since = seconds_now();
}

// The renderer must have the camera that a request's point belongs to.
static void send_wish(Viewer *viewer) {
    if (!viewer->wish_changed) return;
    viewer->wish_changed = false;
    viewer->wish.revision++;
    start_waiting(viewer);
    exchange_wish(viewer->exchange, &viewer->wish);
}

void viewer_request(Viewer *viewer, const Request *request) {
    send_wish(viewer);
    viewer->renderer_idle = false;
    start_waiting(viewer);
    if (!exchange_request(viewer->exchange, request) && request->kind != REQUEST_DAB && request->kind != REQUEST_HOVER)
        viewer_tell(viewer, &(firn_error){"the renderer is too busy for that; try again"}, TONE_FAILURE);
}

void viewer_set(Viewer *viewer, const char *name, const char *text) {
    firn_error error = {};
    if (setup_set(&viewer->wish.setup, name, text, &error)) {
        viewer->wish_changed = true;
    } else {
        viewer_tell(viewer, &error, TONE_FAILURE);
    }
}

// A file's camera is left behind, with its clipping planes.
firn_settings *viewer_move(Viewer *viewer) {
    *viewer->wish.setup.camera = 0;
    viewer->wish_changed = true;
    return &viewer->wish.setup.settings;
}

void viewer_open(Viewer *viewer, const char *const *paths, size_t count) {
    firn_error error = {};
    if (count == 1 && (has_extension(paths[0], ".hdr") || has_extension(paths[0], ".exr"))) {
        viewer_set(viewer, "env", paths[0]);
    } else if (inputs_from(paths, count, &viewer->next_inputs, &error)) {
        viewer->leaving = LEAVING_TO_OPEN;
    } else {
        viewer_tell(viewer, &error, TONE_FAILURE);
    }
}

void viewer_copy_command(Viewer *viewer) {
    char unused[PATH_BYTES];
    unused_path(viewer, viewer->wish.setup.settings.aov ? ".exr" : ".png", unused);
    firn_error message = {};
    const Report *report = &viewer->report;
    const char *lacking = nullptr;
    char *command = command_line(&report->scene.inputs, &viewer->wish.setup, viewer->output ? viewer->output : unused,
                                 &lacking, &message);
    bool whole = !report->unsaved && !lacking;
    if (command) {
        glfwSetClipboardString(viewer->window, command);
        firn_error_set(&message, "copied the command%s%s",
                       whole ? "" : "; until the scene is saved, it lacks the changes to ",
                       report->unsaved ? "the scene"
                       : lacking       ? lacking
                                       : "");
    }
    viewer_tell(viewer, &message, !command ? TONE_FAILURE : whole ? TONE_NEWS : TONE_WARNING);
    free(command);
}

static void take_pick(Viewer *viewer, const PickReport *pick) {
    viewer->material = pick->material;
    if (!pick->paintable) return;
    viewer->brush.voxel = pick->voxel;
    memcpy(viewer->brush.color, pick->voxel_color, sizeof viewer->brush.color);
    memcpy(viewer->brush_name, pick->name, sizeof viewer->brush_name);
}

static void take_scene(Viewer *viewer, const SceneReport *scene) {
    memcpy(viewer->lights, scene->lights, sizeof viewer->lights);
    viewer->light = 0;
    viewer->playing = false;
    viewer->brush.tool = TOOL_LOOK;
    viewer->brush.voxel = 0;
}

static void set_title(const Viewer *viewer) {
    char name[PATH_BYTES];
    firn_error title;
    file_name(inputs_at(&viewer->report.scene.inputs, 0), name);
    firn_error_set(&title, "%s%s%sfirn", name, viewer->report.unsaved ? "*" : "", *name ? " - " : "");
    if (strcmp(title.message, glfwGetWindowTitle(viewer->window)) != 0)
        glfwSetWindowTitle(viewer->window, title.message);
}

static void read_report(Viewer *viewer) {
    Report *report = &viewer->report;
    uint64_t scene = report->scene.number, pick = report->pick.number, message = report->message_number;
    uint64_t turns = report->turns;
    viewer->renderer_idle = exchange_read(viewer->exchange, report, &viewer->picture);
    if (viewer->picture.fresh) ui_set_picture(viewer->picture.rgba, viewer->picture.width, viewer->picture.height);
    viewer->picture.fresh = false;
    if (report->turns != turns) viewer->waiting_since = 0;
    if (report->scene.number != scene) take_scene(viewer, &report->scene);
    if (report->pick.number != pick) take_pick(viewer, &report->pick);
    if (report->message_number != message) viewer_tell(viewer, &report->message, report->tone);
    if (report->proposal != viewer->wish.proposal) {
        viewer->wish.setup = report->proposed;
        viewer->wish.proposal = report->proposal;
        viewer->wish_changed = true;
    }
    set_title(viewer);
}

// The picture has a pixel for each of the screen's.
static void lay_out(Viewer *viewer) {
    const Input *input = &viewer->input;
    viewer->view = (Area){0, 0, fmaxf(input->window[0] - roundf(PANEL_WIDTH * input->scale), 1),
                          fmaxf(input->window[1] - roundf(BAR_HEIGHT * input->scale), 1)};
    uint32_t width = (uint32_t)ceilf(viewer->view.width * input->pixels_a_unit);
    uint32_t height = (uint32_t)ceilf(viewer->view.height * input->pixels_a_unit),
             *size = viewer->wish.setup.settings.size;
    if (input->window[0] == 0 || (size[0] == width && size[1] == height)) return; // An icon has no size.
    size[0] = width;
    size[1] = height;
    viewer->wish_changed = true;
}

// Strokes that are still on their way count as unsaved, so this waits for them.
static void leave_if_safe(Viewer *viewer) {
    const Report *report = &viewer->report;
    if (viewer->leaving == LEAVING_NOT || viewer->dialog != DIALOG_NONE || !(viewer->renderer_idle || report->loading))
        return;
    if (report->unsaved && !viewer->discards) {
        dialog_begin(viewer, DIALOG_UNSAVED);
        return;
    }
    if (viewer->leaving == LEAVING_TO_OPEN)
        viewer_request(viewer, &(Request){.kind = REQUEST_OPEN, .inputs = viewer->next_inputs});
    viewer->closed = viewer->leaving == LEAVING_TO_CLOSE;
    viewer->leaving = LEAVING_NOT;
    viewer->discards = false;
}

void viewer_frame(Viewer *viewer) {
    ui_begin_frame();
    viewer->input = ui_input();
    read_report(viewer);
    lay_out(viewer);
    const Area *view = &viewer->view;
    const float *window = viewer->input.window;
    ui_draw_picture(*view);
    controls_run(viewer);
    panel_draw(viewer, (Area){view->width, 0, window[0] - view->width, window[1]});
    status_draw(viewer, (Area){0, view->height, view->width, window[1] - view->height});
    dialogs_draw(viewer);
    leave_if_safe(viewer);
    send_wish(viewer);
    ui_end_frame();
}
