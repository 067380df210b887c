#include "cpu/tree.h"

#include <string.h>

#include "base/error.h"
#include "pack/levels.h"

// Leaves this wide gain from a cut only where it is clearly better.
static const TreeShape SHAPE = {
    .children = ROW_LANES,
    .leaf_triangles = ROW_LANES,
    .undivided = 6,
    .leaf_cost = 0.8f,
    .triangle_cost = 0.07f,
    .cut_room = 0.25f,
    .rules = {.extra_items = 4, .tree_overlap = 2e-4f, .run_overlap = 0.3f, .cut_bonus = 0.9f},
};

enum {
    TASK_ITEMS = 8192, // A subtree of more items is a task of its own.
    MOST_LINES = 1 << (32 - LINK_BITS),
};

// A binary tree on its way into the lines.
typedef struct {
    Tree *tree;
    const BinaryTree *binary;
    bool of_triangles;
} Source;

static uint32_t leaf_lines(uint32_t triangles) {
    return (uint32_t)(triangles * LEAF_ROWS * sizeof(float) + LINE_BYTES - 1) / LINE_BYTES;
}

// At most. An instance takes as much as a leaf of one.
static size_t count_lines(const BinaryTree *binary, Subtree part) {
    if (subtree_is_wide_leaf(binary, part)) return leaf_lines(part.count);
    Children children = subtree_children(binary, part);
    size_t lines = NODE_LINES;
    for (int i = 0; i < children.count; i++) lines += count_lines(binary, children.at[i]);
    return lines;
}

// One more line is for the alignment, and the others for what reaches past the last leaf.
static bool reserve_lines(Tree *tree, size_t count, firn_error *error) {
    if (tree->store.count + count > MOST_LINES)
        return error_set(error, "the scene's tree takes more than %d GiB, which is firn's limit",
                         MOST_LINES / ((1 << 30) / LINE_BYTES));
    size_t gap = -(uintptr_t)tree->store.at % LINE_BYTES;
    if (!list_reserve(&tree->store, count + 1 + NODE_LINES, error)) return false;
    char *bytes = (char *)tree->store.at;
    tree->lines = (Line *)(bytes + -(uintptr_t)bytes % LINE_BYTES);
    if ((char *)tree->lines != bytes + gap) memmove(tree->lines, bytes + gap, tree->store.count * LINE_BYTES);
    return true;
}

// Where things lie depends on the threads, but what a ray finds does not.
static void *take_lines(Tree *tree, uint32_t count, Link kind, Link *link) {
    size_t end;
#pragma omp atomic capture
    end = tree->store.count += count;
    *link = (Link)(end - count) << LINK_BITS | kind;
    return memset(&tree->lines[end - count], 0, count * sizeof(Line));
}

static void write_leaf(const Source *source, Subtree leaf, Link *link) {
    const Packed *packed = source->tree->packed;
    uint32_t triangles[ROW_LANES], count = subtree_items(source->binary, leaf, triangles);
    uint32_t *rows = take_lines(source->tree, leaf_lines(count), count, link);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t flags = packed->geometries.at[packed->triangles.at[triangles[i]].w].flags;
        rows[i] = TAG_MARK | triangles[i] << TAG_BITS | flags % (1 << TAG_BITS);
        for (int corner = 0; corner < 3; corner++) {
            uvec3 bits = floatBitsToUint(packed_corner(packed, triangles[i], corner));
            for (int axis = 0; axis < 3; axis++) rows[(1 + 3 * axis + corner) * count + i] = bits[axis];
        }
    }
}

static void write_instance(Tree *tree, uint32_t index, Link *link) {
    const Instance *instance = &tree->packed->instances.at[index];
    bool is_mesh = instance->shape == SHAPE_MESH;
    *link = is_mesh ? tree->mesh_roots[instance->index] : LINK_NOTHING;
    TreeInstance entry = {instance->to_object, index, *link};
    if (index > 0) *(TreeInstance *)take_lines(tree, 1, is_mesh ? LINK_INSTANCE : LINK_SHAPE, link) = entry;
}

static void write_subtree(const Source *source, Subtree part, Link *link);

static void write_node(const Source *source, Subtree part, Link *link) {
    Children children = subtree_children(source->binary, part);
    TreeNode *node = take_lines(source->tree, NODE_LINES, LINK_NODE, link);
    for (int i = 0; i < ROW_LANES; i++) {
        Box box =
            i < children.count ? subtree_box(source->binary, children.at[i]) : (Box){vec3(INFINITY), vec3(-INFINITY)};
        for (int axis = 0; axis < 3; axis++) {
            node->planes[axis][0][i] = box.low[axis];
            node->planes[axis][1][i] = box.high[axis];
        }
        node->links[i] = LINK_NOTHING;
    }
    for (int i = 0; i < children.count; i++) {
        Subtree child = children.at[i];
        if (child.count <= TASK_ITEMS) {
            write_subtree(source, child, &node->links[i]);
        } else {
#pragma omp task
            write_subtree(source, child, &node->links[i]);
        }
    }
}

static void write_subtree(const Source *source, Subtree part, Link *link) {
    if (!subtree_is_wide_leaf(source->binary, part)) {
        write_node(source, part, link);
    } else if (source->of_triangles) {
        write_leaf(source, part, link);
    } else {
        write_instance(source->tree, reference_item(source->binary->references[part.index]), link);
    }
}

static void write_tree(Source source, Link *root) {
    *root = LINK_NOTHING;
#pragma omp taskgroup
    if (source.binary->root.count > 0) write_subtree(&source, source.binary->root, root);
}

static bool write_meshes(void *target, const BinaryTree *trees, Range meshes, firn_error *error) {
    Tree *tree = target;
    size_t lines = 0;
    for (uint32_t i = 0; i < meshes.count; i++) lines += count_lines(&trees[i], trees[i].root);
    if (!reserve_lines(tree, lines, error)) return false;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t i = 0; i < meshes.count; i++)
        write_tree((Source){tree, &trees[i], true}, &tree->mesh_roots[meshes.first + i]);
    return true;
}

static bool write_top(void *target, const BinaryTree *binary, firn_error *error) {
    Tree *tree = target;
    if (!reserve_lines(tree, count_lines(binary, binary->root), error)) return false;
    write_tree((Source){tree, binary, false}, &tree->root);
    return true;
}

bool tree_follow(Tree *tree, firn_error *error) {
    tree->store.count = tree->still_lines;
    tree->root = tree->mesh_roots[0];
    return levels_build_posed(tree->packed, &tree->outlines, &(TreeWriter){SHAPE, tree, write_meshes, write_top},
                              error);
}

bool tree_build(Tree *tree, const Packed *packed, firn_error *error) {
    *tree = (Tree){.packed = packed};
    if (!ALLOCATE(tree->mesh_roots, packed->meshes.count, error) ||
        !levels_build_still(packed, &tree->outlines, &(TreeWriter){SHAPE, tree, write_meshes, write_top}, error))
        return false;
    tree->still_lines = tree->store.count;
    return tree_follow(tree, error);
}

void tree_free(Tree *tree) {
    free(tree->store.at);
    free(tree->mesh_roots);
    outlines_free(&tree->outlines);
}
