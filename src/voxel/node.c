#include "voxel/node.h"

#include <string.h>

typedef Cube Children __attribute__((ext_vector_type(NODE_CHILDREN)));
typedef bool ChildBits __attribute__((ext_vector_type(NODE_CHILDREN)));

static uint32_t palette_brick_words(uint32_t palette_size, uint32_t listed) {
    uint32_t bits = 16 * (VOXEL_PALETTE_HALF + palette_size) + listed * voxel_index_bits(palette_size);
    return (bits + 31) / 32;
}

PaletteHalves brick_palette(VoxelNode brick) {
    if (brick.header >> 16 != 0) return (PaletteHalves){KIND_HALF, 1};
    return (PaletteHalves){VOXEL_PALETTE_HALF, voxel_half(brick, VOXEL_PALETTE_HALF - 1)};
}

uint32_t node_size(VoxelNode node, int level) {
    if (level > BRICK_LEVEL) return VOXEL_HEADER_WORDS + node_listed_count(node);
    PaletteHalves palette = brick_palette(node);
    return palette.first == KIND_HALF ? VOXEL_HEADER_WORDS
                                      : palette_brick_words(palette.count, node_listed_count(node));
}

// The materials among a node's children, in the order in which they first appear, and the children that each fills.
typedef struct {
    int count;
    firn_voxel materials[NODE_CHILDREN];
    uint64_t masks[NODE_CHILDREN];
} Census;

static void take_census(const Cube children[static NODE_CHILDREN], Census *census) {
    Children all;
    memcpy(&all, children, sizeof all);
    census->count = 0;
    uint64_t left = __builtin_bit_cast(uint64_t, __builtin_convertvector(all < VOXEL_FIRST_NODE, ChildBits));
    while (left != 0) {
        Cube material = children[__builtin_ctzg(left)];
        uint64_t mask = __builtin_bit_cast(uint64_t, __builtin_convertvector(all == material, ChildBits));
        census->materials[census->count] = material;
        census->masks[census->count++] = mask;
        left &= ~mask;
    }
}

// The entry that leaves the least to list. In a brick, empty cells come first: a ray in clear space may then take any
// listed cell for a voxel.
static int background_entry(const Census *census, int level) {
    int best = 0;
    for (int i = 0; i < census->count; i++) {
        if (level == BRICK_LEVEL && census->materials[i] == 0) return i;
        if (bit_count64(census->masks[i]) > bit_count64(census->masks[best])) best = i;
    }
    return best;
}

static void encode_palette(const Census *census, int background, uint64_t listed, EncodedNode *brick) {
    uint32_t size = census->count - 1, bits = voxel_index_bits(size);
    brick->size = palette_brick_words(size, bit_count64(listed));
    memset(&brick->halves[KIND_HALF], 0, (2 * brick->size - KIND_HALF) * sizeof(uint16_t));
    brick->halves[VOXEL_PALETTE_HALF - 1] = size;

    uint16_t *palette = &brick->halves[VOXEL_PALETTE_HALF], *indices = palette + size;
    for (uint32_t index = 0; index < size; index++) {
        uint32_t entry = index + (index >= (uint32_t)background);
        palette[index] = census->materials[entry];
        for (uint64_t cells = index > 0 ? census->masks[entry] : 0; cells != 0; cells &= cells - 1) {
            uint32_t place = bits * bit_count64(listed & ~cells & (cells - 1));
            indices[place / 16] |= index << place % 16;
        }
    }
}

bool node_encode(int level, const Cube children[static NODE_CHILDREN], EncodedNode *node) {
    Census census;
    take_census(children, &census);
    int background = background_entry(&census, level);
    uint64_t listed = census.count > 0 ? ~census.masks[background] : UINT64_MAX;

    node->level = level;
    node->size = VOXEL_HEADER_WORDS;
    memcpy(node->words, &listed, sizeof listed);
    node->halves[BACKGROUND_HALF] = census.count > 0 ? census.materials[background] : 0;
    if (level > BRICK_LEVEL) {
        node->halves[KIND_HALF] = level;
        for (uint64_t left = listed; left != 0; left &= left - 1)
            node->words[node->size++] = children[__builtin_ctzg(left)];
    } else if (census.count == 2) {
        node->halves[KIND_HALF] = census.materials[1 - background];
    } else if (census.count > 2) {
        encode_palette(&census, background, listed, node);
    }
    return listed != 0;
}

void cube_children(VoxelPages pages, Cube cube, int level, Cube children[static NODE_CHILDREN]) {
    VoxelNode node = cube_is_node(cube) ? voxel_node(pages, cube) : (VoxelNode){.header = cube};
    for (int i = 0; i < NODE_CHILDREN; i++) children[i] = voxel_background(node);
    uint32_t rank = 0;
    for (uint64_t left = node_mask(node); left != 0; left &= left - 1, rank++)
        children[__builtin_ctzg(left)] =
            level == BRICK_LEVEL ? voxel_listed_material(node, rank) : node_listed(node)[rank];
}

Cube cube_find(VoxelPages pages, Cube cube, int level, ivec3 cell, int wanted_level) {
    for (; level > wanted_level && cube_is_node(cube); level--)
        cube = voxel_child(voxel_node(pages, cube), level == BRICK_LEVEL, voxel_child_number(cell, 2 * level - 2));
    return cube;
}
