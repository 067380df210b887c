// Asking for a path, and asking before unsaved edits are lost.
#include <stdio.h>
#include <string.h>

#include "viewer.h"

enum { DIALOG_WIDTH = 460, MOST_NUMBERED_FILES = 10'000 };

void unused_path(const Viewer *viewer, const char *extension, char path[static PATH_BYTES]) {
    char name[PATH_BYTES];
    file_name(inputs_at(&viewer->report.scene.inputs, 0), name);
    const char *dot = strrchr(name, '.');
    int length = dot ? (int)(dot - name) : (int)strlen(name);
    if (length == 0 || *name == '.') length = snprintf(name, sizeof name, "firn");
    snprintf(path, PATH_BYTES, "%.*s%s", length, name, extension);
    for (int number = 2; file_exists(path) && number < MOST_NUMBERED_FILES; number++)
        snprintf(path, PATH_BYTES, "%.*s-%d%s", length, name, number, extension);
}

void dialog_begin(Viewer *viewer, Dialog dialog) {
    const Inputs *inputs = &viewer->report.scene.inputs;
    const char *extension = dialog == DIALOG_SAVE_PICTURE               ? ".png"
                            : scene_is_one_world(&viewer->report.scene) ? ".firn"
                                                                        : ".json";
    const char *own =
        inputs->count == 1 && has_extension(inputs_at(inputs, 0), extension) ? inputs_at(inputs, 0) : nullptr;
    const char *given = dialog == DIALOG_SAVE_PICTURE ? viewer->output : dialog == DIALOG_SAVE_SCENE ? own : "";
    if (given) {
        snprintf(viewer->path, sizeof viewer->path, "%s", given);
    } else {
        unused_path(viewer, extension, viewer->path);
    }
    viewer->dialog = dialog;
    viewer->dialog_is_new = true;
}

static void cancel(Viewer *viewer) {
    viewer->dialog = DIALOG_NONE;
    viewer->leaving = LEAVING_NOT;
}

static void use_path(Viewer *viewer) {
    Request request = {.kind = viewer->dialog == DIALOG_SAVE_PICTURE ? REQUEST_SAVE_PICTURE : REQUEST_SAVE_SCENE};
    memcpy(request.path, viewer->path, sizeof request.path);
    if (viewer->dialog == DIALOG_OPEN) {
        viewer_open(viewer, &(const char *){viewer->path}, 1);
    } else {
        viewer_request(viewer, &request);
    }
    viewer->dialog = DIALOG_NONE;
}

static void ask_for_path(Viewer *viewer, bool is_new) {
    bool opens = viewer->dialog == DIALOG_OPEN, replaces = !opens && file_exists(viewer->path);
    const char *hint = opens ? "A model, a world, a scene, or an .hdr or .exr environment."
                       : viewer->dialog == DIALOG_SAVE_PICTURE ? "A .png, .jpg, .webp, .exr or .pfm file."
                       : viewer_has_voxels(viewer)
                           ? "A .firn file for the voxels alone, or a .json file for the scene and its view."
                           : "A .json file, with the view and the settings.";
    ui_text(INK_FAINT, "%s", hint);
    ui_fill_row();
    bool entered = ui_text_field(viewer->path, sizeof viewer->path, "path", is_new);
    ui_text(INK_CAUTION, "%s", replaces ? "This replaces a file of that name." : "");
    entered |=
        ui_button(opens ? "Open" : "Save", (ButtonStyle){.share = 2, .selected = true, .disabled = !*viewer->path});
    ui_same_line();
    if (ui_button("Cancel", (ButtonStyle){.share = 2}) || ui_key_pressed('\033')) {
        cancel(viewer);
    } else if (entered && *viewer->path) {
        use_path(viewer);
    }
}

static void ask_about_edits(Viewer *viewer) {
    ui_text(INK_PLAIN, "The scene has changed since it was last saved.");
    ui_gap();
    bool saves = ui_button("Save (Enter)", (ButtonStyle){.share = 3, .selected = true}) || ui_key_pressed('\n');
    ui_same_line();
    viewer->discards = ui_button("Discard (X)", (ButtonStyle){.share = 3}) || ui_key_pressed('X');
    ui_same_line();
    if (ui_button("Cancel (Esc)", (ButtonStyle){.share = 3}) || ui_key_pressed('\033')) cancel(viewer);
    if (viewer->discards) viewer->dialog = DIALOG_NONE;
    if (saves) dialog_begin(viewer, DIALOG_SAVE_SCENE);
}

void dialogs_draw(Viewer *viewer) {
    static const char *const TITLES[] = {[DIALOG_OPEN] = "Open",
                                         [DIALOG_SAVE_PICTURE] = "Save the picture",
                                         [DIALOG_SAVE_SCENE] = "Save the scene",
                                         [DIALOG_UNSAVED] = "Unsaved edits"};
    if (viewer->dialog == DIALOG_NONE) return;
    bool is_new = viewer->dialog_is_new;
    viewer->dialog_is_new = false;
    ui_begin_dialog(TITLES[viewer->dialog], DIALOG_WIDTH * viewer->input.scale);
    if (viewer->dialog == DIALOG_UNSAVED) {
        ask_about_edits(viewer);
    } else {
        ask_for_path(viewer, is_new);
    }
    ui_end_dialog();
}
