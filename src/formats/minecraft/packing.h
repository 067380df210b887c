// Palette indices packed into big-endian 64-bit words, each word filled from its lowest bit.
#pragma once

#include "formats/minecraft/palette.h"

// The bits that an index into the palette takes.
unsigned packed_bits(const Palette *palette, unsigned fewest);

// Indices that span words: `count` of them from the one at `first`, all of which `words` must hold. False for an index
// outside the palette.
[[nodiscard]] bool unpack_spanning(Bytes words, unsigned bits, size_t first, size_t count, const Palette *palette,
                                   firn_voxel *cells);

// A chunk's section. Whether its indices span words (before 1.16) shows in the number of words.
[[nodiscard]] bool unpack_section(Bytes words, const Palette *palette, firn_voxel cells[static SECTION_CELLS],
                                  firn_error *error);
