// The panel beside the picture: what can be done, the sections, and what rendering costs.
#include "viewer.h"

static void draw_scene_facts(const SceneReport *scene) {
    char name[PATH_BYTES];
    file_name(inputs_at(&scene->inputs, 0), name);
    ui_text(INK_ACCENT, "%s%s", name, scene->inputs.count > 1 ? " and more" : "");
    const struct {
        const char *name;
        double count;
    } parts[] = {{"triangles", (double)scene->info.triangles}, {"voxels", (double)scene->info.voxels}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        double count = parts[i].count;
        if (count >= 1e6) ui_text(INK_FAINT, "%.1f million %s", count / 1e6, parts[i].name);
        if (count > 0 && count < 1e6) ui_text(INK_FAINT, "%.0f %s", count, parts[i].name);
    }
}

static void draw_actions(Viewer *viewer) {
    if (ui_button("Open...", (ButtonStyle){.share = 3, .help = "Ctrl+O, or drop a file on the window"}))
        dialog_begin(viewer, DIALOG_OPEN);
    ui_same_line();
    if (ui_button("Save...", (ButtonStyle){.share = 3,
                                           .selected = viewer->report.unsaved,
                                           .help = "Ctrl+S: the scene with its view, or its voxels"}))
        dialog_begin(viewer, DIALOG_SAVE_SCENE);
    ui_same_line();
    if (ui_button("Picture...", (ButtonStyle){.share = 3, .help = "Ctrl+P: saves the picture"}))
        dialog_begin(viewer, DIALOG_SAVE_PICTURE);
    if (ui_button("Copy command", (ButtonStyle){.share = 2, .help = "Ctrl+C: the firn render command for this view"}))
        viewer_copy_command(viewer);
    ui_same_line();
    if (ui_button("Denoise", (ButtonStyle){.share = 2,
                                           .selected = viewer->report.denoised,
                                           .help = "N: shows the picture so far without its noise; again, samples on"}))
        viewer_request(viewer, &(Request){.kind = REQUEST_DENOISE});
}

static void draw_costs(const Report *report) {
    const firn_session_info *info = &report->session;
    const double mebibyte = 0x1p20;
    if (!info->stats.tracer || !ui_section("Performance", true)) return;
    ui_text(INK_PLAIN, "%s (%s)", info->stats.device, info->stats.tracer);
    ui_label("picture", nullptr, false);
    ui_text(INK_PLAIN, "%ux%u, %u spp", report->size[0], report->size[1], report->spp);
    ui_label("frame time", "A real-time frame, or a sample of every pixel", false);
    ui_text(INK_PLAIN, "%.1f ms", 1e3 * report->frame_seconds);
    ui_label("memory", "The most that the process and the GPU have held", false);
    ui_text(INK_PLAIN, "%.0f MiB", (double)info->stats.host_bytes / mebibyte);
    if (info->stats.device_bytes > 0) {
        ui_same_line();
        ui_text(INK_PLAIN, "+ %.0f on the GPU", (double)info->stats.device_bytes / mebibyte);
    }
    for (size_t i = 0; info->passes[i].name; i++) {
        ui_label(info->passes[i].name, "The GPU's time in this pass", false);
        ui_text(INK_PLAIN, "%.2f ms", 1e3 * info->passes[i].seconds);
    }
}

void panel_draw(Viewer *viewer, Area area) {
    ui_begin_pane("panel", PANE_SIDE, area);
    if (viewer->report.scene.number > 0) {
        draw_scene_facts(&viewer->report.scene);
        ui_gap();
        draw_actions(viewer);
        ui_gap();
        panel_brush(viewer);
        panel_material(viewer);
        panel_animation(viewer);
        panel_camera(viewer);
        panel_settings(viewer);
        panel_lights(viewer);
        draw_costs(&viewer->report);
    }
    ui_end_pane();
}
