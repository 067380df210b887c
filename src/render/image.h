// A finished picture, with what is needed to denoise it and show it.
#pragma once

#include "firn.h"

// Rows run from the top.
struct firn_image {
    uint32_t width, height;
    float *rgba;   // Linear radiance, and alpha. Alpha is 1 unless `transparent`; the colour is premultiplied.
    float *guides; // GUIDE_FLOATS a pixel.

    firn_mode mode; // Outside FIRN_MODE_PATH, `rgba` holds data: albedo, unit normals, distance, or display colours.
    firn_switch denoise;
    double exposure; // NaN is automatic.
    firn_tonemap tonemap;
    bool transparent;
    firn_stats stats;
};

// What the camera's rays first met, averaged over the pixel: albedo, the share of rays that met a surface at all, the
// normal in world space, and the distance.
enum { GUIDE_ALBEDO = 0, GUIDE_COVERAGE = 3, GUIDE_NORMAL = 4, GUIDE_DEPTH = 7, GUIDE_FLOATS = 8 };
