#include "base/memory.h"

#include <stdckdint.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"

static bool out_of_memory(size_t count, size_t size, firn_error *error) {
    return error_set(error, "too large for memory: %.0f MiB more are needed, and this process may have %.0f MiB in all",
                     (double)count * (double)size / 0x1p20, (double)system_memory_limit() / 0x1p20);
}

// The kernel grants more than it has and kills the process on first use, so large requests are checked beforehand.
static bool fits(size_t count, size_t size) {
    size_t bytes;
    if (ckd_mul(&bytes, count, size)) return false;
    return bytes < (16 << 20) ||
           (bytes < system_memory_limit() && bytes + system_memory_used() < system_memory_limit());
}

void *memory_allocate(size_t count, size_t size, firn_error *error) {
    void *memory = fits(count, size) ? calloc(count ? count : 1, size) : nullptr;
    if (!memory) out_of_memory(count, size, error);
    system_use_large_pages(memory);
    return memory;
}

void *memory_copy(const void *source, size_t count, size_t size, firn_error *error) {
    void *copy = memory_allocate(count, size, error);
    if (copy && count > 0) memcpy(copy, source, count * size);
    return copy;
}

bool memory_reserve(void *pointer, size_t *capacity, size_t count, size_t extra, size_t size, firn_error *error) {
    if (extra <= *capacity - count) return true;
    size_t wanted;
    if (ckd_add(&wanted, count, extra > count / 2 + 4 ? extra : count / 2 + 4) || !fits(wanted - *capacity, size))
        return out_of_memory(extra, size, error);

    void *elements;
    memcpy(&elements, pointer, sizeof elements);
    void *grown = realloc(elements, wanted * size);
    if (!grown) return out_of_memory(wanted, size, error);
    system_use_large_pages(grown);
    memcpy(pointer, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}
