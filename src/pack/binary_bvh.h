// The first stage of firn's own tree: a binary one, whose nodes also know the cheapest way to spread their subtree over
// the children of a wide node (Ylitie, Karras and Laine 2017, 3.1).
#pragma once

#include "pack/splits.h"

enum { WIDE_CHILDREN = 8, LEAF_TRIANGLES = 3 };

// A leaf is a reference. A node has the index of the first reference of its second part, which is that of no other.
typedef struct {
    uint32_t index;
    uint32_t count; // Of leaves.
} Subtree;

typedef struct {
    float low[3], high[3];
    Subtree sides[2];
    // [i]: how many of i + 2 children of a wide node the first side gets, or 0 if the subtree is cheaper as fewer.
    uint8_t left_shares[WIDE_CHILDREN - 1];
    bool is_wide_leaf; // As one child, the subtree is a leaf and not a node.
} BinaryNode;

typedef struct {
    Reference *references;
    BinaryNode *nodes;
    Subtree root;
} BinaryTree;

// Within a parallel region, a large tree is shared out as tasks. The caller frees it after a failure too.
// The items are triangles, of which there is at least one.
[[nodiscard]] bool binary_tree_over_triangles(const Packed *packed, Range triangles, BinaryTree *tree,
                                              firn_error *error);
// The items are instances. Those whose box is empty are left out, and at least one is not.
[[nodiscard]] bool binary_tree_over_boxes(const Box *boxes, uint32_t count, BinaryTree *tree, firn_error *error);
void binary_tree_free(BinaryTree *tree);

static inline Box subtree_box(const BinaryTree *tree, Subtree subtree) {
    if (subtree.count == 1) return reference_box(tree->references[subtree.index]);
    return (Box){vec3_load(tree->nodes[subtree.index].low), vec3_load(tree->nodes[subtree.index].high)};
}

static inline bool subtree_is_wide_leaf(const BinaryTree *tree, Subtree subtree) {
    return subtree.count == 1 || tree->nodes[subtree.index].is_wide_leaf;
}
