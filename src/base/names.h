// One of a list of things, as a user picks it: by its name, or by its number.
#pragma once

#include "firn.h"

typedef struct {
    const char *kind, *owner; // For messages, such as "camera" and "the scene".
    size_t count;
    const char *(*name_at)(const void *items, size_t index); // Never NULL.
    const void *items;
} Names;

// A name comes before an index. The message lists what there is.
[[nodiscard]] bool names_find(const Names *names, const char *wanted, size_t *index, firn_error *error);
