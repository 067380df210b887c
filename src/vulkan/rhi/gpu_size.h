// Arithmetic on sizes in bytes.
#pragma once

#include <stdint.h>

// Rounds up to a multiple of `alignment`.
static inline uint64_t gpu_align(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

static inline uint64_t gpu_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t gpu_max(uint64_t a, uint64_t b) { return a > b ? a : b; }

// What `used` leaves of `total`.
static inline uint64_t gpu_remainder(uint64_t total, uint64_t used) { return total - gpu_min(total, used); }

static inline double gpu_mebibytes(uint64_t bytes) { return (double)bytes / 0x1p20; }
