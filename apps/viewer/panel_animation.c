// The section that chooses an animation and a time in it.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer.h"

// -1 where the setup leaves the choice to firn. The report's names start with their index.
static int chosen_animation(const SceneReport *scene, const char *wanted) {
    if (!*wanted) return -1;
    for (int i = 0; i < scene->animation_count; i++)
        if (strcmp(strchr(scene->animations[i].name, ' ') + 1, wanted) == 0) return i;
    long index = strtol(wanted, nullptr, 10);
    return index >= 0 && index < scene->animation_count ? (int)index : -1;
}

static void set_time(Viewer *viewer, double seconds) {
    viewer->wish.setup.settings.at = seconds;
    viewer->wish_changed = true;
}

static void choose_animation(Viewer *viewer, int chosen) {
    const SceneReport *scene = &viewer->report.scene;
    const char *names[MOST_ANIMATIONS + 1] = {"auto"};
    for (int i = 0; i < scene->animation_count; i++) names[i + 1] = scene->animations[i].name;
    int row = chosen + 1;
    ui_label("animation", "auto plays the first, with those that move something else", false);
    if (!ui_choice(&row, names, scene->animation_count + 1)) return;
    char *text = viewer->wish.setup.animation;
    *text = 0;
    if (row > 0) snprintf(text, PATH_BYTES, "%d", row - 1);
    set_time(viewer, 0);
}

void panel_animation(Viewer *viewer) {
    const SceneReport *scene = &viewer->report.scene;
    if (scene->animation_count == 0) return;
    int chosen = chosen_animation(scene, viewer->wish.setup.animation);
    double length = scene->animations[chosen < 0 ? 0 : chosen].seconds, at = fmax(viewer->wish.setup.settings.at, 0);
    if (viewer->playing && length > 0) set_time(viewer, fmod(at + (double)viewer->input.seconds, length));
    if (!ui_section("Animation", true)) return;
    if (scene->animation_count > 1) choose_animation(viewer, chosen);
    float shown = (float)at;
    ui_label("at", nullptr, false);
    if (ui_slider(&shown, 0, (float)length, "%.2f s")) set_time(viewer, (double)shown);
    if (ui_button("Play", (ButtonStyle){.share = 1, .selected = viewer->playing, .help = "P"}))
        viewer->playing = !viewer->playing;
}
