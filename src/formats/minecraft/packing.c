#include "formats/minecraft/packing.h"

#include "base/error.h"

// An index of MOST_BITS cannot leave Palette's array, so the loops check only the highest that they met.
enum { WORD_BITS = 64, WORD_SIZE = 8, FEWEST_SECTION_BITS = 4, MOST_BITS = 16 };
static_assert(MOST_PALETTE_ENTRIES == 1 << MOST_BITS);

static uint64_t word_at(Bytes words, size_t index) {
    uint64_t word;
    memcpy(&word, words.data + WORD_SIZE * index, WORD_SIZE);
    return __builtin_bswap64(word);
}

unsigned packed_bits(const Palette *palette, unsigned fewest) {
    unsigned bits = fewest;
    while ((size_t)1 << bits < palette->count) bits++;
    return bits;
}

bool unpack_spanning(Bytes words, unsigned bits, size_t first, size_t count, const Palette *palette,
                     firn_voxel *cells) {
    size_t highest = 0;
    for (size_t i = 0, bit = first * bits; i < count; i++, bit += bits) {
        size_t word = bit / WORD_BITS, shift = bit % WORD_BITS;
        uint64_t value = word_at(words, word) >> shift;
        if (shift + bits > WORD_BITS) value |= word_at(words, word + 1) << (WORD_BITS - shift);
        size_t index = value & ((1u << bits) - 1);
        highest = index > highest ? index : highest;
        cells[i] = palette->voxels[index];
    }
    return highest < palette->count;
}

[[gnu::always_inline]] static inline size_t unpack_word(uint64_t word, unsigned bits, size_t count,
                                                        const Palette *palette, firn_voxel *cells) {
    size_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = word >> (i * bits) & ((1u << bits) - 1);
        highest = index > highest ? index : highest;
        cells[i] = palette->voxels[index];
    }
    return highest;
}

// Inlined where `bits` is a constant, so that the loop over a word unrolls.
[[gnu::always_inline]] static inline bool unpack_padded(Bytes words, unsigned bits, const Palette *palette,
                                                        firn_voxel *cells) {
    size_t per_word = WORD_BITS / bits, whole_words = SECTION_CELLS / per_word, rest = SECTION_CELLS % per_word;
    for (size_t i = 0; i < whole_words; i++, cells += per_word) {
        uint64_t word = word_at(words, i);
        if (i > 0 && word == word_at(words, i - 1)) { // Most of a world is long runs of air, stone or water.
            memcpy(cells, cells - per_word, per_word * sizeof *cells);
        } else if (unpack_word(word, bits, per_word, palette, cells) >= palette->count) {
            return false;
        }
    }
    return rest == 0 || unpack_word(word_at(words, whole_words), bits, rest, palette, cells) < palette->count;
}

static bool unpack_any_padded(Bytes words, unsigned bits, const Palette *palette, firn_voxel *cells) {
    switch (bits) {
    case 4: return unpack_padded(words, 4, palette, cells);
    case 5: return unpack_padded(words, 5, palette, cells);
    case 6: return unpack_padded(words, 6, palette, cells);
    default: return unpack_padded(words, bits, palette, cells);
    }
}

bool unpack_section(Bytes words, const Palette *palette, firn_voxel cells[static SECTION_CELLS], firn_error *error) {
    size_t word_count = words.size / WORD_SIZE;
    // Some writers use more bits than the palette needs.
    for (unsigned bits = packed_bits(palette, FEWEST_SECTION_BITS); bits <= MOST_BITS; bits++) {
        size_t per_word = WORD_BITS / bits;
        bool padded = word_count == (SECTION_CELLS + per_word - 1) / per_word;
        if (!padded && word_count != SECTION_CELLS * bits / WORD_BITS) continue;
        return (padded ? unpack_any_padded(words, bits, palette, cells)
                       : unpack_spanning(words, bits, 0, SECTION_CELLS, palette, cells)) ||
               error_set(error, "a block is outside its palette of %zu entries", palette->count);
    }
    return error_set(error, "%zu words of blocks do not suit a palette of %zu entries", word_count, palette->count);
}
