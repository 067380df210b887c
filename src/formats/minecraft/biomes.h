// Biomes, from biomes.txt. They are numbered from 1 in its order, and 0 is unknown.
#pragma once

#include "formats/minecraft/looks/packs.h"
#include "formats/minecraft/nbt.h"
#include "voxel/models.h"

enum { CHUNK_BIOMES = 16 }; // One for each 4x4 columns, x fastest.

// From a section's `biomes`, or a chunk's `Biomes` of any older version. What is absent or damaged stays as it is.
void biomes_read(Nbt stored, uint8_t biomes[static CHUNK_BIOMES]);

// Fills the set's tints. Grass and foliage follow the packs' colour maps, where they have any.
[[nodiscard]] bool biome_tints(Packs *packs, ModelSet *set, firn_error *error);
// A tint in the plains, without a pack.
vec3 plains_tint(uint32_t tint);
