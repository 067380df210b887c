// Blocks from before 1.13 as modern states, from legacy_blocks.txt. Thread-safe.
#pragma once

#include "formats/minecraft/block_state.h"

// A block was a 12-bit id with a 4-bit data value.
enum { LEGACY_IDS = 1 << 12, LEGACY_DATA_VALUES = 16 };

// False for an id that the game itself never used.
bool legacy_state(unsigned id, unsigned data, BlockState *state);
// The id that had this name in 1.12, or -1.
int legacy_id(Bytes name);
// Replaces a state that has a name of 1.12. False if it has none.
bool legacy_modernize(BlockState *state);

// Half a byte each, the even index in the low half.
static inline unsigned nibble_at(const uint8_t *nibbles, size_t index) {
    return nibbles[index / 2] >> (4 * (index % 2)) & 0xf;
}
