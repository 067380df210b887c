// From radiance or data to the 8-bit sRGB that a screen shows.
#pragma once

#include "render/image.h"
#include "scene/scene.h"

// With `straight`, colours are divided by alpha, as PNG stores them; otherwise they lie over black. The caller frees
// `bitmap->rgba`.
[[nodiscard]] bool display_bitmap(const firn_image *image, bool straight, Bitmap *bitmap, firn_error *error);
