// Tells a format by its first bytes.
#pragma once

#include <string.h>

#include "base/file.h"

static inline bool has_magic(Bytes bytes, const char *magic) {
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}
