// How a volume differs from an earlier snapshot of it. The time goes with the edit, not with the volume.
#pragma once

#include "voxel/measure.h"

// Whether one is a snapshot of the other, or both are of a third.
bool volumes_are_related(const firn_volume *a, const firn_volume *b);

// For related volumes. False only where volume_emitters is sure to find the same faces in both.
bool volumes_may_glow_differently(const firn_volume *a, const firn_volume *b);
// For related volumes: true only if they agree on the box's outermost cells and beyond.
bool volumes_differ_only_inside(const firn_volume *a, const firn_volume *b, const VoxelBox *box);
