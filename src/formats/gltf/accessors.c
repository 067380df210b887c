#include "formats/gltf/accessors.h"

#include <string.h>

// Zero for an unknown type.
static size_t component_size(size_t type) {
    switch (type) {
    case COMPONENT_I8:
    case COMPONENT_U8: return 1;
    case COMPONENT_I16:
    case COMPONENT_U16: return 2;
    case COMPONENT_U32:
    case COMPONENT_FLOAT: return 4;
    default: return 0;
    }
}

size_t accessor_element_size(const Accessor *accessor) { return accessor->width * component_size(accessor->type); }

static ComponentType read_component_type(Document *document, const json_t *object) {
    document_require(document, object, "componentType");
    size_t type = document_size(document, object, "componentType", COMPONENT_FLOAT);
    if (component_size(type) > 0) return (ComponentType)type;
    document_fail(document, object, "componentType", "%zu is unknown", type);
    return COMPONENT_FLOAT;
}

static size_t read_width(Document *document, const json_t *accessor) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", nullptr};
    static const size_t WIDTHS[] = {1, 2, 3, 4, 4, 9, 16};
    document_require(document, accessor, "type");
    return WIDTHS[document_choice(document, accessor, "type", TYPES)];
}

// Finds the elements in the buffer view that the accessor's JSON names.
static bool locate(Gltf *gltf, Accessor *accessor) {
    Document *document = gltf->document;
    GltfItem view = gltf_follow_required(gltf, accessor->json, "bufferView", GLTF_VIEWS);
    size_t offset = document_size(document, accessor->json, "byteOffset", 0), size = accessor_element_size(accessor);
    size_t stride = document_size(document, view.json, "byteStride", 0);
    Bytes bytes;
    if (document->failed || !gltf_view_bytes(gltf, view, &bytes)) return false;

    accessor->stride = stride ? stride : size;
    if (accessor->stride < size)
        return document_fail(document, view.json, "byteStride", "%zu is less than an element's %zu bytes", stride,
                             size);
    size_t room = offset + size <= bytes.size ? (bytes.size - offset - size) / accessor->stride + 1 : 0;
    if (accessor->count > room)
        return document_fail(document, accessor->json, nullptr,
                             "%zu elements are out of range: its buffer view has room for %zu", accessor->count, room);
    accessor->data = bytes.data + (room > 0 ? offset : 0);
    return true;
}

// Replaces the elements with a copy in which the listed ones are overwritten.
static bool apply_sparse(Gltf *gltf, const json_t *sparse, Pool *scratch, Accessor *accessor) {
    Document *document = gltf->document;
    if (!document_require(document, sparse, "count") || !document_require(document, sparse, "indices") ||
        !document_require(document, sparse, "values"))
        return false;
    Accessor values = *accessor, indices = {.json = document_object(document, sparse, "indices"), .width = 1};
    values.json = document_object(document, sparse, "values");
    values.count = indices.count = document_size(document, sparse, "count", 0);
    indices.type = read_component_type(document, indices.json);
    if (!accessor_check_indices(gltf, &indices) || !locate(gltf, &indices) || !locate(gltf, &values)) return false;

    size_t size = accessor_element_size(accessor);
    uint8_t *data = pool_allocate(scratch, accessor->count, size, &document->cause);
    if (!data) return document_blame(document, accessor->json, nullptr);
    for (size_t i = 0; accessor->stride > 0 && i < accessor->count; i++)
        memcpy(&data[i * size], &accessor->data[i * accessor->stride], size);
    for (size_t i = 0; i < indices.count; i++) {
        size_t index = accessor_index(&indices, i);
        if (index >= accessor->count)
            return document_fail(document, indices.json, nullptr, "index %zu is out of range: there are %zu elements",
                                 index, accessor->count);
        memcpy(&data[index * size], &values.data[i * values.stride], size);
    }
    accessor->data = data;
    accessor->stride = size;
    return true;
}

bool accessor_open(Gltf *gltf, const json_t *object, const char *key, size_t least_width, size_t most_width,
                   Pool *scratch, Accessor *accessor) {
    static const uint8_t ZEROS[16 * sizeof(float)];
    Document *document = gltf->document;
    const json_t *json = gltf_follow(gltf, object, key, GLTF_ACCESSORS).json;
    *accessor = (Accessor){.json = json};
    if (!json) return !document->failed;

    document_require(document, json, "count");
    accessor->count = document_size(document, json, "count", 0);
    accessor->type = read_component_type(document, json);
    accessor->width = read_width(document, json);
    accessor->normalized = document_flag(document, json, "normalized", false);
    const json_t *sparse = document_object(document, json, "sparse");
    if (accessor->width < least_width || accessor->width > most_width)
        document_fail(document, object, key, "its accessor has %zu components, not %zu", accessor->width, most_width);

    // An accessor without a view costs its file nothing. No scene has more corners than this.
    const size_t most_count = 192'000'000;
    if (accessor->count > most_count && !document_member(json, "bufferView"))
        document_fail(document, object, key,
                      "too large for memory: its accessor has %zu elements, past firn's limit of %zu", accessor->count,
                      most_count);

    accessor->data = ZEROS; // With a stride of zero.
    return !document->failed && (!document_member(json, "bufferView") || locate(gltf, accessor)) &&
           (!sparse || apply_sparse(gltf, sparse, scratch, accessor));
}

bool accessor_check_indices(Gltf *gltf, const Accessor *accessor) {
    return accessor->type == COMPONENT_U8 || accessor->type == COMPONENT_U16 || accessor->type == COMPONENT_U32 ||
           document_fail(gltf->document, accessor->json, "componentType", "indices must be unsigned integers");
}

// Files do not always keep the alignment that glTF asks for.
#define LOAD(Type, bytes) (*(Type *)memcpy(&(Type){}, bytes, sizeof(Type)))

static float normalize(const Accessor *accessor, float value, float largest) {
    return accessor->normalized ? fmaxf(value / largest, -1) : value;
}

static float component(const Accessor *accessor, const uint8_t *bytes) {
    switch (accessor->type) {
    case COMPONENT_I8: return normalize(accessor, LOAD(int8_t, bytes), INT8_MAX);
    case COMPONENT_U8: return normalize(accessor, *bytes, UINT8_MAX);
    case COMPONENT_I16: return normalize(accessor, LOAD(int16_t, bytes), INT16_MAX);
    case COMPONENT_U16: return normalize(accessor, LOAD(uint16_t, bytes), UINT16_MAX);
    case COMPONENT_U32: return normalize(accessor, (float)LOAD(uint32_t, bytes), (float)UINT32_MAX);
    default: return LOAD(float, bytes);
    }
}

void accessor_element(const Accessor *accessor, size_t index, float *values) {
    const uint8_t *bytes = &accessor->data[index * accessor->stride];
    size_t size = component_size(accessor->type);
    for (size_t i = 0; i < accessor->width; i++) values[i] = component(accessor, &bytes[i * size]);
}

uint32_t accessor_index(const Accessor *accessor, size_t index) {
    const uint8_t *bytes = &accessor->data[index * accessor->stride];
    if (accessor->type == COMPONENT_U8) return *bytes;
    return accessor->type == COMPONENT_U16 ? LOAD(uint16_t, bytes) : LOAD(uint32_t, bytes);
}

const float *accessor_plain_floats(const Accessor *accessor, size_t width) {
    bool plain = accessor->type == COMPONENT_FLOAT && accessor->width == width &&
                 accessor->stride == width * sizeof(float) && (uintptr_t)accessor->data % alignof(float) == 0;
    return plain ? (const float *)accessor->data : nullptr;
}

const uint32_t *accessor_plain_indices(const Accessor *accessor) {
    bool plain = accessor->type == COMPONENT_U32 && accessor->stride == sizeof(uint32_t) &&
                 (uintptr_t)accessor->data % alignof(uint32_t) == 0;
    return plain ? (const uint32_t *)accessor->data : nullptr;
}

void accessor_copy_indices(const Accessor *accessor, size_t count, uint32_t *restrict indices) {
    if (accessor->type == COMPONENT_U16 && accessor->stride == sizeof(uint16_t)) { // The usual kind, in vectors.
        for (size_t i = 0; i < count; i++) indices[i] = LOAD(uint16_t, &accessor->data[i * sizeof(uint16_t)]);
    } else {
        for (size_t i = 0; i < count; i++) indices[i] = accessor_index(accessor, i);
    }
}
