// The one way to read untrusted bytes. A read past the end yields zeros and sets `overrun`, which stays set, so a
// parser checks once after a group of reads.
#pragma once

#include <string.h>

#include "base/file.h"

typedef struct {
    const uint8_t *at;
    size_t left;
    bool overrun;
} Cursor;

static inline Cursor cursor_over(Bytes bytes) { return (Cursor){bytes.data, bytes.size, false}; }

// The next `count` elements of `size` bytes, or no bytes at all.
static inline Bytes cursor_take(Cursor *cursor, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > cursor->left) {
        *cursor = (Cursor){cursor->at, 0, true};
        return (Bytes){};
    }
    Bytes taken = {cursor->at, total};
    if (total > 0) cursor->at += total;
    cursor->left -= total;
    return taken;
}

// An unsigned little-endian number of 1 to 8 bytes.
static inline uint64_t cursor_little(Cursor *cursor, size_t size) {
    uint64_t value = 0;
    Bytes bytes = cursor_take(cursor, size, 1);
    if (bytes.data) memcpy(&value, bytes.data, size);
    return value;
}

// An unsigned big-endian number of 1 to 8 bytes.
static inline uint64_t cursor_big(Cursor *cursor, size_t size) {
    return __builtin_bswap64(cursor_little(cursor, size)) >> (64 - 8 * size);
}
