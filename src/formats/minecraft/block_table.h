// What is known of vanilla blocks, from blocks.txt. Thread-safe.
#pragma once

#include "formats/minecraft/block_state.h"
#include "kernel/dialect.h"

enum { BLOCK_NAME_SIZE = 512, BRIGHTEST_LEVEL = 15 };

// tools/make_block_table.py explains them.
typedef enum {
    KIND_OPAQUE,
    KIND_THIN,
    KIND_LAMP,
    KIND_METAL,
    KIND_GLASS,
    KIND_ICE,
    KIND_WATER,
    KIND_INVISIBLE
} BlockKind;

typedef struct {
    const char *name;     // The present one. NULL for an unknown block, which is grey and has no light.
    const char *defaults; // "key=value,..."
    BlockKind kind;
    vec3 color;
    vec3 emission;         // Of a whole cube that gives this state's light.
    const char *light_key; // Starts with the property that sets this light apart from the default state's, or is NULL.
} BlockFacts;

BlockFacts block_facts(const BlockState *state);
// The state under its present name, with the defaults of the properties that it lacks.
BlockState block_completed(const BlockState *state);
// Whether a completed state's cell holds water.
bool block_is_wet(const BlockState *state, const BlockFacts *facts);
// What a completed state looks like as a plain cube. Where it has a model, this is only what else is in its cell.
firn_voxel_material block_material(const BlockState *state, const BlockFacts *facts, firn_blocks blocks);

// The block whose textures one takes, such as oak_planks for oak_stairs. Often that is the block itself.
const char *block_base(const char *name);
// A name that the block had before, or NULL.
const char *block_former_name(const char *name);

// From RRGGBB in sRGB.
vec3 color_from_hex(const char *hex);
float level_radiance(float level);
