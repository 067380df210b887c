// The bar under the picture, and the cards that lie on it.
#include <math.h>

#include "../firn/progress.h"
#include "viewer.h"

static const double NEWS_SECONDS = 4, FAILURE_SECONDS = 12;
static const double BRIEF_SECONDS = 0.15; // Work that ends sooner is not worth a flash.
static const double PATIENT_SECONDS = 1;  // A slow frame is not worth one either.
enum { CARD_WIDTH = 380, MARGIN = 12 };

static void draw_activity(const Viewer *viewer) {
    const Report *report = &viewer->report;
    bool named = *report->activity;
    double start = named ? report->activity_start : viewer->waiting_since, seconds = seconds_now() - start;
    if (start == 0 || seconds < (named ? BRIEF_SECONDS : PATIENT_SECONDS)) return;
    const Area *view = &viewer->view;
    float width = fminf(CARD_WIDTH * viewer->input.scale, view->width);
    ui_begin_pane("activity", PANE_CARD, (Area){(view->width - width) / 2, 0.42f * view->height, width, 0});
    ui_text(INK_PLAIN, "%s", named ? report->activity : "Working");
    ui_same_line();
    ui_text(INK_FAINT, "%.0f s", seconds);
    ui_progress((float)(report->loading ? report->activity_fraction : -seconds));
    ui_end_pane();
}

static void draw_failures(const Viewer *viewer) {
    const char *shader = viewer->report.shader_failure.message;
    bool recent =
        viewer->tone != TONE_NEWS && *viewer->message.message && seconds_now() - viewer->message_at < FAILURE_SECONDS;
    if (!recent && !*shader) return;
    ui_begin_pane("failures", PANE_CARD, (Area){MARGIN, MARGIN, viewer->view.width - 2 * MARGIN, 0});
    if (recent) ui_text(viewer->tone == TONE_FAILURE ? INK_ALARM : INK_CAUTION, "%s", viewer->message.message);
    if (*shader) ui_text(INK_ALARM, "%s", shader);
    if (*shader) ui_text(INK_FAINT, "The last shaders that compiled are still running.");
    ui_end_pane();
}

static const char *controls_hint(const Viewer *viewer) {
    if (viewer->brush.tool != TOOL_LOOK) return "Drag to brush, right-drag to turn, Ctrl-click to take a material";
    return viewer->flying ? "Drag to look, W A S D Q E to fly, click to pick, double-click to focus"
                          : "Drag to orbit, Shift-drag to pan, click to pick, double-click to focus";
}

void status_draw(Viewer *viewer, Area bar) {
    const Report *report = &viewer->report;
    draw_activity(viewer);
    draw_failures(viewer);
    ui_begin_pane("status", PANE_BAR, bar);
    if (report->previewing || report->size[0] < viewer->wish.setup.settings.size[0]) {
        ui_text(INK_PLAIN, "Preview %ux%u, %.0f ms ", report->size[0], report->size[1], 1e3 * report->frame_seconds);
    } else {
        ui_text(INK_PLAIN, "%u sample%s%s ", report->spp, report->spp == 1 ? "" : "s",
                report->denoised   ? ", denoised"
                : report->finished ? ", finished"
                                   : "");
    }
    ui_same_line();
    if (*viewer->message.message && viewer->tone == TONE_NEWS && seconds_now() - viewer->message_at < NEWS_SECONDS) {
        ui_text(INK_ACCENT, "%s", viewer->message.message);
    } else {
        ui_text(INK_FAINT, "%s", controls_hint(viewer));
    }
    ui_end_pane();
}
