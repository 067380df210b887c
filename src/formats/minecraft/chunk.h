// A column of 16 x 16 blocks, in every layout since McRegion. One file can mix versions and editors write wrong version
// numbers, so the tags that are present decide.
#pragma once

#include "formats/minecraft/palette.h"

typedef struct {
    int32_t x, z; // Where it says that it is, in chunks.
    bool finished;
    Nbt sections;
    Nbt biomes;       // Before 1.18.
    Nbt blocks, data; // McRegion has these in place of sections.
} Chunk;

// False if the tree is no chunk of blocks.
bool chunk_from_nbt(Nbt root, Chunk *chunk);
// Puts it on the palette's canvas, at its x and z.
[[nodiscard]] bool chunk_put(const Chunk *chunk, Palette *palette, firn_error *error);
