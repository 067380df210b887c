// What a device needs to draw a volume.
#pragma once

#include "base/memory.h"
#include "kernel/voxel_node.h"
#include "voxel/measure.h"

// Reads the volume's own memory, so it holds for as long as the volume is neither edited nor freed. A GPU replaces
// `pages` and `media` with its copies. `bounds` comes from volume_bounds. The anchor is moved to within
// FIRN_VOXEL_LIMIT of the origin, and the result has the one that counts.
VoxelVolume volume_view(const firn_volume *volume, const VoxelBox *bounds, const int32_t anchor[static 3]);

// How recent a device's copy of the pages is. All zeros is no copy.
typedef struct {
    uint64_t store, revision;
} VoxelCopy;

// Bytes within one page.
typedef struct {
    uint32_t page, offset, size;
    const void *data;
} VoxelRange;

typedef struct {
    uint32_t page_count;
    uint32_t last_page_bytes; // The others have VOXEL_PAGE_WORDS words. It grows with edits.
    List(VoxelRange) ranges;  // In order; the caller frees `ranges.at`.
} VoxelChanges;

// Lists what a device must upload for its copy to serve this volume, and marks the copy as up to date. That is
// everything, unless the copy was made for this volume or a snapshot of it.
[[nodiscard]] bool volume_changes(const firn_volume *volume, VoxelCopy *copy, VoxelChanges *changes, firn_error *error);
