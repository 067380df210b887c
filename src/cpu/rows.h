// Vectors with a lane for each child of a node, or for each triangle of a leaf. The compiler splits them to fit the
// processor.
#pragma once

#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "cpu/tree.h"

#define STEP [[gnu::always_inline]] static inline

typedef float FloatRow __attribute__((ext_vector_type(ROW_LANES)));
typedef int32_t IntRow __attribute__((ext_vector_type(ROW_LANES)));
typedef bool BitRow __attribute__((ext_vector_type(ROW_LANES)));

// From any address.
STEP IntRow int_row_at(const void *place) {
    IntRow row;
    memcpy(&row, place, sizeof row);
    return row;
}

STEP FloatRow float_row_at(const void *place) { return (FloatRow)int_row_at(place); }

// A bit for each lane in which a comparison holds.
STEP uint row_bits(IntRow holds) { return __builtin_bit_cast(uint16_t, __builtin_convertvector(holds, BitRow)); }

#if defined __AVX2__ && !defined __AVX512F__
// For each choice among eight lanes, those lanes in order, a byte each.
#define CHOSEN_LANE(m, i) ((uint64_t)((m) >> (i) & 1) * (i) << 8 * __builtin_popcount((m) % (1 << (i))))
#define CHOSEN_PAIR(m, i) (CHOSEN_LANE(m, i) | CHOSEN_LANE(m, (i) + 1))
#define CHOSEN_1(m) (CHOSEN_PAIR(m, 0) | CHOSEN_PAIR(m, 2) | CHOSEN_PAIR(m, 4) | CHOSEN_PAIR(m, 6))
#define CHOSEN_4(m) CHOSEN_1(m), CHOSEN_1((m) + 1), CHOSEN_1((m) + 2), CHOSEN_1((m) + 3)
#define CHOSEN_16(m) CHOSEN_4(m), CHOSEN_4((m) + 4), CHOSEN_4((m) + 8), CHOSEN_4((m) + 12)
#define CHOSEN_64(m) CHOSEN_16(m), CHOSEN_16((m) + 16), CHOSEN_16((m) + 32), CHOSEN_16((m) + 48)
static const uint64_t CHOSEN_LANES[256] = {CHOSEN_64(0), CHOSEN_64(64), CHOSEN_64(128), CHOSEN_64(192)};

STEP void store_chosen_eight(int32_t *place, __m256i half, uint8_t chosen) {
    __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadu_si64(&CHOSEN_LANES[chosen]));
    _mm256_storeu_si256((__m256i_u *)place, _mm256_permutevar8x32_epi32(half, lanes));
}
#endif

// Stores the chosen lanes side by side. There must be room for a whole row.
STEP void store_chosen(int32_t *place, IntRow row, uint chosen) {
#ifdef __AVX512F__
    _mm512_storeu_si512(place, _mm512_maskz_compress_epi32((__mmask16)chosen, (__m512i)row));
#elifdef __AVX2__
    store_chosen_eight(place, (__m256i)row.lo, (uint8_t)chosen);
    store_chosen_eight(place + bitCount(chosen & 0xff), (__m256i)row.hi, (uint8_t)(chosen >> 8));
#else
    int32_t lanes[ROW_LANES];
    memcpy(lanes, &row, sizeof lanes);
    for (; chosen != 0; chosen &= chosen - 1) *place++ = lanes[__builtin_ctz(chosen)];
#endif
}

STEP vec4 permuted(vec4 v, uvec4 lanes) {
#ifdef __AVX2__
    return _mm_permutevar_ps(v, (__m128i)lanes);
#else
    return __builtin_shufflevector(v, lanes);
#endif
}
