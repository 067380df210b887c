// Finds a dimension's region files among the files of a store, wherever the world lies in it.
#pragma once

#include "formats/minecraft/region.h"

typedef List(RegionName) RegionNames;

extern const char BEDROCK_MESSAGE[];

// A NULL `dimension` is the overworld, or the first of the others where there is none. `path` names the input in
// warnings. The names point into the store.
[[nodiscard]] bool dimension_regions(const Store *store, const char *path, const char *dimension, RegionNames *regions,
                                     firn_error *error);
