// A dense array of cells: the plain model against which the voxel tests check volumes.
#pragma once

#include "support/test.h"
#include "voxel/builder.h"
#include "voxel/view.h"
#include "voxel/volume.h"

enum { GRID_SIDE = 48, GRID_CELLS = GRID_SIDE * GRID_SIDE * GRID_SIDE };

// The materials of a grid's volume. Further ones are opaque.
enum { STONE = 1, LAMP, WATER, KELP, GLASS, GLOWING_GLASS, BARRIER };

typedef struct {
    ivec3 low; // In the volume.
    firn_voxel cells[GRID_CELLS];
} Grid;

// Cells here are relative to `low`. Those outside the grid are empty.
firn_voxel grid_get(const Grid *grid, ivec3 cell);
void grid_set(Grid *grid, ivec3 cell, firn_voxel voxel);
ivec3 grid_cell(int index);

firn_voxel_material grid_material(firn_voxel voxel);
// 0 for clear cells, -1 for opaque ones, and a number for each transparent body.
int grid_medium(firn_voxel voxel);

int random_below(uint64_t *seed, int limit);
ivec3 random_cell(uint64_t *seed, int limit);

// Boxes and scattered cells of the materials up to `last`. The caller frees it.
Grid *grid_random(uint64_t *seed, ivec3 low, firn_voxel last);
// Both are empty and have the materials up to `last`.
VoxelBuilder *builder_with_materials(firn_voxel last);
firn_volume *volume_with_materials(firn_voxel last);
firn_volume *finished(VoxelBuilder *builder);
// Made by the builder.
firn_volume *grid_volume(const Grid *grid, firn_voxel last);

VoxelVolume view_of(const firn_volume *volume, ivec3 anchor);
VolumeSize size_of(const firn_volume *volume);
// Saves the volume and returns the file's bytes.
Bytes saved_bytes(const firn_volume *volume);
// Compares their files.
void assert_same_world(const firn_volume *volume, const firn_volume *other);

void fill_box(firn_volume *volume, ivec3 low, ivec3 high, firn_voxel voxel);
// Compares cells, the count of voxels and the bounds.
void assert_volume_is_grid(const firn_volume *volume, const Grid *grid);
