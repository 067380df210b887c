// firn's own tree: one for each mesh, and a top level over the instances.
#include "base/error.h"
#include "pack/steps.h"
#include "pack/wide_bvh.h"

// An instance's box is made from the boxes this many levels down its mesh's tree, which fit a turned mesh better than
// the root's does.
enum { OUTLINE_LEVELS = 4 };

// Meshes are built side by side, in rounds of about this many triangles, which bounds the memory for binary trees.
enum { ROUND_MESHES = 512, ROUND_TRIANGLES = 1 << 20 };

static Box outline_moved(const BinaryTree *tree, Subtree part, Affine map, int levels) {
    if (levels == 0 || part.count == 1) return box_moved(subtree_box(tree, part), map);
    return box_join(outline_moved(tree, tree->nodes[part.index].sides[0], map, levels - 1),
                    outline_moved(tree, tree->nodes[part.index].sides[1], map, levels - 1));
}

static void find_instance_boxes(Packed *packed, Range instances, const BinaryTree *tree) {
#pragma omp taskloop grainsize(1024)
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++)
        packed->top.boxes[i] = outline_moved(tree, tree->root, packed->instances.at[i].to_world, OUTLINE_LEVELS);
}

static bool build_binary_trees(const Packed *packed, Range meshes, BinaryTree *trees, firn_error *error) {
    bool ok = true;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t i = 0; i < meshes.count; i++) {
        Range triangles = packed->meshes.at[meshes.first + i].triangles;
        firn_error own;
        if (triangles.count == 0 || binary_tree_over_triangles(packed, triangles, &trees[i], &own)) continue;
#pragma omp critical
        ok = error_set(error, "%s", own.message);
    }
    return ok;
}

static void collapse_meshes(Packed *packed, Range meshes, const BinaryTree *trees) {
    uint32_t depth = packed->top.depth_below;
#pragma omp parallel for schedule(dynamic) reduction(max : depth)
    for (uint32_t i = 0; i < meshes.count; i++) {
        if (trees[i].root.count == 0) continue;
        uint32_t mesh = meshes.first + i;
        depth = max(depth, wide_tree_collapse(packed, &trees[i], trees[i].root, packed->top.mesh_roots[mesh], nullptr));
        find_instance_boxes(packed, packed->meshes.at[mesh].instances, &trees[i]);
        packed->top.mesh_boxes[mesh] = subtree_box(&trees[i], trees[i].root);
    }
    packed->top.depth_below = depth;
}

static bool build_round(Packed *packed, Range meshes, firn_error *error) {
    BinaryTree trees[ROUND_MESHES] = {};
    bool ok = build_binary_trees(packed, meshes, trees, error);
    size_t items = 0;
    for (uint32_t i = 0; i < meshes.count; i++) items += trees[i].root.count;
    ok = ok && wide_tree_reserve(packed, items, true, error);
    if (ok) collapse_meshes(packed, meshes, trees);
    for (uint32_t i = 0; i < meshes.count; i++) binary_tree_free(&trees[i]);
    return ok;
}

static bool build_rounds(Packed *packed, uint32_t first, uint32_t end, firn_error *error) {
    for (Range round = {first, 0}; round.first < end; round = (Range){round.first + round.count, 0}) {
        for (uint32_t triangles = 0;
             round.first + round.count < end && round.count < ROUND_MESHES && triangles < ROUND_TRIANGLES;)
            triangles += packed->meshes.at[round.first + round.count++].triangles.count;
        if (!build_round(packed, round, error)) return false;
    }
    return true;
}

// Node 0 is the root of all. With two levels, the meshes' roots follow it.
static bool build_meshes(Packed *packed, firn_error *error) {
    uint32_t count = (uint32_t)packed->meshes.count, first_root = packed->features[FEATURE_INSTANCES];
    if (!ALLOCATE(packed->top.mesh_roots, count, error) || !ALLOCATE(packed->top.mesh_boxes, count, error) ||
        !ALLOCATE(packed->top.boxes, packed->instances.count, error) ||
        !list_reserve(&packed->bvh_nodes, first_root + count, error))
        return false;
    packed->bvh_nodes.count = first_root + count;
    packed->bvh_nodes.at[0] = packed->bvh_nodes.at[first_root] = (BvhNode){};
    packed->top.boxes[0] = box_empty();
    for (uint32_t i = 0; i < count; i++) packed->top.mesh_roots[i] = first_root + i;
    if (!build_rounds(packed, 0, packed_first_deformed(packed), error)) return false;
    packed->top.first_triangle = (uint32_t)packed->bvh_triangles.count;
    packed->top.first_node = (uint32_t)packed->bvh_nodes.count;
    return true;
}

static bool build_posed(Packed *packed, firn_error *error) {
    for (uint32_t i = 0; i < packed->posed.instances.count; i++) {
        const Instance *instance = &packed->instances.at[packed->posed.instances.first + i];
        packed->top.boxes[packed->posed.instances.first + i] =
            box_moved(packed->top.mesh_boxes[instance->index], instance->to_world);
    }
    packed->bvh_nodes.count = packed->top.first_node;
    packed->bvh_triangles.count = packed->top.first_triangle;
    return build_rounds(packed, packed_first_deformed(packed), (uint32_t)packed->meshes.count, error);
}

static bool build_top(Packed *packed, firn_error *error) {
    for (uint32_t i = packed->shapes.first; i < packed->shapes.first + packed->shapes.count; i++)
        packed->top.boxes[i] = box_moved(packed_shape_box(packed, i), packed->instances.at[i].to_world);
    BinaryTree tree = {};
    uint32_t depth = packed->top.depth_below;
    bool ok = true;
    if (packed->features[FEATURE_INSTANCES]) {
#pragma omp parallel if (packed->instances.count > 1000)
#pragma omp single
        {
            ok = binary_tree_over_boxes(packed->top.boxes, (uint32_t)packed->instances.count, &tree, error) &&
                 wide_tree_reserve(packed, tree.root.count, false, error);
            if (ok) depth += wide_tree_collapse(packed, &tree, tree.root, 0, packed->top.mesh_roots);
        }
    }
    binary_tree_free(&tree);
    return ok && (depth <= BVH_MOST_DEPTH ||
                  error_set(error, "the scene's tree is deeper than %u levels, which is firn's limit", BVH_MOST_DEPTH));
}

// The trees of meshes that keep their shape are built only once.
static bool build_levels(Packed *packed, firn_error *error) {
    bool ok = (packed->bvh_nodes.count > 0 || build_meshes(packed, error)) && build_posed(packed, error) &&
              build_top(packed, error);
    packed_bind(packed);
    return ok;
}

bool pack_bvh(Packed *packed, firn_error *error) { return packed->bvh_nodes.count > 0 || build_levels(packed, error); }

bool repack_bvh_top(Packed *packed, firn_error *error) {
    return packed->bvh_nodes.count == 0 || build_levels(packed, error);
}
