// Builds a volume from sections of 16x16x16 cells, which any number of threads may put in any order.
#pragma once

#include "firn.h"

enum { SECTION_SIDE = 16, SECTION_CELLS = SECTION_SIDE * SECTION_SIDE * SECTION_SIDE };

typedef struct VoxelBuilder VoxelBuilder;

VoxelBuilder *voxel_builder_create(firn_error *error);
// Abandons a build.
void voxel_builder_free(VoxelBuilder *builder);

// As firn_volume_add_material. Thread-safe.
firn_voxel voxel_builder_material(VoxelBuilder *builder, const char *name, const firn_voxel_material *material,
                                  firn_error *error);
// 0 where no material has that name yet. Thread-safe, and takes no lock.
firn_voxel voxel_builder_find_material(const VoxelBuilder *builder, const char *name);

// Puts the cells, indexed by y * 256 + z * 16 + x, whose lowest corner is 16 * `section`. Each is 0 or one of this
// builder's materials. Those that are not 0 replace what an earlier put left in their place. Thread-safe.
[[nodiscard]] bool voxel_builder_put(VoxelBuilder *builder, const int32_t section[static 3],
                                     const firn_voxel cells[static SECTION_CELLS], firn_error *error);
// The same for a section of one material.
[[nodiscard]] bool voxel_builder_put_uniform(VoxelBuilder *builder, const int32_t section[static 3], firn_voxel voxel,
                                             firn_error *error);

// Frees the builder, also when it fails. The volume keeps the builder's numbers for its materials.
firn_volume *voxel_builder_finish(VoxelBuilder *builder, firn_error *error);
