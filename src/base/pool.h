// Allocations that are freed together. A pool starts as {}.
#pragma once

#include "base/memory.h"

typedef List(void *) Pool;

// Zeroed, as memory_allocate's.
[[nodiscard]] void *pool_allocate(Pool *pool, size_t count, size_t size, firn_error *error);
[[nodiscard]] char *pool_copy_text(Pool *pool, const char *text, firn_error *error);
void pool_free(Pool *pool);

// A copy that lasts as long as the process, and is made once for equal texts. Thread-safe.
[[nodiscard]] const char *text_intern(const char *text, firn_error *error);

#define POOL_ALLOCATE(pool, pointer, count, error)                                                                     \
    (((pointer) = pool_allocate((pool), (count), sizeof *(pointer), (error))) != nullptr)
