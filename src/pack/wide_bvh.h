// The second stage of firn's own tree: collapses binary trees into the nodes that kernel/bvh_walk.h describes.
#pragma once

#include "pack/binary_bvh.h"

enum { WIDE_CHILDREN = 8, LEAF_TRIANGLES = 3 };

// Makes room for the nodes and triangles of trees with this many items in all.
[[nodiscard]] bool wide_tree_reserve(Packed *packed, size_t items, bool of_triangles, firn_error *error);

// Writes the root's node at `index`, appends what lies below it, and returns the depth. Threads may do so at once, and
// within a parallel region a large tree is shared out as tasks. `mesh_roots` is null for a tree of triangles.
uint32_t wide_tree_collapse(Packed *packed, const BinaryTree *tree, Subtree root, uint32_t index,
                            const uint32_t *mesh_roots);
