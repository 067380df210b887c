// Builds a volume from sections of 16x16x16 cells, which any number of threads may put in any order.
#pragma once

#include "voxel/store.h"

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

// What has been put so far, for voxel/revise.h. Other threads may put meanwhile, but not while groups are listed.
const VoxelStore *voxel_builder_store(const VoxelBuilder *builder);
Cube voxel_builder_section(const VoxelBuilder *builder, ivec3 section);
// The lowest section of each cube of 4x4x4 that has had one put.
typedef List(ivec3) SectionGroups;
[[nodiscard]] bool voxel_builder_groups(const VoxelBuilder *builder, SectionGroups *groups, firn_error *error);

// Frees the builder, also when it fails. The volume keeps the builder's numbers for its materials.
firn_volume *voxel_builder_finish(VoxelBuilder *builder, firn_error *error);
