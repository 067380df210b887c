#include "pack/binary_bvh.h"

#include "base/error.h"

// Of a triangle test, where a wide node's costs 1.
static const float TRIANGLE_COST = 0.6f;
// Spatial splits may make this many references a triangle. They are slow to find, and a mesh of more triangles than
// this has few long ones.
enum { MOST_REFERENCES = 2, MOST_SPLIT_TRIANGLES = 2'000'000 };

typedef struct {
    const Packed *packed; // Null without spatial splits.
    uint32_t leaf_items;
    float unit; // Of length, so that areas neither overflow nor vanish.
} Build;

static float relative_area(const Build *build, Box box) {
    vec3 size = box_size(box) / build->unit;
    return dot(size, size.yzx);
}

static Box primitive_box(const struct RTCBuildPrimitive *p) {
    return (Box){{p->lower_x, p->lower_y, p->lower_z}, {p->upper_x, p->upper_y, p->upper_z}};
}

static struct RTCBuildPrimitive primitive_from(Box box, uint32_t item) {
    return (struct RTCBuildPrimitive){box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, item};
}

static void *create_node(RTCThreadLocalAllocator allocator, unsigned, void *) {
    return rtcThreadLocalAlloc(allocator, sizeof(BinaryNode), alignof(BinaryNode));
}

static void *create_leaf(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *primitive, size_t,
                         void *user) {
    const Build *build = user;
    BinaryNode *leaf = create_node(allocator, 0, user);
    if (!leaf) return nullptr;
    *leaf =
        (BinaryNode){.box = primitive_box(primitive), .item = primitive->primID, .item_count = 1, .is_wide_leaf = true};
    for (int i = 0; i < WIDE_CHILDREN - 1; i++) leaf->costs[i] = TRIANGLE_COST * relative_area(build, leaf->box);
    return leaf;
}

// A node takes its box from its children instead.
static void ignore_bounds(void *, const struct RTCBounds **, unsigned, void *) {}

// The cheapest way to give `count` children of a wide node to the two subtrees.
static float share_out(BinaryNode *node, int count) {
    float best = INFINITY;
    for (int left = 1; left < count; left++) {
        float cost = node->children[0]->costs[left - 1] + node->children[1]->costs[count - left - 1];
        if (left > 1 && cost >= best) continue;
        best = cost;
        node->left_shares[count - 1] = (uint8_t)left;
    }
    return best;
}

// Embree calls this once both subtrees are built, so the costs are found bottom up, on all its threads.
static void finish_node(void *memory, void **children, unsigned, void *user) {
    const Build *build = user;
    BinaryNode *node = memory;
    const BinaryNode *left = children[0], *right = children[1];
    if (!node || !left || !right) return; // Memory ran out, and the build reports it.
    *node = (BinaryNode){.box = box_join(left->box, right->box),
                         .children = {left, right},
                         .item_count = left->item_count + right->item_count};
    float area = relative_area(build, node->box);
    float as_node = area + share_out(node, WIDE_CHILDREN), as_leaf = area * TRIANGLE_COST * (float)node->item_count;
    node->is_wide_leaf = node->item_count <= build->leaf_items && as_leaf <= as_node;
    node->costs[0] = node->is_wide_leaf ? as_leaf : as_node;
    for (int i = 1; i < WIDE_CHILDREN - 1; i++) {
        node->costs[i] = min(share_out(node, i + 1), node->costs[i - 1]);
        if (node->costs[i] == node->costs[i - 1]) node->left_shares[i] = 0;
    }
}

static vec3 corner_of(const Packed *packed, uint32_t triangle, int corner) {
    return vertex_position(packed->vertices.at[packed->triangles.at[triangle][corner]]);
}

static void split_triangle(const struct RTCBuildPrimitive *primitive, unsigned axis, float plane,
                           struct RTCBounds *below, struct RTCBounds *above, void *user) {
    const Build *build = user;
    Box sides[2] = {box_empty(), box_empty()};
    for (int i = 0; i < 3; i++) {
        vec3 a = corner_of(build->packed, primitive->primID, i),
             b = corner_of(build->packed, primitive->primID, (i + 1) % 3);
        if (a[axis] <= plane) sides[0] = box_with(sides[0], a);
        if (a[axis] >= plane) sides[1] = box_with(sides[1], a);
        if (min(a[axis], b[axis]) >= plane || max(a[axis], b[axis]) <= plane) continue;
        vec3 crossing = a + (b - a) * ((plane - a[axis]) / (b[axis] - a[axis]));
        vec3 rounding = 1e-6f * max(abs(a), abs(b));
        Box around = {max(crossing - rounding, min(a, b)), min(crossing + rounding, max(a, b))};
        around.low[axis] = around.high[axis] = plane;
        for (int side = 0; side < 2; side++) sides[side] = box_join(sides[side], around);
    }
    Box whole = primitive_box(primitive);
    *below = embree_bounds((Box){max(sides[0].low, whole.low), min(sides[0].high, whole.high)});
    *above = embree_bounds((Box){max(sides[1].low, whole.low), min(sides[1].high, whole.high)});
}

typedef struct {
    struct RTCBuildPrimitive *at;
    size_t count, capacity;
    void *memory;
} Primitives;

static bool allocate_primitives(Primitives *primitives, size_t capacity, firn_error *error) {
    const size_t size = sizeof *primitives->at;
    *primitives = (Primitives){.capacity = capacity, .memory = memory_allocate(capacity + 1, size, error)};
    if (primitives->memory) primitives->at = __builtin_align_up(primitives->memory, size);
    return primitives->memory != nullptr;
}

// Frees the primitives.
static bool build_tree(RTCDevice embree, Build build, Primitives primitives, BinaryTree *tree, firn_error *error) {
    Box whole = box_empty();
    for (size_t i = 0; i < primitives.count; i++) whole = box_join(whole, primitive_box(&primitives.at[i]));
    build.unit = max(max3(box_size(whole)), 1e-30f);

    struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.bvh = tree->memory = rtcNewBVH(embree);
    arguments.buildQuality = build.packed ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxDepth = 56;
    arguments.maxLeafSize = 1;
    arguments.primitives = primitives.at;
    arguments.primitiveCount = primitives.count;
    arguments.primitiveArrayCapacity = primitives.capacity;
    arguments.createNode = create_node;
    arguments.setNodeChildren = finish_node;
    arguments.setNodeBounds = ignore_bounds;
    arguments.createLeaf = create_leaf;
    arguments.splitPrimitive = build.packed ? split_triangle : nullptr;
    arguments.userPtr = &build;
    tree->root = tree->memory ? rtcBuildBVH(&arguments) : nullptr;
    free(primitives.memory);
    return embree_check(embree, error) &&
           (tree->root || error_set(error, "too large for memory: the scene's tree does not fit"));
}

bool binary_tree_over_triangles(RTCDevice embree, const Packed *packed, Range triangles, BinaryTree *tree,
                                firn_error *error) {
    Primitives primitives;
    bool splits = triangles.count <= MOST_SPLIT_TRIANGLES;
    if (!allocate_primitives(&primitives, (splits ? MOST_REFERENCES : 1) * (size_t)triangles.count, error))
        return false;
    primitives.count = triangles.count;
#pragma omp parallel for if (triangles.count > 20'000)
    for (uint32_t i = 0; i < triangles.count; i++) {
        Box box = box_empty();
        for (int corner = 0; corner < 3; corner++) box = box_with(box, corner_of(packed, triangles.first + i, corner));
        primitives.at[i] = primitive_from(box, triangles.first + i);
    }
    return build_tree(embree, (Build){.packed = splits ? packed : nullptr, .leaf_items = LEAF_TRIANGLES}, primitives,
                      tree, error);
}

bool binary_tree_over_boxes(RTCDevice embree, const Box *boxes, size_t count, BinaryTree *tree, firn_error *error) {
    Primitives primitives;
    if (!allocate_primitives(&primitives, count, error)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (boxes[i].low.x <= boxes[i].high.x) primitives.at[primitives.count++] = primitive_from(boxes[i], i);
    return build_tree(embree, (Build){.leaf_items = 1}, primitives, tree, error);
}

void binary_tree_free(BinaryTree *tree) {
    if (tree->memory) rtcReleaseBVH(tree->memory);
    *tree = (BinaryTree){};
}
