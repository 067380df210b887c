// How a voxel volume lies in memory: a DAG of nodes with 4x4x4 children each, in pages of 32-bit words.
//
// A node of level 1, a brick, holds cells; one of level n holds cubes of 4^(n - 1) cells a side. Child number
// x + 4 z + 16 y is either listed in the node's 64-bit mask or is the node's background material. In 16-bit halves:
//
//     0-3    the mask
//     4      the background; in a brick with an empty cell, always 0
//     5      above bricks: the level. Then comes a word for each listed child: a material, or a node's id.
//            in a brick: the material of all its listed cells, or 0 where they differ and a palette follows:
//     6      the palette's size
//     7...   its materials, then an index of 1, 2, 4 or 8 bits for each listed cell
#ifndef VOXEL_NODE_H
#define VOXEL_NODE_H

#include "kernel/voxel_model.h"

#define VOXEL_MOST_LEVELS 14
#define VOXEL_HEADER_WORDS 3u
#define VOXEL_PALETTE_HALF 7u

// A node's id is its word's number through all pages, plus one page so that no id is also a material.
#define VOXEL_PAGE_SHIFT 22
#define VOXEL_PAGE_WORDS (1u << VOXEL_PAGE_SHIFT)
#define VOXEL_FIRST_NODE VOXEL_PAGE_WORDS

// Empty and invisible cells are clear. Any other medium is a transparent body, and its number is one of its materials.
#define VOXEL_CLEAR 0u
#define VOXEL_OPAQUE 0x10000u
// Added to a clear or transparent medium where a model that is no cube stands in it.
#define VOXEL_SHAPED 0x20000u

ARRAY(VoxelPage, uint, 4);
ARRAY(VoxelPages, VoxelPage, 8);
ARRAY(VoxelMedia, uint, 4);

// Rays and cells are relative to the anchor, so that floats are as fine around it as around the origin.
STRUCT(VoxelVolume) {
    VoxelPages pages;
    VoxelMedia media; // By material.
    ivec4 anchor;     // In the volume's own coordinates.
    ivec4 corner;     // The root's lowest cell.
    ivec4 low;        // The lowest and the highest cell of the box around the voxels; with none, low is above high.
    ivec4 high;
    uint root;
    int levels;          // The root's level, at least 2.
    uint any_invisible;  // Not 0 where some material is.
    uint material_count; // Entries of `media`, the empty one included.
    VoxelModels models;
    uvec2 padding;
};

STRUCT(VoxelNode) {
    VoxelPage page;
    uint id;
    uint mask_low;
    uint mask_high;
    uint header; // Halves 4 and 5.
};

KERNEL VoxelNode voxel_node(VoxelPages pages, uint id) {
    VoxelPage page = pages.at[(id >> VOXEL_PAGE_SHIFT) - 1u];
    uint start = id % VOXEL_PAGE_WORDS;
    VoxelNode node = {page, id, page.at[start], page.at[start + 1u], page.at[start + 2u]};
    return node;
}

KERNEL uint voxel_word(VoxelNode node, uint index) { return node.page.at[node.id % VOXEL_PAGE_WORDS + index]; }
KERNEL uint voxel_half(VoxelNode node, uint index) {
    return voxel_word(node, index / 2u) >> index % 2u * 16u & 0xffffu;
}
KERNEL uint voxel_background(VoxelNode node) { return node.header & 0xffffu; }

// The number of the child that holds a cell, where children are 2^shift cells a side.
KERNEL uint voxel_child_number(ivec3 cell, int shift) {
    return CAST(uint, (cell.x >> shift & 3) + 4 * (cell.z >> shift & 3) + 16 * (cell.y >> shift & 3));
}

// The half of the mask that has the child's bit.
KERNEL uint voxel_mask_word(VoxelNode node, uint number) { return number < 32u ? node.mask_low : node.mask_high; }
KERNEL bool voxel_is_listed(VoxelNode node, uint number) {
    return (voxel_mask_word(node, number) >> number % 32u & 1u) != 0u;
}

// How many listed children come before this one.
KERNEL uint voxel_rank(VoxelNode node, uint number) {
    uint before = voxel_mask_word(node, number) & ~(0xffffffffu << number % 32u);
    return CAST(uint, bitCount(before) + (number < 32u ? 0 : bitCount(node.mask_low)));
}

KERNEL uint voxel_index_bits(uint palette_size) {
    return palette_size <= 2u ? 1u : palette_size <= 4u ? 2u : palette_size <= 16u ? 4u : 8u;
}

KERNEL uint voxel_listed_material(VoxelNode brick, uint rank) {
    uint sole = brick.header >> 16;
    if (sole != 0u) return sole;
    uint size = voxel_half(brick, VOXEL_PALETTE_HALF - 1u);
    uint bits = voxel_index_bits(size);
    uint place = rank * bits;
    uint index = voxel_half(brick, VOXEL_PALETTE_HALF + size + place / 16u) >> place % 16u & ((1u << bits) - 1u);
    return voxel_half(brick, VOXEL_PALETTE_HALF + min(index, size - 1u)); // No file can lead past the palette.
}

// A material or a node's id.
KERNEL uint voxel_child(VoxelNode node, bool brick, uint number) {
    if (!voxel_is_listed(node, number)) return voxel_background(node);
    uint rank = voxel_rank(node, number);
    return brick ? voxel_listed_material(node, rank) : voxel_word(node, VOXEL_HEADER_WORDS + rank);
}

STRUCT(VoxelProbe) {
    uint material;
    int depth;  // Of the deepest node around the cell: 0 is the root, and -1 is outside it.
    uint child; // The number, in that node, of the child that holds the cell.
};

KERNEL VoxelProbe voxel_probe(VoxelVolume volume, ivec3 cell) {
    VoxelProbe probe = {0u, -1, 0u};
    ivec3 inside = cell - volume.corner.xyz;
    if ((inside.x | inside.y | inside.z) >> 2 * volume.levels != 0) return probe;
    uint child = volume.root;
    for (int shift = 2 * volume.levels - 2; child >= VOXEL_FIRST_NODE; shift -= 2) {
        probe.depth++;
        probe.child = voxel_child_number(inside, shift);
        child = voxel_child(voxel_node(volume.pages, child), shift == 0, probe.child);
    }
    probe.material = child;
    return probe;
}

#endif
