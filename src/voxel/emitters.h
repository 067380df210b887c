// The faces from which a volume gives light, in clusters, so that a sea of lava costs little.
#pragma once

#include "base/memory.h"

enum { CLUSTER_SIDE = 8 };
// In place of a face: the whole cells of voxels with glowing shapes, which lie in the tile as +Y faces do.
enum { MODEL_CELLS = 6 };

// The exposed faces of one material in a tile of 8x8 cells. A face is exposed where its neighbour is empty, invisible,
// or transparent and of another medium.
typedef struct {
    uint64_t mask;       // Bit a + 8 b is the cell a along axis (face / 2 + 1) % 3 and b along axis (face / 2 + 2) % 3.
    int32_t cell[3];     // The tile's lowest. The faces lie at cell[face / 2] + face % 2.
    firn_voxel material; // Of the emitting voxels.
    uint16_t face;       // Its outward normal: -X, +X, -Y, +Y, -Z, +Z. Or MODEL_CELLS.
} EmitterCluster;

typedef List(EmitterCluster) EmitterClusters;

// A bit for each face from which a voxel gives light, or one for MODEL_CELLS.
uint8_t voxel_glowing_kinds(const firn_volume *volume, firn_voxel voxel);

// The order depends on position alone. The caller frees `clusters->at`.
[[nodiscard]] bool volume_emitters(const firn_volume *volume, EmitterClusters *clusters, firn_error *error);
