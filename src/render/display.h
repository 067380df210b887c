// From radiance or data to the 8-bit sRGB that a screen shows.
#pragma once

#include "kernel/display.h"
#include "render/image.h"
#include "scene/scene.h"

// Straight, and with a scale of 1 where that is to be metered.
Display display_from(firn_mode mode, double exposure, firn_tonemap curve);
bool display_is_metered(firn_mode mode, double exposure);
float display_metered_scale(firn_mode mode, firn_tonemap curve, double time_of_day,
                            const MeterCell cells[static METER_CELLS]);
float display_image_scale(const firn_image *image);

// With `straight`, colours are divided by alpha, as PNG stores them; otherwise they lie over black. The caller frees
// `bitmap->rgba`.
[[nodiscard]] bool display_bitmap(const firn_image *image, bool straight, Bitmap *bitmap, firn_error *error);
