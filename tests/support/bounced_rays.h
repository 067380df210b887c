// Rays as a path tracer makes them, for comparing and timing tracers on the same work.
#pragma once

#include "render/shot.h"

// One ray through each pixel, tile by tile. `rays` has room for the picture's pixels. Returns their number.
uint32_t camera_rays(const Shot *shot, Ray *rays);

// Replaces the rays that hit something with a diffuse bounce from there, and drops the rest. Returns their number.
uint32_t bounce_rays(const Shot *shot, Ray *rays, const Hit *hits, uint32_t count);
