// Finds a dimension's region files among the files of a store, wherever the world lies in it.
#pragma once

#include "formats/minecraft/region.h"

typedef List(RegionName) RegionNames;

enum { DIMENSION_SIZE = 256 };

extern const char BEDROCK_MESSAGE[];

// What else is known of the dimension that was chosen.
typedef struct {
    char name[DIMENSION_SIZE]; // "overworld", "nether", "end" or "namespace:name".
    char world[PATH_SIZE];     // Its world's folder in the store: empty, or ending in a slash.
} Dimension;

// The name as Dimension has it.
const char *dimension_short_name(const char *dimension);

// A NULL `dimension` is the overworld, or the first of the others where there is none. `path` names the input in
// warnings. The names point into the store.
[[nodiscard]] bool dimension_regions(const Store *store, const char *path, const char *dimension, RegionNames *regions,
                                     Dimension *chosen, firn_error *error);
