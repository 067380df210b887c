// A packed geometry as the surface of a solid. Vertices count as one where they all but coincide, as on a seam.
#pragma once

#include "pack/packed.h"

typedef struct {
    const uvec4 *triangles;
    uint32_t triangle_count;
    Vertex *vertices; // All the scene's.
    Range used;       // Among them.
    Box box;
} Shell;

// The geometry has at least one triangle.
Shell shell_of(const Packed *packed, uint32_t geometry);
// Whether each edge is crossed as often one way as the other.
bool shell_is_closed(const Shell *shell);
// Moves the surface outward, too little to see but enough for rays to tell it from where it was.
[[nodiscard]] bool shell_grow(const Shell *shell, firn_error *error);
