// The scene graph of a MagicaVoxel file, flattened into the models that are visible in one frame.
#pragma once

#include "formats/vox/file.h"

// A rotation or mirroring that keeps to the axes, then a translation.
typedef struct {
    Cell columns[3], translation;
} VoxPose;

static inline Cell vox_rotate(const VoxPose *pose, Cell v) {
    return pose->columns[0] * v.x + pose->columns[1] * v.y + pose->columns[2] * v.z;
}

typedef struct {
    const VoxModel *model;
    VoxPose pose; // Takes a voxel's coordinates in its model to its cell, in the file's axes.
} VoxInstance;

typedef List(VoxInstance) VoxInstances;

// In the order of the file.
[[nodiscard]] bool vox_instances(const VoxFile *file, uint32_t frame, VoxInstances *instances, firn_error *error);
