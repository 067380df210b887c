// The two levels of firn's own trees: a binary tree for each mesh, and one over the instances. A writer turns each into
// the wide nodes of its device.
#pragma once

#include "pack/binary_bvh.h"

typedef struct {
    TreeShape shape;
    void *target;
    // Takes the trees of these meshes. That of a mesh without triangles has no references.
    bool (*write_meshes)(void *target, const BinaryTree *trees, Range meshes, firn_error *error);
    // Takes the tree over the instances, within a parallel region.
    bool (*write_top)(void *target, const BinaryTree *tree, firn_error *error);
} TreeWriter;

// Builds the trees of the meshes that keep their shape. The caller frees the outlines after a failure too.
[[nodiscard]] bool levels_build_still(const Packed *packed, Outlines *outlines, const TreeWriter *writer,
                                      firn_error *error);
// Builds what a pose or an edit changes: the deforming meshes' trees and, with FEATURE_INSTANCES, the top level.
[[nodiscard]] bool levels_build_posed(const Packed *packed, Outlines *outlines, const TreeWriter *writer,
                                      firn_error *error);
void outlines_free(Outlines *outlines);
