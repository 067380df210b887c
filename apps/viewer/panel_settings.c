// The sections that come from firn's table of settings. A row that is added there shows here by itself.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "camera.h"
#include "viewer.h"

enum { MOST_NUMBERS = 3, MOST_CHOICES = 16 };

// The window and its controls decide these.
static const char *const HIDDEN[] = {"size", "aov", "camera", "up", "panorama", "isometric", "orbit", "zoom", nullptr};

// Where dragging starts from "auto", and how fast it goes. Other numbers move in proportion to their size.
static const struct {
    const char *name, *start;
    double speed;
} HINTS[] = {{"sun", "65,45", 0.3},   {"time-of-day", "10", 0.02}, {"env-rotate", "0", 0.5},
             {"exposure", "0", 0.02}, {"fov", "35", 0.2},          {"spp", "64", 0},
             {"time", "10", 0},       {"noise", "0.02", 0},        {"clamp", "10", 0}};

static bool is_shown(const firn_setting *setting, const firn_settings *settings) {
    for (const char *const *name = HIDDEN; *name; name++)
        if (strcmp(*name, setting->name) == 0) return false;
    if (strcmp(setting->name, "fov") == 0) return !isnan(settings->fov);
    return strcmp(setting->name, "ortho") == 0 ? !isnan(settings->ortho) : !setting->loading;
}

static bool is_camera_setting(const firn_setting *setting) { return strcmp(setting->group, "Camera") == 0; }

// Fills `values` from the setting's text or, where it has none, with numbers to start from.
static Drag prepare_drag(const Viewer *viewer, const firn_setting *setting, const char *text, double *values) {
    double distance = camera_distance(&viewer->wish.setup.settings);
    bool whole = setting->type == FIRN_SETTING_WHOLE, length = is_camera_setting(setting);
    const char *start = *text ? text : setting->fallback;
    Drag drag = {setting->least, setting->most, 0, !*text ? "auto" : whole ? "%.0f" : "%.4g"};
    for (size_t i = 0; i < sizeof HINTS / sizeof *HINTS; i++) {
        if (strcmp(HINTS[i].name, setting->name) != 0) continue;
        if (!*text) start = HINTS[i].start;
        drag.speed = HINTS[i].speed;
    }
    for (size_t i = 0; i < setting->count; i++) {
        char *end;
        values[i] = strtod(start, &end);
        if (end == start && length) values[i] = distance;
        start = end + (*end == ',');
    }
    if (drag.speed == 0) drag.speed = length ? distance / 1000 : fmax(fabs(values[0]), whole ? 10 : 0.05) / 100;
    return drag;
}

static void draw_numbers(Viewer *viewer, const firn_setting *setting, const char *text) {
    double values[MOST_NUMBERS];
    if (setting->count > MOST_NUMBERS ||
        !ui_drag(values, (int)setting->count, prepare_drag(viewer, setting, text, values)))
        return;
    char changed[PATH_BYTES];
    int used = 0;
    for (size_t i = 0; i < setting->count; i++)
        used += snprintf(changed + used, sizeof changed - used,
                         setting->type == FIRN_SETTING_WHOLE ? "%s%.0f" : "%s%.12g", i > 0 ? "," : "", values[i]);
    viewer_set(viewer, setting->name, changed);
}

// A text that is none of the choices, such as "vulkan:1", goes by its start.
static void draw_choice(Viewer *viewer, const firn_setting *setting, const char *text) {
    int count = 0, chosen = 0;
    for (; setting->choices[count]; count++)
        if (strlen(setting->choices[count]) == strcspn(text, ":") &&
            strncmp(setting->choices[count], text, strcspn(text, ":")) == 0)
            chosen = count;
    if (ui_choice(&chosen, setting->choices, count)) viewer_set(viewer, setting->name, setting->choices[chosen]);
}

// The words in small letters in a syntax such as "none|sky|FILE" get a button each.
static void draw_keywords(Viewer *viewer, const firn_setting *setting, const char *text) {
    char syntax[NAME_BYTES], *rest, *words[MOST_CHOICES];
    int count = 0;
    snprintf(syntax, sizeof syntax, "%s", setting->syntax);
    for (char *word = strtok_r(syntax, "|", &rest); word && count < MOST_CHOICES; word = strtok_r(nullptr, "|", &rest))
        if (*word >= 'a' && *word <= 'z') words[count++] = word;
    for (int i = 0; i < count; i++) {
        if (i > 0) ui_same_line();
        if (ui_button(words[i], (ButtonStyle){.share = count, .selected = strcmp(words[i], text) == 0}))
            viewer_set(viewer, setting->name, words[i]);
    }
}

static void draw_setting(Viewer *viewer, const firn_setting *setting) {
    firn_settings settings = setup_settings(&viewer->wish.setup);
    if (!is_shown(setting, &settings)) return;
    char text[PATH_BYTES], help[PATH_BYTES];
    bool given = firn_settings_get(&settings, setting->name, text, sizeof text), on = strcmp(text, "on") == 0;
    bool places_camera =
        is_camera_setting(setting) && strcmp(setting->name, "aperture") != 0 && strcmp(setting->name, "focus") != 0;
    bool resettable = given && setting->fallback && !places_camera;
    snprintf(help, sizeof help, "%s.%s%s", setting->help, setting->fallback ? "\nDefault: " : "",
             setting->fallback ? setting->fallback : "");
    ui_label(setting->name, help, resettable);
    switch (setting->type) {
    case FIRN_SETTING_WHOLE:
    case FIRN_SETTING_REAL: draw_numbers(viewer, setting, text); break;
    case FIRN_SETTING_CHOICE:
    case FIRN_SETTING_DEVICE: draw_choice(viewer, setting, text); break;
    case FIRN_SETTING_FLAG:
        if (ui_check(&on)) viewer_set(viewer, setting->name, on ? "on" : "off");
        break;
    default:
        if (ui_text_field(text, sizeof text, "auto", false)) viewer_set(viewer, setting->name, text);
    }
    if (resettable && ui_reset()) viewer_set(viewer, setting->name, "");
    if (setting->type == FIRN_SETTING_TEXT) draw_keywords(viewer, setting, text);
}

static void draw_views(Viewer *viewer) {
    const SceneReport *scene = &viewer->report.scene;
    const char *names[MOST_CAMERAS + 2] = {"Go to...", "The whole scene (F)"};
    int count = 2, chosen = 0;
    for (size_t i = 0; i < scene->info.cameras && i < MOST_CAMERAS; i++) names[count++] = scene->cameras[i];
    ui_label("view", nullptr, false);
    if (ui_choice(&chosen, names, count) && chosen > 0)
        viewer_request(viewer, &(Request){.kind = REQUEST_FRAME, .index = chosen - 2});
}

void panel_camera(Viewer *viewer) {
    if (!ui_section("Camera", !viewer_has_voxels(viewer))) return;
    if (ui_button("Orbit", (ButtonStyle){.share = 2, .selected = !viewer->flying, .help = "V switches"}))
        viewer->flying = false;
    ui_same_line();
    if (ui_button("Fly", (ButtonStyle){.share = 2, .selected = viewer->flying, .help = "V switches"}))
        viewer->flying = true;
    draw_views(viewer);
    int projection = camera_projection(&viewer->wish.setup.settings);
    ui_label("projection", nullptr, false);
    if (ui_choice(&projection, (const char *const[]){"perspective", "orthographic", "panorama"}, 3))
        camera_set_projection(viewer_move(viewer), (firn_projection)projection);
    for (size_t i = 0; firn_setting_at(i); i++)
        if (is_camera_setting(firn_setting_at(i))) draw_setting(viewer, firn_setting_at(i));
}

void panel_settings(Viewer *viewer) {
    const char *group = "";
    bool open = false;
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        if (setting->loading || is_camera_setting(setting)) continue;
        if (strcmp(group, setting->group) != 0)
            open = ui_section(setting->group, strcmp(setting->group, "Lighting") == 0);
        group = setting->group;
        if (open) draw_setting(viewer, setting);
    }
}
