// The first stage of firn's own tree: a binary one from Embree's builder, with spatial splits (Stich et al. 2009). Each
// node also knows the cheapest way to spread its subtree over the children of a wide node (Ylitie et al. 2017, 3.1).
#pragma once

#include "pack/embree.h"
#include "pack/packed.h"

enum { WIDE_CHILDREN = 8, LEAF_TRIANGLES = 3 };

typedef struct BinaryNode BinaryNode;
struct BinaryNode {
    Box box;
    const BinaryNode *children[2];  // Null in a leaf.
    uint32_t item;                  // Of a leaf.
    uint32_t item_count;            // In the subtree.
    float costs[WIDE_CHILDREN - 1]; // [i]: of the subtree as at most i + 1 children of a wide node.
    // [i]: how many of those i + 1 the left child gets, or 0 if the subtree is cheaper as fewer. [0] is 0.
    uint8_t left_shares[WIDE_CHILDREN];
    bool is_wide_leaf; // As one child, the subtree is a leaf and not a node.
};

typedef struct {
    RTCBVH memory;
    const BinaryNode *root;
} BinaryTree;

// The items are triangles, of which there is at least one.
[[nodiscard]] bool binary_tree_over_triangles(RTCDevice embree, const Packed *packed, Range triangles, BinaryTree *tree,
                                              firn_error *error);
// The items are instances. Those whose box is empty are left out, and at least one is not.
[[nodiscard]] bool binary_tree_over_boxes(RTCDevice embree, const Box *boxes, size_t count, BinaryTree *tree,
                                          firn_error *error);
void binary_tree_free(BinaryTree *tree);
