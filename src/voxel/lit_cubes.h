// The cubes of a volume from which light may leave, in which voxel/emitters.c then looks for faces.
#pragma once

#include "voxel/builder.h"
#include "voxel/volume.h"

enum { FACES = 6, REGION_LEVEL = SECTION_LEVEL + 1 }; // Threads take one region at a time.

typedef struct {
    const firn_volume *volume;
    _Atomic uint8_t *light; // By node_slot, as it is found out: whether a node above bricks has an emitter.
    uint8_t emits[MOST_VOXEL_MATERIALS + 1]; // A bit for each of the KINDS.
    uint8_t opens[MOST_VOXEL_MATERIALS + 1]; // A bit for each side through which a neighbour's light may pass.
} Search;

typedef struct {
    ivec3 low;
    Cube cube;
} PlacedCube;

typedef List(PlacedCube) PlacedCubes;

// `search` has its volume and nothing else. The caller frees its `light`, also after a failure.
[[nodiscard]] bool list_lit_regions(Search *search, PlacedCubes *regions, firn_error *error);
// Adds the cubes at `wanted_level` that may shine, in the order of their child numbers.
[[nodiscard]] bool list_shining(const Search *search, PlacedCube placed, int level, int wanted_level,
                                PlacedCubes *found, firn_error *error);

bool has_emitter(const Search *search, Cube cube, int level);
// The bits that any of a brick's materials has in a table.
uint8_t brick_bits(const Search *search, Cube brick, const uint8_t *table);
bool too_many_lights(firn_error *error);

static inline bool hides(const Search *search, Cube neighbour, Cube material, int face) {
    const uint32_t *media = search->volume->store->materials.media;
    return !cube_is_node(neighbour) &&
           (!has(search->opens[neighbour], 1u << (face ^ 1)) || media[neighbour] == media[material]);
}
