// Where a value stands in a JSON text, which the parser does not keep.
#pragma once

#include <jansson.h>

#include "base/file.h"

typedef struct {
    size_t line, column; // From 1. Columns count characters.
} TextPosition;

// Of the member `key` of `place` or, where there is no such member, of `place`. `root` was parsed from `text`, which
// has no key twice in an object and is followed by a zero byte.
TextPosition json_position(Bytes text, const json_t *root, const json_t *place, const char *key);
