// Accessors: typed arrays in buffers. Opening one checks all of its bytes, so that reading it cannot fail.
#pragma once

#include "formats/gltf/reader.h"

typedef enum {
    COMPONENT_NONE,
    COMPONENT_I8 = 5120,
    COMPONENT_U8 = 5121,
    COMPONENT_I16 = 5122,
    COMPONENT_U16 = 5123,
    COMPONENT_U32 = 5125,
    COMPONENT_FLOAT = 5126
} ComponentType;

typedef struct {
    const json_t *json;
    const uint8_t *data; // NULL where the accessor is absent.
    size_t count, stride;
    size_t width; // Components in an element.
    ComponentType type;
    bool normalized;
} Accessor;

// Opens the accessor that the member `key` refers to, if there is one. Its elements must have from `least_width` to
// `most_width` components.
[[nodiscard]] bool accessor_open(Gltf *gltf, const json_t *object, const char *key, size_t least_width,
                                 size_t most_width, Pool *scratch, Accessor *accessor);
// Fails unless the components are unsigned whole numbers.
[[nodiscard]] bool accessor_check_indices(Gltf *gltf, const Accessor *accessor);

size_t accessor_element_size(const Accessor *accessor);
// Writes `width` values.
void accessor_element(const Accessor *accessor, size_t index, float *values);
uint32_t accessor_index(const Accessor *accessor, size_t index);
// The elements in place, where they already are a plain array of floats of that width. Otherwise NULL.
const float *accessor_plain_floats(const Accessor *accessor, size_t width);
// The same, for indices.
const uint32_t *accessor_plain_indices(const Accessor *accessor);
// The first `count`.
void accessor_copy_indices(const Accessor *accessor, size_t count, uint32_t *restrict indices);
