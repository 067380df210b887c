// firn's own tree as a GPU walks it.
#include "base/error.h"
#include "pack/levels.h"
#include "pack/steps.h"
#include "pack/wide_bvh.h"

static const TreeShape SHAPE = {
    .children = WIDE_CHILDREN,
    .leaf_triangles = LEAF_TRIANGLES,
    .undivided = 1,
    .triangle_cost = 0.6f,
    .cut_room = 3,
    // A cut pays further down too, which its own cost does not show.
    .rules = {.tree_overlap = 2e-5f, .run_overlap = 0.1f, .cut_bonus = 1.1f},
};

static bool check_depth(uint32_t depth, firn_error *error) {
    return depth <= BVH_MOST_DEPTH ||
           error_set(error, "the scene's tree is deeper than %u levels, which is firn's limit", BVH_MOST_DEPTH);
}

static bool write_meshes(void *target, const BinaryTree *trees, Range meshes, firn_error *error) {
    Packed *packed = target;
    size_t items = 0;
    for (uint32_t i = 0; i < meshes.count; i++) items += trees[i].root.count;
    if (!wide_tree_reserve(packed, items, true, error)) return false;
    uint32_t depth = packed->top.depth_below, *roots = &packed->top.mesh_roots[meshes.first];
#pragma omp parallel for schedule(dynamic) reduction(max : depth)
    for (uint32_t i = 0; i < meshes.count; i++)
        if (trees[i].root.count > 0)
            depth = max(depth, wide_tree_collapse(packed, &trees[i], trees[i].root, roots[i], nullptr));
    packed->top.depth_below = depth;
    return check_depth(depth, error);
}

static bool write_top(void *target, const BinaryTree *tree, firn_error *error) {
    Packed *packed = target;
    if (!wide_tree_reserve(packed, tree->root.count, false, error)) return false;
    uint32_t depth = wide_tree_collapse(packed, tree, tree->root, 0, packed->top.mesh_roots);
    return check_depth(depth + packed->top.depth_below, error);
}

// Node 0 is the root of all. With two levels, the meshes' roots follow it.
static bool build_still(Packed *packed, const TreeWriter *writer, firn_error *error) {
    uint32_t count = (uint32_t)packed->meshes.count, first_root = packed->features[FEATURE_INSTANCES];
    if (!ALLOCATE(packed->top.mesh_roots, count, error) || !list_reserve(&packed->bvh_nodes, first_root + count, error))
        return false;
    packed->bvh_nodes.count = first_root + count;
    packed->bvh_nodes.at[0] = packed->bvh_nodes.at[first_root] = (BvhNode){};
    for (uint32_t i = 0; i < count; i++) packed->top.mesh_roots[i] = first_root + i;
    if (!levels_build_still(packed, &packed->top.outlines, writer, error)) return false;
    packed->top.first_triangle = (uint32_t)packed->bvh_triangles.count;
    packed->top.first_node = (uint32_t)packed->bvh_nodes.count;
    return true;
}

static bool build_levels(Packed *packed, firn_error *error) {
    TreeWriter writer = {SHAPE, packed, write_meshes, write_top};
    if (packed->bvh_nodes.count == 0 && !build_still(packed, &writer, error)) return false;
    packed->bvh_nodes.count = packed->top.first_node;
    packed->bvh_triangles.count = packed->top.first_triangle;
    bool ok = levels_build_posed(packed, &packed->top.outlines, &writer, error);
    packed_bind(packed);
    return ok;
}

bool pack_bvh(Packed *packed, firn_error *error) { return packed->bvh_nodes.count > 0 || build_levels(packed, error); }

bool repack_bvh_top(Packed *packed, firn_error *error) {
    return packed->bvh_nodes.count == 0 || build_levels(packed, error);
}
