// The Draco library, for C.
#pragma once

#include "firn.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

typedef struct {
    size_t width;
    unsigned component_type; // As glTF numbers them.
} DracoLayout;

DracoMesh *draco_decode(const uint8_t *data, size_t size, firn_error *error);
void draco_free(DracoMesh *mesh);

size_t draco_vertex_count(const DracoMesh *mesh);
size_t draco_triangle_count(const DracoMesh *mesh);
void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices);

// False where no attribute has that unique id, or glTF has no type for its components.
bool draco_find_attribute(const DracoMesh *mesh, size_t id, DracoLayout *layout);
// For an attribute that was found: its elements, with nothing between them.
void draco_copy_attribute(const DracoMesh *mesh, size_t id, uint8_t *elements);

#ifdef __cplusplus
}
#endif
