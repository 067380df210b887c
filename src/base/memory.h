// Checked allocation and growing lists. Everything here is released with free().
#pragma once

#include <stdlib.h>

#include "firn.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed memory for `count` elements. Refuses a product that overflows or that this machine cannot hold.
[[nodiscard]] void *memory_allocate(size_t count, size_t size, firn_error *error);
[[nodiscard]] void *memory_copy(const void *source, size_t count, size_t size, firn_error *error);

// Sets `pointer` to `count` zeroed elements of its type, and tells whether that worked.
#define ALLOCATE(pointer, count, error) (((pointer) = memory_allocate((count), sizeof *(pointer), (error))) != nullptr)

// A list starts as {} and ends with free(list.at).
#define List(Element)                                                                                                  \
    struct {                                                                                                           \
        Element *at;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

// Makes room for `extra` more elements, which are not zeroed.
#define list_reserve(list, extra, error)                                                                               \
    memory_reserve(&(list)->at, &(list)->capacity, (list)->count, (extra), sizeof *(list)->at, (error))

// list_push(&list, error, element). The element comes last, so that it can be a compound literal.
#define list_push(list, error, ...)                                                                                    \
    (list_reserve(list, 1, error) && ((list)->at[(list)->count] = (__VA_ARGS__), (list)->count++, true))

[[nodiscard]] bool memory_reserve(void *pointer, size_t *capacity, size_t count, size_t extra, size_t size,
                                  firn_error *error);
