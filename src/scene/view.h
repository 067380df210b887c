// The camera and the picture size that a render uses, once the scene's cameras and the settings are weighed.
#pragma once

#include "firn.h"

typedef struct {
    uint32_t width, height;
    firn_projection projection;
    firn_transform transform; // A rotation and a translation.
    double half_extent[2];    // Half the picture's width and height: at distance 1, or in scene units if orthographic.
    double near, far;         // Along the view axis. `far` may be infinite.
    double lens_radius;       // Scene units; 0 is a pinhole.
    double focus_distance;
    enum { VIEW_FITTED, VIEW_PLACED, VIEW_OF_FILE } source;
    double middle[3]; // What a fitted view is fitted around.
    bool roofless;    // It looks into worlds from above, with their roofs taken off.
    bool indoors;     // It is under a world's roof, where it is always night.
} View;

[[nodiscard]] bool view_choose(const firn_scene *scene, const firn_settings *settings, View *view, firn_error *error);
firn_camera view_camera(const View *view);

static inline bool mode_shows_light(firn_mode mode) { return mode == FIRN_MODE_PATH || mode == FIRN_MODE_REALTIME; }
