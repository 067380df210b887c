// The paths of outputs, with blanks that tell them apart: %d or %04d, {name}, {path}, {index} and {shard}.
#pragma once

#include <firn.h>

#include "paths.h"

// A blank for which there is nothing here stays as it is written.
typedef struct {
    const char *input; // In a batch: for {name}, {path} and {index}.
    size_t index;
    bool sharded, numbered;
    uint32_t shard;
    size_t number;
} Blanks;

// What comes from an input's name is one part of a path, and has no control characters.
[[nodiscard]] bool pattern_fill(const char *pattern, Blanks blanks, Path *path, firn_error *error);
bool pattern_has_number(const char *pattern);
