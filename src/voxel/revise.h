// Replaces voxels of a build by what lies beside them, once all sections are in.
#pragma once

#include "voxel/builder.h"

typedef struct Neighbourhood Neighbourhood;

// The voxel beyond a side of the cell: -X, +X, -Y, +Y, -Z or +Z. It may have been revised already, so a rule must come
// to the same answer either way.
firn_voxel neighbour_at(Neighbourhood *around, int side);

typedef enum : uint8_t {
    REVISE_NEVER,
    REVISE_TOPMOST, // Only where the voxel above is another.
    REVISE_ALWAYS
} Revising;

typedef struct {
    Revising when[MOST_VOXEL_MATERIALS + 1];
    // Called from many threads. Returns the voxel that is to stand in the cell, or 0 to leave it.
    firn_voxel (*rule)(void *context, firn_voxel voxel, Neighbourhood *around);
    void *context;
} Revision;

[[nodiscard]] bool voxel_builder_revise(VoxelBuilder *builder, const Revision *revision, firn_error *error);
