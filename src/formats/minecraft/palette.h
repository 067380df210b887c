// From the blocks that files name to the materials of a canvas. The three kinds of air are voxel 0.
#pragma once

#include "formats/minecraft/import.h"
#include "formats/minecraft/legacy_blocks.h"

enum { MOST_PALETTE_ENTRIES = 1 << 16, REMEMBERED_ENTRIES = 1 << 15, REMEMBERED_WAYS = 4 };

// One thread's memory of the entries that it has met: a world repeats a few thousand, millions of times. Zero it,
// then set `import` and `canvas`.
typedef struct {
    Import *import;
    Canvas *canvas;
    bool old_names; // Names are those of 1.12, where "grass" is a grass block.
    struct {
        uint64_t hash; // Of the entry's bytes.
        firn_voxel voxel;
    } remembered[REMEMBERED_ENTRIES + REMEMBERED_WAYS];
    firn_voxel legacy[LEGACY_IDS * LEGACY_DATA_VALUES]; // 0 until first needed.

    size_t count; // The list last read.
    firn_voxel voxels[MOST_PALETTE_ENTRIES];
} Palette;

firn_voxel palette_state_voxel(Palette *palette, BlockState state);
firn_voxel palette_learn_legacy(Palette *palette, unsigned id, unsigned data);

static inline firn_voxel palette_legacy_voxel(Palette *palette, unsigned id, unsigned data) {
    firn_voxel voxel = palette->legacy[id * LEGACY_DATA_VALUES + data];
    return voxel || id == 0 ? voxel : palette_learn_legacy(palette, id, data);
}

// Reads a list of block states into `voxels`.
[[nodiscard]] bool palette_read(Palette *palette, Nbt list, firn_error *error);
