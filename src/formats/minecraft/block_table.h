// What vanilla blocks look like, from blocks.txt. Thread-safe.
#pragma once

#include "formats/minecraft/block_state.h"

enum { BLOCK_NAME_SIZE = 256 };

typedef struct {
    char name[BLOCK_NAME_SIZE]; // With its namespace, and the properties that set it apart from the default state.
    firn_voxel_material material;
    bool known;
} BlockLook;

// The one place that decides which states are distinct materials. Each costs sharing in the DAG, so a property stays
// only if it changes the look. Every unknown block keeps its name and has the same neutral look.
BlockLook block_look(const BlockState *state);
