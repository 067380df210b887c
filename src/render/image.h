// A finished picture, with what is needed to denoise it and show it.
#pragma once

#include "formats/image/image.h"
#include "render/ids.h"
#include "scene/view.h"

// Rows run from the top.
struct firn_image {
    uint32_t width, height;
    float *rgba;   // Linear radiance, and alpha. Alpha is 1 unless `transparent`; the colour is premultiplied.
    float *guides; // GUIDE_FLOATS a pixel. NULL where nothing needs them.
    float *ids;    // ID_FLOATS a pixel. NULL unless `aov` asks for them.

    firn_mode mode; // Unless it shows light, `rgba` holds albedo, unit normals, distance, or display colours.
    firn_switch denoise;
    bool denoised;
    double exposure, time_of_day; // NaN is automatic.
    firn_tonemap tonemap;
    bool transparent;
    bool noisy_alpha; // It holds the ground's shadows.
    uint32_t aov;
    firn_stats stats;
    char *shard; // The note in a shard's file; otherwise NULL.
};

// What the camera's rays first met, averaged over the pixel: albedo, the share of rays that met a surface at all, the
// normal in world space, and the distance.
enum { GUIDE_ALBEDO = 0, GUIDE_COVERAGE = 3, GUIDE_NORMAL = 4, GUIDE_DEPTH = 7, GUIDE_FLOATS = 8 };

static inline size_t image_pixel_count(const firn_image *image) { return (size_t)image->width * image->height; }

// A black picture that carries the settings' choices, with guides if denoising, exposure or `aov` needs them.
firn_image *image_create(const firn_settings *settings, uint32_t width, uint32_t height, firn_error *error);

// Those that an EXR file holds or, for a shard, `all`. Returns their number.
enum { MOST_CHANNELS = 4 + GUIDE_FLOATS + ID_FLOATS };
size_t image_channels(const firn_image *image, bool all, Channel channels[static MOST_CHANNELS]);

// Denoises `rgba` in place. Data is left as it is.
[[nodiscard]] bool image_denoise(firn_image *image, firn_error *error);
// Takes an image or the NULL of a failure, and denoises it if its settings said FIRN_ON.
firn_image *image_finish(firn_image *image, firn_error *error);
