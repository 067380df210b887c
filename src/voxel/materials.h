// A volume's materials, by number and by name. The table only grows and nothing in it moves, so any thread may read
// it while others add.
#pragma once

#include <stdatomic.h>
#include <threads.h>

#include "firn.h"

enum { MOST_VOXEL_MATERIALS = 65535, MOST_NAME_BYTES = 4095, MATERIAL_SLOTS = 1 << 17 };

// The numbers of a material, which come first in it and have no padding between them.
enum { MATERIAL_OPTICS_BYTES = offsetof(firn_voxel_material, invisible) };

typedef struct {
    firn_voxel_material parameters;
    char name[];
} NamedMaterial;

typedef struct {
    mtx_t lock;
    _Atomic uint32_t last; // The highest number in use.
    atomic_bool any_invisible;
    NamedMaterial *at[MOST_VOXEL_MATERIALS + 1];
    uint32_t media[MOST_VOXEL_MATERIALS + 1]; // VOXEL_CLEAR, VOXEL_OPAQUE, or the first material of the same optics.
    _Atomic firn_voxel by_name[MATERIAL_SLOTS];
    firn_voxel by_optics[MATERIAL_SLOTS];
} VoxelMaterials;

// Both leave the struct's own memory, which starts zeroed, to the caller.
void voxel_materials_start(VoxelMaterials *materials);
void voxel_materials_end(VoxelMaterials *materials);

firn_voxel voxel_materials_add(VoxelMaterials *materials, const char *name, const firn_voxel_material *parameters,
                               firn_error *error);
firn_voxel voxel_materials_find(const VoxelMaterials *materials, const char *name);
// What `media` holds for a material without a model.
uint32_t voxel_materials_medium(VoxelMaterials *materials, firn_voxel voxel);
// Fails for a number that is neither 0 nor a material's.
[[nodiscard]] bool voxel_materials_check(const VoxelMaterials *materials, uint32_t voxel, firn_error *error);
uint64_t voxel_materials_bytes(const VoxelMaterials *materials);
