// The pointer and the keys, where no widget takes them.
#include <math.h>

#include "camera.h"
#include "viewer.h"

static const double TURN_A_UNIT = 0.005; // Radians for each unit that the pointer moves.
static const double WHEEL_FACTOR = 0.85;
static const double WALK_A_SECOND = 0.6, HURRY = 4; // In distances to the target.
static const float CLICK_SLACK = 3;
static const double LONGEST_STEP_SECONDS = 0.1;

static void request_at_pointer(Viewer *viewer, RequestKind kind) {
    const Area *view = &viewer->view;
    double x = (double)((viewer->input.pointer[0] + 0.5f - view->x) / view->width);
    double y = (double)((viewer->input.pointer[1] + 0.5f - view->y) / view->height);
    if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) return;
    viewer_request(viewer,
                   &(Request){kind, kind == REQUEST_DAB ? viewer->gesture.dabs++ : 0, {x, y}, .brush = viewer->brush});
}

static bool is_brushing(const Viewer *viewer) {
    return viewer->gesture.button == BUTTON_LEFT && viewer->brush.tool != TOOL_LOOK && !viewer->input.control;
}

static void begin_gesture(Viewer *viewer, int button) {
    const float *pointer = viewer->input.pointer;
    viewer->gesture =
        (Gesture){.held = true, .button = button, .start = {pointer[0], pointer[1]}, .last = {pointer[0], pointer[1]}};
    if (is_brushing(viewer)) {
        request_at_pointer(viewer, REQUEST_DAB);
    } else if (viewer->input.double_click) {
        request_at_pointer(viewer, REQUEST_FOCUS);
    }
}

static void follow_pointer(Viewer *viewer) {
    Gesture *gesture = &viewer->gesture;
    const float *pointer = viewer->input.pointer;
    double right = (double)(pointer[0] - gesture->last[0]), down = (double)(pointer[1] - gesture->last[1]);
    if (fabs(right) > FIRN_MOST_SIZE || (right == 0 && down == 0)) return; // ImGui puts a lost pointer far away.
    gesture->moved |= hypotf(pointer[0] - gesture->start[0], pointer[1] - gesture->start[1]) > CLICK_SLACK;
    if (!gesture->moved) return;
    gesture->last[0] = pointer[0];
    gesture->last[1] = pointer[1];
    double height = (double)viewer->view.height;
    if (is_brushing(viewer)) {
        request_at_pointer(viewer, REQUEST_DAB);
    } else if (gesture->button == BUTTON_MIDDLE || viewer->input.shift) {
        camera_pan(viewer_move(viewer), -right / height, down / height);
    } else {
        camera_turn(viewer_move(viewer), right * TURN_A_UNIT, down * TURN_A_UNIT, viewer->flying);
    }
}

// A ring shows the brush's size on the voxels under the pointer.
static void show_brush(Viewer *viewer) {
    const Input *input = &viewer->input;
    if (viewer->brush.tool == TOOL_LOOK || input->pointer_taken || (viewer->gesture.held && !is_brushing(viewer)))
        return;
    if (!viewer->gesture.held && (input->pointer_moved || input->wheel != 0 || viewer->walking))
        request_at_pointer(viewer, REQUEST_HOVER);
    float diameter = (float)(viewer->report.voxel_height * viewer->brush.size) * viewer->view.height;
    if (diameter > 0) ui_draw_ring(input->pointer, diameter / 2);
}

static void run_pointer(Viewer *viewer) {
    const Input *input = &viewer->input;
    Gesture *gesture = &viewer->gesture;
    if (gesture->held) {
        follow_pointer(viewer);
        gesture->held = input->down[gesture->button];
        if (!gesture->held && !gesture->moved && gesture->button == BUTTON_LEFT && !is_brushing(viewer))
            request_at_pointer(viewer, REQUEST_PICK);
    }
    if (input->pointer_taken) return;
    for (int button = 0; button < BUTTON_COUNT && !gesture->held; button++)
        if (input->pressed[button]) begin_gesture(viewer, button);
    if (input->wheel == 0) return;
    double factor = pow(WHEEL_FACTOR, (double)input->wheel);
    if (viewer->flying) {
        camera_walk(viewer_move(viewer), 0, 0, 1 - factor);
    } else {
        camera_dolly(viewer_move(viewer), factor);
    }
}

static void walk(Viewer *viewer) {
    int right = ui_key_down('D') - ui_key_down('A'), rise = ui_key_down('E') - ui_key_down('Q');
    int ahead = ui_key_down('W') - ui_key_down('S');
    viewer->walking = right != 0 || rise != 0 || ahead != 0;
    double step =
        WALK_A_SECOND * fmin((double)viewer->input.seconds, LONGEST_STEP_SECONDS) * (viewer->input.shift ? HURRY : 1);
    if (viewer->walking) camera_walk(viewer_move(viewer), right * step, rise * step, ahead * step);
}

static void run_plain_keys(Viewer *viewer) {
    walk(viewer);
    if (ui_key_pressed('V')) viewer->flying = !viewer->flying;
    if (ui_key_pressed('P') && viewer->report.scene.animation_count > 0) viewer->playing = !viewer->playing;
    if (ui_key_pressed('F')) viewer_request(viewer, &(Request){.kind = REQUEST_FRAME, .index = -1});
    if (ui_key_pressed('N')) viewer_request(viewer, &(Request){.kind = REQUEST_DENOISE});
    for (Tool tool = 0; tool < TOOL_COUNT && viewer_has_voxels(viewer); tool++)
        if (ui_key_pressed((char)('1' + tool))) viewer->brush.tool = tool;
}

static void run_control_keys(Viewer *viewer) {
    int step = ui_key_pressed('Y') ? 1 : ui_key_pressed('Z') ? (viewer->input.shift ? 1 : -1) : 0;
    if (step != 0) viewer_request(viewer, &(Request){.kind = REQUEST_HISTORY, .index = step});
    if (ui_key_pressed('C')) viewer_copy_command(viewer);
    if (ui_key_pressed('O')) dialog_begin(viewer, DIALOG_OPEN);
    if (ui_key_pressed('P')) dialog_begin(viewer, DIALOG_SAVE_PICTURE);
    if (ui_key_pressed('S')) dialog_begin(viewer, DIALOG_SAVE_SCENE);
}

void controls_run(Viewer *viewer) {
    const Input *input = &viewer->input;
    viewer->walking = false;
    if (viewer->dialog != DIALOG_NONE) return;
    if (input->control && ui_key_pressed('Q')) viewer->leaving = LEAVING_TO_CLOSE;
    if (viewer->report.scene.number == 0) return;
    run_pointer(viewer);
    if (!input->keys_taken) (input->control ? run_control_keys : run_plain_keys)(viewer);
    show_brush(viewer);
}
