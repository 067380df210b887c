// The first stage of firn's own tree: a binary one, whose nodes also know the cheapest way to spread their subtree over
// the children of a wide node (Ylitie, Karras and Laine 2017, 3.1).
#pragma once

#include "pack/splits.h"

enum { MOST_CHILDREN = 16 };

// The wide tree that a binary one is meant for.
typedef struct {
    int children;
    uint32_t leaf_triangles;        // At most.
    uint32_t undivided;             // A run of up to this many triangles is a leaf without a look.
    float leaf_cost, triangle_cost; // Where a wide node's costs 1.
    float cut_room;                 // Cuts may add this many references for each triangle.
    SplitRules rules;
} TreeShape;

// An undivided run has the index of its first reference, and a node its own.
typedef struct {
    uint32_t index;
    uint32_t count; // Of references.
} Subtree;

typedef struct {
    float low[3], high[3];
    Subtree sides[2];
    // [i]: how many of i + 2 children of a wide node the first side gets, or 0 if the subtree is cheaper as fewer.
    uint8_t left_shares[MOST_CHILDREN - 1];
    bool is_wide_leaf; // As one child, the subtree is a leaf and not a node.
} BinaryNode;

typedef struct {
    Reference *references;
    BinaryNode *nodes;
    uint32_t node_count; // Unless the runs are divided to the end.
    Subtree root;
    TreeShape shape;
} BinaryTree;

// What one wide node is made from.
typedef struct {
    Subtree at[MOST_CHILDREN];
    int count;
} Children;

// Within a parallel region, a large tree is shared out as tasks. The caller frees it after a failure too.
// The items are triangles, of which there is at least one.
[[nodiscard]] bool binary_tree_over_triangles(const Packed *packed, Range triangles, TreeShape shape, BinaryTree *tree,
                                              firn_error *error);
// The items are instances. Those whose box is empty are left out, and at least one is not.
[[nodiscard]] bool binary_tree_over_boxes(const Box *boxes, uint32_t count, TreeShape shape, BinaryTree *tree,
                                          firn_error *error);
void binary_tree_free(BinaryTree *tree);

// The children of the wide node that stands for a subtree.
Children subtree_children(const BinaryTree *tree, Subtree subtree);
// Lists a wide leaf's items and returns their number. A triangle whose cut parts end in one leaf is listed once.
uint32_t subtree_items(const BinaryTree *tree, Subtree leaf, uint32_t *items);

static inline bool subtree_is_undivided(const BinaryTree *tree, Subtree subtree) {
    return subtree.count <= tree->shape.undivided;
}

static inline Box subtree_box(const BinaryTree *tree, Subtree subtree) {
    if (subtree_is_undivided(tree, subtree)) return references_box(&tree->references[subtree.index], subtree.count);
    return (Box){vec3_load(tree->nodes[subtree.index].low), vec3_load(tree->nodes[subtree.index].high)};
}

static inline bool subtree_is_wide_leaf(const BinaryTree *tree, Subtree subtree) {
    return subtree_is_undivided(tree, subtree) || tree->nodes[subtree.index].is_wide_leaf;
}
