// Spells out small image files byte by byte from their specifications, with none of the libraries that read them.
#pragma once

#include "support/test.h"

typedef struct {
    uint8_t data[4096];
    size_t size;
} SmallFile;

static inline Bytes small_bytes(const SmallFile *file) { return (Bytes){file->data, file->size}; }
void small_put(SmallFile *file, const void *data, size_t size);
void small_put_big(SmallFile *file, uint64_t value, size_t size);
void small_put_little(SmallFile *file, uint64_t value, size_t size);

// The bytes of a string literal, without its last zero.
#define LITERAL(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})
#define small_put_literal(file, text) small_put(file, text, sizeof(text) - 1)

enum { SPELLED_GREY = 0, SPELLED_RGB = 2, SPELLED_PALETTE = 3, SPELLED_GREY_ALPHA = 4, SPELLED_RGBA = 6 };

typedef struct {
    uint32_t width, height;
    uint8_t depth, color_type;
    bool interlaced;
    Bytes rows;                         // Each starts with its filter's number.
    Bytes palette, transparency, gamma; // Chunks that are left out where empty.
} PngSpelling;

SmallFile spell_png(PngSpelling spelling);
// One opaque texel of that red.
SmallFile spell_red_png(uint8_t red);

// 8x8 texels of one colour. One component is grey, three are YCbCr and four are inks as Photoshop stores them.
SmallFile spell_jpeg(const uint8_t *components, size_t count);

// A copy with a few bytes changed, or cut short.
SmallFile damaged_copy(Bytes original, uint64_t *seed);
