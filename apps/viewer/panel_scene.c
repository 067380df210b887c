// The sections that change the scene itself: its voxels, the picked material and its lights.
#include <math.h>
#include <stdio.h>

#include "camera.h"
#include "viewer.h"

static const double MOST_STRENGTH = 1e15, DEGREE = M_PI / 180;

static bool slide(const char *label, float *value, float least, float most) {
    ui_label(label, nullptr, false);
    return ui_slider(value, least, most, "%.2f");
}

static bool choose_color(const char *label, float color[static 3]) {
    ui_label(label, nullptr, false);
    return ui_color(color);
}

// Light is edited as a colour whose brightest channel is 1, and a strength.
static bool edit_light(const char *color_label, const char *strength_label, float light[static 3]) {
    double strength = (double)fmaxf(light[0], fmaxf(light[1], light[2]));
    float tint[3];
    for (int i = 0; i < 3; i++) tint[i] = strength > 0 ? light[i] / (float)strength : 1;
    ui_label(strength_label, nullptr, false);
    bool changed = ui_drag(&strength, 1, (Drag){0, MOST_STRENGTH, fmax(strength, 1) / 100, "%.4g"});
    if (strength > 0) changed |= choose_color(color_label, tint);
    for (int i = 0; changed && i < 3; i++) light[i] = tint[i] * (float)strength;
    return changed;
}

static void draw_history(Viewer *viewer) {
    const Report *report = &viewer->report;
    if (ui_button("Undo", (ButtonStyle){.share = 2, .disabled = !report->can_undo, .help = "Ctrl+Z"}))
        viewer_request(viewer, &(Request){.kind = REQUEST_HISTORY, .index = -1});
    ui_same_line();
    if (ui_button("Redo", (ButtonStyle){.share = 2, .disabled = !report->can_redo, .help = "Ctrl+Y"}))
        viewer_request(viewer, &(Request){.kind = REQUEST_HISTORY, .index = 1});
}

void panel_brush(Viewer *viewer) {
    static const char *const TOOLS[TOOL_COUNT][2] = {{"Look", "1"}, {"Add", "2"}, {"Erase", "3"}, {"Paint", "4"}};
    Brush *brush = &viewer->brush;
    if (!viewer_has_voxels(viewer) || !ui_section("Voxels", true)) return;
    for (Tool tool = 0; tool < TOOL_COUNT; tool++) {
        if (tool > 0) ui_same_line();
        if (ui_button(TOOLS[tool][0],
                      (ButtonStyle){.share = TOOL_COUNT, .selected = brush->tool == tool, .help = TOOLS[tool][1]}))
            brush->tool = tool;
    }
    float size = (float)brush->size;
    ui_label("brush size", "The ball's diameter, in voxels", false);
    if (ui_slider(&size, 1, MOST_BRUSH_SIZE, "%.0f")) brush->size = (int)lroundf(size);
    if (choose_color("brush colour", brush->color)) brush->voxel = 0;
    ui_label("material", "Click a voxel to take its material, or choose a colour", false);
    ui_text(INK_PLAIN, "%s", brush->voxel != 0 ? viewer->brush_name : "matt paint");
    draw_history(viewer);
}

void panel_material(Viewer *viewer) {
    firn_material *material = &viewer->material;
    uint32_t id = viewer->report.pick.id.id;
    if (id == 0 || !ui_section("Picked material", true)) return;
    if (*viewer->report.pick.name) ui_text(INK_PLAIN, "%s", viewer->report.pick.name);
    bool changed = choose_color("base colour", material->base_color);
    changed |= slide("metallic", &material->metallic, 0, 1);
    changed |= slide("roughness", &material->roughness, 0, 1);
    changed |= slide("transmission", &material->transmission, 0, 1);
    changed |= slide("ior", &material->ior, 1, 3);
    changed |= slide("clearcoat", &material->clearcoat, 0, 1);
    changed |= edit_light("glow colour", "emission", material->emission);
    if (changed)
        viewer_request(viewer, &(Request){.kind = REQUEST_SET_MATERIAL, .index = (int)id, .material = *material});
}

// As --sun counts: the azimuth and elevation that the light comes from.
static bool edit_direction(double direction[static 3]) {
    double angles[2] = {atan2(-direction[0], -direction[2]) / DEGREE,
                        atan2(-direction[1], hypot(direction[0], direction[2])) / DEGREE};
    ui_label("comes from", "Azimuth and elevation, in degrees", false);
    if (!ui_drag(angles, 2, (Drag){-360, 360, 0.3, "%.1f"})) return false;
    double azimuth = angles[0] * DEGREE, elevation = fmin(fmax(angles[1], -89.9), 89.9) * DEGREE;
    direction[0] = -sin(azimuth) * cos(elevation);
    direction[1] = -sin(elevation);
    direction[2] = -cos(azimuth) * cos(elevation);
    return true;
}

static bool edit_cone(firn_light *light) {
    double angles[2] = {(double)light->inner_angle / DEGREE, (double)light->outer_angle / DEGREE};
    ui_label("cone", "The inner and the outer angle from the axis, in degrees", false);
    if (!ui_drag(angles, 2, (Drag){0, 90, 0.2, "%.1f"})) return false;
    light->inner_angle = (float)(angles[0] * DEGREE);
    light->outer_angle = (float)(fmax(angles[1], 0.1) * DEGREE);
    return true;
}

static void choose_light(Viewer *viewer, int count) {
    static const char *const TYPES[] = {"directional", "point", "spot"};
    char texts[MOST_LIGHTS][24];
    const char *names[MOST_LIGHTS];
    for (int i = 0; i < count; i++) {
        snprintf(texts[i], sizeof texts[i], "%d: %s", i, TYPES[viewer->lights[i].type]);
        names[i] = texts[i];
    }
    ui_label("light", nullptr, false);
    ui_choice(&viewer->light, names, count);
}

void panel_lights(Viewer *viewer) {
    size_t count = viewer->report.scene.info.lights;
    if (count == 0 || !ui_section("The scene's lights", false)) return;
    choose_light(viewer, count < MOST_LIGHTS ? (int)count : MOST_LIGHTS);
    firn_light *light = &viewer->lights[viewer->light];
    bool distant = light->type == FIRN_LIGHT_DIRECTIONAL;
    bool changed = edit_light("light colour", distant ? "lux" : "candela", light->intensity);
    if (!distant) {
        ui_label("position", nullptr, false);
        double speed = camera_distance(&viewer->wish.setup.settings) / 500;
        changed |= ui_drag(light->position, 3, (Drag){-MOST_STRENGTH, MOST_STRENGTH, speed, "%.3g"});
    }
    if (light->type != FIRN_LIGHT_POINT) changed |= edit_direction(light->direction);
    if (light->type == FIRN_LIGHT_SPOT) changed |= edit_cone(light);
    if (changed) viewer_request(viewer, &(Request){.kind = REQUEST_SET_LIGHT, .index = viewer->light, .light = *light});
}
