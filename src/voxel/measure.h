// A volume's size in space, in voxels and in memory. The time goes with its distinct nodes, not with its voxels.
#pragma once

#include "firn.h"

// From the lowest to the highest cell. With no cells, low is above high.
typedef struct {
    int32_t low[3], high[3];
} VoxelBox;

static inline bool voxel_box_is_empty(const VoxelBox *box) { return box->low[0] > box->high[0]; }

// The exact box around the voxels. It looks only at the nodes near its sides.
[[nodiscard]] bool volume_bounds(const firn_volume *volume, VoxelBox *box, firn_error *error);

typedef struct {
    uint64_t voxels; // Stops at UINT64_MAX.
    uint64_t nodes;
    uint64_t bytes; // Of the nodes and the materials.
} VolumeSize;

[[nodiscard]] bool volume_size(const firn_volume *volume, VolumeSize *size, firn_error *error);
