// The lanes that are due for a step.
#pragma once

#include "cpu/steps.h"

enum { WAVE_TILES = 8, WAVE_LANES = WAVE_TILES * TILE_PIXELS };

typedef struct {
    void *at[WAVE_LANES + 1];
    uint count;
} LaneList;

// Has no branch, which could not be foreseen.
static inline void lanes_add_if(LaneList *list, void *lane, bool wanted) {
    list->at[list->count] = lane;
    list->count += wanted;
}
