// One load of Minecraft's blocks, in three steps: a reader puts them on a canvas, each is settled among its neighbours,
// and the finished volume is given models.
#pragma once

#include "formats/canvas.h"
#include "formats/minecraft/looks/looks.h"
#include "formats/minecraft/survey.h"

// What settling needs to know of a material.
enum {
    TRAIT_FACING = 3, // Clockwise from north.
    TRAIT_TOP = 1 << 2,
    TRAIT_SOLID = 1 << 3,
    TRAIT_WATER = 1 << 4,
    TRAIT_LAVA = 1 << 5,
    TRAIT_OLD = 1 << 6, // It has come from a numeric id, which leaves out what follows from its neighbours.
    TRAIT_FLOWING = 1 << 7,
    TRAIT_FAMILY_SHIFT = 8
};

typedef struct {
    Canvas *canvas;
    firn_blocks blocks;
    Looks looks;
    Survey survey;
    _Atomic uint16_t traits[MOST_VOXEL_MATERIALS + 1];
} Import;

typedef bool ImportReader(Import *import, const void *context, firn_error *error);

// Adds a volume to the scene. `path` names the input in warnings.
[[nodiscard]] bool import_blocks(firn_scene *scene, const char *path, const firn_load_options *options, VoxelSite site,
                                 ImportReader *read, const void *context, firn_error *error);

// The one place that decides which states are distinct materials. Each costs sharing in the DAG, so a name keeps only
// the properties that differ from the default and change the look. Thread-safe; 0 after a failure.
firn_voxel import_voxel(Import *import, const BlockState *given);

// In settle.c.
uint16_t block_traits(Import *import, const BlockState *state, const BlockFacts *facts);
[[nodiscard]] bool import_settle(Import *import, firn_error *error);
