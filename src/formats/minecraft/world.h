// Reads region files onto a canvas, on all cores. A damaged chunk or file gets a warning, and the rest is read.
#pragma once

#include "formats/minecraft/dimension.h"
#include "formats/minecraft/import.h"

typedef struct {
    const char *path; // Names the input in warnings.
    Store *store;
    RegionNames regions;
    firn_chunks chunks;
} World;

// The ImportReader of a World.
[[nodiscard]] bool world_read(Import *import, const void *world, firn_error *error);
