// Nodes between their stored form, which kernel/voxel_node.h describes, and a plain array of 64 children.
#pragma once

#include "firn.h"
#include "kernel/voxel_node.h"

enum {
    NODE_CHILDREN = 64,
    BRICK_LEVEL = 1,
    SECTION_LEVEL = 2,
    ROOT_LEVEL = VOXEL_MOST_LEVELS,
    MOST_NODE_WORDS = VOXEL_HEADER_WORDS + NODE_CHILDREN,
};

enum { BACKGROUND_HALF = 4, KIND_HALF = 5 };

// A cube of a volume: the material that fills it, or the id of its node.
typedef uint32_t Cube;

static inline bool cube_is_node(Cube cube) { return cube >= VOXEL_FIRST_NODE; }
// In cells.
static inline int cube_side(int level) { return 1 << 2 * level; }
// Where a child lies in its node, in children.
static inline ivec3 child_place(int number) { return (ivec3){number & 3, number >> 4, number >> 2 & 3}; }
// The lowest cell of a child of the node at `level` whose lowest cell is `low`.
static inline ivec3 child_low(ivec3 low, int level, int number) {
    return low + child_place(number) * cube_side(level - 1);
}

// To the neighbour at -X, +X, -Y, +Y, -Z or +Z.
static inline ivec3 side_step(int side) {
    ivec3 step = {};
    step[side / 2] = side % 2 ? 1 : -1;
    return step;
}

static inline uint64_t node_mask(VoxelNode node) { return (uint64_t)node.mask_high << 32 | node.mask_low; }
static inline const uint32_t *node_words(VoxelNode node) { return &node.page.at[node.id % VOXEL_PAGE_WORDS]; }
// The listed children of a node above bricks.
static inline const Cube *node_listed(VoxelNode node) { return node_words(node) + VOXEL_HEADER_WORDS; }
static inline int node_listed_count(VoxelNode node) { return bit_count64(node_mask(node)); }

// In words.
uint32_t node_size(VoxelNode node, int level);

// The halves of a brick that hold materials, beside its background.
typedef struct {
    uint32_t first, count;
} PaletteHalves;

PaletteHalves brick_palette(VoxelNode brick);

typedef struct {
    int level;
    uint32_t size; // In words.
    union {
        uint32_t words[MOST_NODE_WORDS];
        uint16_t halves[2 * MOST_NODE_WORDS];
    };
} EncodedNode;

// Equal children give equal words, and renumbering materials or nodes changes only those numbers. Returns false where
// one material fills the node, so that it need not be stored.
bool node_encode(int level, const Cube children[static NODE_CHILDREN], EncodedNode *node);

// A cube of one material has 64 children of it.
void cube_children(VoxelPages pages, Cube cube, int level, Cube children[static NODE_CHILDREN]);
// The cube at `wanted_level` inside `cube` that holds a cell, given relative to the lowest one.
Cube cube_find(VoxelPages pages, Cube cube, int level, ivec3 cell, int wanted_level);
