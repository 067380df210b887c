#include "pack/binary_bvh.h"

enum {
    MOST_EXTRA = 1 << 20,  // Cuts add no more references than this.
    TASK_ITEMS = 2048,     // A longer run is a task of its own.
    MOST_FREE_LEVELS = 64, // Deeper than this, runs are halved by count, which bounds the depth.
};

typedef struct {
    const Packed *packed; // Null over instances.
    BinaryTree *tree;
    float scale; // Of lengths, so that areas neither overflow nor vanish.
} Build;

// What a parent needs of a subtree.
typedef struct {
    Box box;
    Subtree subtree;
    float costs[MOST_CHILDREN - 1]; // [i]: as at most i + 1 children of a wide node.
} Built;

// The cheapest way to give `count` children of a wide node to two subtrees.
static float share_out(BinaryNode *node, const Built sides[static 2], int count) {
    float best = INFINITY;
    int best_left = 1;
    for (int left = 1; left < count; left++) {
        float cost = sides[0].costs[left - 1] + sides[1].costs[count - left - 1];
        best_left = cost < best ? left : best_left;
        best = min(best, cost);
    }
    node->left_shares[count - 2] = (uint8_t)best_left;
    return best;
}

static float leaf_cost(const Build *build, const Built *leaf) {
    const TreeShape *shape = &build->tree->shape;
    return scaled_area(leaf->box, build->scale) *
           (shape->leaf_cost + shape->triangle_cost * (float)leaf->subtree.count);
}

static void join_sides(const Build *build, const Built sides[static 2], uint32_t index, Built *built) {
    const TreeShape *shape = &build->tree->shape;
    Box box = built->box = box_join(sides[0].box, sides[1].box);
    uint32_t count = sides[0].subtree.count + sides[1].subtree.count;
    built->subtree = (Subtree){index, count};
    BinaryNode *node = &build->tree->nodes[index];
    *node = (BinaryNode){.low = {box.low.x, box.low.y, box.low.z},
                         .high = {box.high.x, box.high.y, box.high.z},
                         .sides = {sides[0].subtree, sides[1].subtree}};
    float as_node = scaled_area(box, build->scale) + share_out(node, sides, shape->children);
    float as_leaf = leaf_cost(build, built);
    node->is_wide_leaf = count <= shape->leaf_triangles && as_leaf <= as_node;
    built->costs[0] = node->is_wide_leaf ? as_leaf : as_node;
#pragma unroll
    for (int i = 1; i < MOST_CHILDREN - 1; i++) {
        if (i + 1 == shape->children) break;
        built->costs[i] = min(share_out(node, sides, i + 1), built->costs[i - 1]);
        if (built->costs[i] == built->costs[i - 1]) node->left_shares[i - 1] = 0;
    }
}

// No two nodes' second parts start at the same reference, which gives each a place with no word between threads. Where
// nodes are far fewer than references, that would touch too much memory.
static uint32_t node_place(BinaryTree *tree, Run second) {
    if (tree->shape.undivided == 1) return (uint32_t)(second.at - tree->references);
    uint32_t place;
#pragma omp atomic capture
    place = tree->node_count++;
    return place;
}

static void build_run(const Build *build, Run run, int level, Built *built) {
    if (run.count <= build->tree->shape.undivided) {
        built->box = references_box(run.at, run.count);
        built->subtree = (Subtree){(uint32_t)(run.at - build->tree->references), run.count};
        float cost = leaf_cost(build, built);
        for (int i = 0; i < MOST_CHILDREN - 1; i++) built->costs[i] = cost;
        return;
    }
    Run parts[2];
    if (level < MOST_FREE_LEVELS) run_divide(build->packed, &build->tree->shape.rules, build->scale, run, parts);
    if (level >= MOST_FREE_LEVELS) run_halve(run, parts);
    Built sides[2];
    if (run.count > TASK_ITEMS) {
#pragma omp taskloop shared(parts, sides) grainsize(1)
        for (int side = 0; side < 2; side++) build_run(build, parts[side], level + 1, &sides[side]);
    } else {
        for (int side = 0; side < 2; side++) build_run(build, parts[side], level + 1, &sides[side]);
    }
    join_sides(build, sides, node_place(build->tree, parts[1]), built);
}

static void build_tree(const Packed *packed, Run run, TreeShape shape, BinaryTree *tree) {
    tree->shape = shape;
    Box whole = references_box(run.at, run.count);
    Built built;
    build_run(&(Build){packed, tree, 1 / max(max3(box_size(whole)), 1e-30f)}, run, 0, &built);
    tree->root = built.subtree;
}

static bool allocate_tree(BinaryTree *tree, uint32_t room, firn_error *error) {
    return ALLOCATE(tree->references, room, error) && ALLOCATE(tree->nodes, room, error);
}

bool binary_tree_over_triangles(const Packed *packed, Range triangles, TreeShape shape, BinaryTree *tree,
                                firn_error *error) {
    uint32_t room = triangles.count + min((uint32_t)(shape.cut_room * (float)triangles.count), (uint32_t)MOST_EXTRA);
    if (!allocate_tree(tree, room, error)) return false;
#pragma omp taskloop grainsize(16 * TASK_ITEMS)
    for (uint32_t i = 0; i < triangles.count; i++) {
        Box box = box_empty();
        for (int corner = 0; corner < 3; corner++)
            box = box_with(box, packed_corner(packed, triangles.first + i, corner));
        tree->references[i] = reference_make(box, triangles.first + i);
    }
    build_tree(packed, (Run){tree->references, triangles.count, room}, shape, tree);
    return true;
}

// Neither empty, nor past where rays end, nor NaN. The centre of an infinite box would become an index.
static bool is_reachable(Box box) {
    return all(lessThan(vec3(-FAR), box.low) & lessThanEqual(box.low, box.high) & lessThan(box.high, vec3(FAR)));
}

bool binary_tree_over_boxes(const Box *boxes, uint32_t count, TreeShape shape, BinaryTree *tree, firn_error *error) {
    if (!allocate_tree(tree, count, error)) return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_reachable(boxes[i])) tree->references[kept++] = reference_make(boxes[i], i);
    shape.leaf_triangles = shape.undivided = 1;
    build_tree(nullptr, (Run){tree->references, kept, kept}, shape, tree);
    return true;
}

void binary_tree_free(BinaryTree *tree) {
    free(tree->references);
    free(tree->nodes);
    *tree = (BinaryTree){};
}

static void gather(const BinaryTree *tree, Subtree subtree, int share, Children *children) {
    const BinaryNode *node = &tree->nodes[subtree.index];
    while (share > 1 && (subtree_is_undivided(tree, subtree) || node->left_shares[share - 2] == 0)) share--;
    if (share == 1) {
        children->at[children->count++] = subtree;
        return;
    }
    gather(tree, node->sides[0], node->left_shares[share - 2], children);
    gather(tree, node->sides[1], share - node->left_shares[share - 2], children);
}

Children subtree_children(const BinaryTree *tree, Subtree subtree) {
    Children children = {};
    gather(tree, subtree, tree->shape.children, &children);
    return children;
}

static uint32_t add_items(const BinaryTree *tree, Subtree part, uint32_t *items, uint32_t count) {
    if (!subtree_is_undivided(tree, part)) {
        const Subtree *sides = tree->nodes[part.index].sides;
        return add_items(tree, sides[1], items, add_items(tree, sides[0], items, count));
    }
    for (uint32_t i = 0; i < part.count; i++) {
        uint32_t item = reference_item(tree->references[part.index + i]);
        bool listed = false;
        for (uint32_t k = 0; k < count; k++) listed |= items[k] == item;
        if (!listed) items[count++] = item;
    }
    return count;
}

uint32_t subtree_items(const BinaryTree *tree, Subtree leaf, uint32_t *items) {
    return add_items(tree, leaf, items, 0);
}
