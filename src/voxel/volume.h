// A volume is a root in a store that it shares with its snapshots.
#pragma once

#include "voxel/store.h"

// The smallest node that holds all of a volume's voxels, where rays start. Only its children are aligned to their own
// size, so it is as small for voxels around the origin as for any others.
typedef struct {
    Cube node; // Always a node, of this volume and its snapshots alone.
    int level;
    ivec3 low;
} VolumeTop;

struct firn_volume {
    VoxelStore *store;
    Cube root; // At ROOT_LEVEL, with its lowest cell at -FIRN_VOXEL_LIMIT.
    VolumeTop top;
};

static inline ivec3 cell_load(const int32_t cell[static 3]) { return (ivec3){cell[0], cell[1], cell[2]}; }
static inline bool cell_is_within_limit(ivec3 cell) {
    return all(lessThan(cell, ivec3(FIRN_VOXEL_LIMIT))) && !any(lessThan(cell, ivec3(-FIRN_VOXEL_LIMIT)));
}

// The first volume of a store. Takes the store, also when it fails.
firn_volume *volume_create(VoxelStore *store, Cube root, firn_error *error);

// Makes a cube of the ledger the volume's root, under the store's lock. After a failure the volume is as it was.
[[nodiscard]] bool volume_replace_root(firn_volume *volume, Cube root, firn_error *error);

// The volume's materials in the byte order of their names. The caller frees them.
firn_voxel *volume_materials_by_name(const firn_volume *volume, size_t *count, firn_error *error);

// The cube at `level` that holds a cell. Space beyond the limit is empty.
Cube volume_cube(const firn_volume *volume, ivec3 cell, int level);
