#include "pack/levels.h"

#include "base/error.h"

// An instance's box is made from the boxes some levels down its mesh's tree, which fit a turned mesh better than the
// root's does. Twice the instances get a level less.
enum { LEAST_OUTLINE_LEVELS = 4, MOST_OUTLINE_LEVELS = 12, LEVELS_OF_ONE = 21 };

// Meshes are built side by side, in rounds of about this many triangles, which bounds the memory for binary trees.
enum { ROUND_MESHES = 512, ROUND_TRIANGLES = 1 << 20 };

static Box outline_with(Box outline, const BinaryTree *tree, Subtree part, Affine map, int levels) {
    Box moved = box_moved(subtree_box(tree, part), map);
    bool inside = all(lessThanEqual(outline.low, moved.low) & lessThanEqual(moved.high, outline.high));
    if (inside || levels == 0 || subtree_is_undivided(tree, part)) return box_join(outline, moved);
    for (int side = 0; side < 2; side++)
        outline = outline_with(outline, tree, tree->nodes[part.index].sides[side], map, levels - 1);
    return outline;
}

static void outline_mesh(const Packed *packed, uint32_t mesh, const BinaryTree *tree, Outlines *outlines) {
    Range instances = packed->meshes.at[mesh].instances;
    int levels = clamp(LEVELS_OF_ONE - findMSB((uint)packed->instances.count), (int)LEAST_OUTLINE_LEVELS,
                       (int)MOST_OUTLINE_LEVELS);
    outlines->mesh_boxes[mesh] = subtree_box(tree, tree->root);
#pragma omp taskloop grainsize(256)
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++)
        outlines->boxes[i] = outline_with(box_empty(), tree, tree->root, packed->instances.at[i].to_world, levels);
}

static bool build_round(const Packed *packed, Range meshes, Outlines *outlines, const TreeWriter *writer,
                        firn_error *error) {
    BinaryTree trees[ROUND_MESHES] = {};
    bool ok = true;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t i = 0; i < meshes.count; i++) {
        Range triangles = packed->meshes.at[meshes.first + i].triangles;
        firn_error own;
        if (triangles.count == 0) continue;
        if (binary_tree_over_triangles(packed, triangles, writer->shape, &trees[i], &own)) {
            outline_mesh(packed, meshes.first + i, &trees[i], outlines);
            continue;
        }
#pragma omp critical
        ok = error_set(error, "%s", own.message);
    }
    ok = ok && writer->write_meshes(writer->target, trees, meshes, error);
    for (uint32_t i = 0; i < meshes.count; i++) binary_tree_free(&trees[i]);
    return ok;
}

static bool build_rounds(const Packed *packed, uint32_t first, uint32_t end, Outlines *outlines,
                         const TreeWriter *writer, firn_error *error) {
    for (Range round = {first, 0}; round.first < end; round = (Range){round.first + round.count, 0}) {
        for (uint32_t triangles = 0;
             round.first + round.count < end && round.count < ROUND_MESHES && triangles < ROUND_TRIANGLES;)
            triangles += packed->meshes.at[round.first + round.count++].triangles.count;
        if (!build_round(packed, round, outlines, writer, error)) return false;
    }
    return true;
}

bool levels_build_still(const Packed *packed, Outlines *outlines, const TreeWriter *writer, firn_error *error) {
    if (!ALLOCATE(outlines->mesh_boxes, packed->meshes.count, error) ||
        !ALLOCATE(outlines->boxes, packed->instances.count, error))
        return false;
    outlines->boxes[0] = box_empty();
    return build_rounds(packed, 0, packed_first_deformed(packed), outlines, writer, error);
}

static bool build_top(const Packed *packed, const Outlines *outlines, const TreeWriter *writer, firn_error *error) {
    BinaryTree tree = {};
    bool ok = true;
#pragma omp parallel if (packed->instances.count > 1000)
#pragma omp single
    ok = binary_tree_over_boxes(outlines->boxes, (uint32_t)packed->instances.count, writer->shape, &tree, error) &&
         writer->write_top(writer->target, &tree, error);
    binary_tree_free(&tree);
    return ok;
}

bool levels_build_posed(const Packed *packed, Outlines *outlines, const TreeWriter *writer, firn_error *error) {
    const Instance *instances = packed->instances.at;
    Range posed = packed->posed.instances, shapes = packed->shapes;
    for (uint32_t i = posed.first; i < posed.first + posed.count; i++)
        outlines->boxes[i] = box_moved(outlines->mesh_boxes[instances[i].index], instances[i].to_world);
    for (uint32_t i = shapes.first; i < shapes.first + shapes.count; i++)
        outlines->boxes[i] = box_moved(packed_shape_box(packed, i), instances[i].to_world);
    return build_rounds(packed, packed_first_deformed(packed), (uint32_t)packed->meshes.count, outlines, writer,
                        error) &&
           (!packed->features[FEATURE_INSTANCES] || build_top(packed, outlines, writer, error));
}

void outlines_free(Outlines *outlines) {
    free(outlines->boxes);
    free(outlines->mesh_boxes);
}
