// Reads region files onto a canvas, on all cores. A damaged chunk or file gets a warning, and the rest is read.
#pragma once

#include "formats/canvas.h"
#include "formats/minecraft/dimension.h"

typedef struct {
    const char *path; // Names the input in warnings.
    Store *store;
    RegionNames regions;
    firn_chunks chunks;
} World;

// The CanvasPainter of a World.
[[nodiscard]] bool world_paint(Canvas *canvas, const void *world, firn_error *error);
