// The second stage of firn's own tree: collapses binary trees into the nodes that kernel/bvh_walk.h describes.
#include "base/error.h"
#include "pack/binary_bvh.h"
#include "pack/steps.h"

// An instance's box is made from the boxes this many levels down its mesh's tree, which fit a turned mesh better than
// the root's does.
enum { OUTLINE_LEVELS = 4 };

// A child's box grows by this share of a cell, for the rounding of the box test.
static const float CELL_SLACK = 1.0f / 256;

typedef struct {
    Packed *packed;
    const uint32_t *mesh_roots; // Null while the items are triangles.
    uint32_t depth;             // The deepest node so far.
    firn_error *error;
} Collapse;

typedef struct {
    const BinaryNode *at[WIDE_CHILDREN];
    int count;
} Children;

static void gather(const BinaryNode *node, int share, Children *children) {
    while (share > 1 && node->left_shares[share - 1] == 0) share--;
    if (share == 1) {
        children->at[children->count++] = node;
        return;
    }
    gather(node->children[0], node->left_shares[share - 1], children);
    gather(node->children[1], share - node->left_shares[share - 1], children);
}

static float slot_fit(vec3 offset, int slot) {
    return dot(offset, vec3(slot & 1 ? 1 : -1, slot & 2 ? 1 : -1, slot & 4 ? 1 : -1));
}

// Gives each child the slot whose corner it lies toward, by swapping pairs while that helps. Empty slots are null.
static void assign_slots(Children *children, vec3 center) {
    vec3 offsets[WIDE_CHILDREN] = {};
    for (int i = 0; i < children->count; i++) offsets[i] = box_center(children->at[i]->box) - center;
    for (int round = 0, swaps = 1; swaps > 0 && round < 4; round++) {
        swaps = 0;
        for (int i = 0; i < WIDE_CHILDREN; i++)
            for (int k = i + 1; k < WIDE_CHILDREN; k++) {
                vec3 apart = offsets[i] - offsets[k];
                if (slot_fit(apart, k) <= slot_fit(apart, i)) continue;
                const BinaryNode *child = children->at[i];
                vec3 offset = offsets[i];
                children->at[i] = children->at[k];
                offsets[i] = offsets[k];
                children->at[k] = child;
                offsets[k] = offset;
                swaps++;
            }
    }
}

// The next float up that fits in 16 bits.
static uint32_t short_float_above(float x) { return (floatBitsToUint(x) >> 16) + 1; }

// The grid starts a little outside the box, and no axis is much finer than the longest allows.
static BvhNode quantize(Box box, const Children *children) {
    vec3 margin = 1e-6f * max3(box_size(box)) + 2.4e-7f * abs(box.low) + 1e-30f;
    vec3 origin = box.low - margin, wanted = (box.high - origin + margin) / 254.9f;
    BvhNode node = {.origin = floatBitsToUint(vec4(origin, wanted.x))};
    node.links.w = short_float_above(wanted.y) << 16 | short_float_above(wanted.z);
    vec3 cell = uintBitsToFloat(uvec3(node.origin.w, node.links.w, node.links.w << 16));

    uvec4 *planes[3] = {&node.x, &node.y, &node.z};
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) {
        if (!children->at[slot]) continue;
        Box child = children->at[slot]->box;
        vec3 slack = CELL_SLACK + margin / cell;
        uvec3 low = uvec3(clamp(floor((child.low - origin) / cell - slack), vec3(0.0f), vec3(255.0f)));
        uvec3 high = uvec3(clamp(floor((child.high - origin) / cell + slack) + 1, vec3(0.0f), vec3(255.0f)));
        for (int axis = 0; axis < 3; axis++) {
            (*planes[axis])[slot / 4] |= low[axis] << 8 * (slot % 4);
            (*planes[axis])[2 + slot / 4] |= high[axis] << 8 * (slot % 4);
        }
    }
    return node;
}

// There is room for the triangles. A triangle whose split parts end in one leaf is stored once.
static void add_triangles(Packed *packed, const BinaryNode *leaf, size_t first) {
    if (leaf->children[0]) {
        add_triangles(packed, leaf->children[0], first);
        add_triangles(packed, leaf->children[1], first);
        return;
    }
    for (size_t i = first; i < packed->bvh_triangles.count; i++)
        if (floatBitsToUint(packed->bvh_triangles.at[i].a.w) == leaf->item) return;
    uvec4 corners = packed->triangles.at[leaf->item];
    packed->bvh_triangles.at[packed->bvh_triangles.count++] = (BvhTriangle){
        vec4(vertex_position(packed->vertices.at[corners.x]), uintBitsToFloat(leaf->item)),
        vec4(vertex_position(packed->vertices.at[corners.y]), uintBitsToFloat(packed->geometries.at[corners.w].flags)),
        vec4(vertex_position(packed->vertices.at[corners.z]), 0),
    };
}

static BvhNode instance_node(const Collapse *collapse, uint32_t index) {
    const Instance *instance = &collapse->packed->instances.at[index];
    return (BvhNode){
        .links = {instance->shape == SHAPE_MESH ? collapse->mesh_roots[instance->index] : NONE, index, 0, 0},
        .x = floatBitsToUint(instance->to_object.x),
        .y = floatBitsToUint(instance->to_object.y),
        .z = floatBitsToUint(instance->to_object.z),
    };
}

// Writes the wide node for a subtree at `index`, and appends all that lies below it.
static bool collapse_node(Collapse *collapse, const BinaryNode *binary, uint32_t index, uint32_t depth) {
    Packed *packed = collapse->packed;
    collapse->depth = max(collapse->depth, depth);
    if (!list_reserve(&packed->bvh_nodes, WIDE_CHILDREN, collapse->error) ||
        !list_reserve(&packed->bvh_triangles, WIDE_CHILDREN * LEAF_TRIANGLES, collapse->error))
        return false;
    Children children = {};
    gather(binary, WIDE_CHILDREN, &children);
    assign_slots(&children, box_center(binary->box));

    BvhNode node = quantize(binary->box, &children);
    node.links.x = (uint32_t)packed->bvh_nodes.count;
    node.links.y = (uint32_t)packed->bvh_triangles.count;
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) {
        const BinaryNode *child = children.at[slot];
        size_t first = packed->bvh_triangles.count;
        if (child && child->is_wide_leaf && !collapse->mesh_roots) {
            add_triangles(packed, child, first);
            node.links.z |= ((1u << (packed->bvh_triangles.count - first)) - 1) << (8 + 3 * slot);
        } else if (child) {
            node.links.z |= 1u << slot;
            packed->bvh_nodes.count++;
        }
    }
    packed->bvh_nodes.at[index] = node;

    uint32_t next = node.links.x;
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) {
        if (!has(node.links.z, 1u << slot)) continue;
        const BinaryNode *child = children.at[slot];
        if (child->is_wide_leaf) {
            packed->bvh_nodes.at[next++] = instance_node(collapse, child->item);
        } else if (!collapse_node(collapse, child, next++, depth + 1)) {
            return false;
        }
    }
    return true;
}

static Box outline_moved(const BinaryNode *node, Affine map, int levels) {
    if (levels == 0 || !node->children[0]) return box_moved(node->box, map);
    return box_join(outline_moved(node->children[0], map, levels - 1),
                    outline_moved(node->children[1], map, levels - 1));
}

// Builds a mesh's tree at the node `root`, and finds the boxes of its instances.
static bool build_mesh(Collapse *collapse, RTCDevice embree, PackedMesh mesh, uint32_t root, Box *boxes) {
    BinaryTree tree = {};
    bool ok = binary_tree_over_triangles(embree, collapse->packed, mesh.triangles, &tree, collapse->error) &&
              collapse_node(collapse, tree.root, root, 1);
    uint32_t end = ok ? mesh.instances.first + mesh.instances.count : 0;
#pragma omp parallel for if (mesh.instances.count > 1000)
    for (uint32_t i = mesh.instances.first; i < end; i++)
        boxes[i] = outline_moved(tree.root, collapse->packed->instances.at[i].to_world, OUTLINE_LEVELS);
    binary_tree_free(&tree);
    return ok;
}

static bool build_meshes(Packed *packed, RTCDevice embree, firn_error *error) {
    bool two_levels = packed->features[FEATURE_INSTANCES];
    Collapse bottom = {packed, nullptr, 0, error};
    bool ok = ALLOCATE(packed->top.mesh_roots, packed->meshes.count, error) &&
              ALLOCATE(packed->top.boxes, packed->instances.count, error) &&
              list_push(&packed->bvh_nodes, error, (BvhNode){});
    if (ok) packed->top.boxes[0] = box_empty();
    for (size_t i = 0; ok && i < packed->meshes.count; i++) {
        if (packed->meshes.at[i].triangles.count == 0) continue;
        packed->top.mesh_roots[i] = two_levels ? (uint32_t)packed->bvh_nodes.count : 0;
        ok = (!two_levels || list_push(&packed->bvh_nodes, error, (BvhNode){})) &&
             build_mesh(&bottom, embree, packed->meshes.at[i], packed->top.mesh_roots[i], packed->top.boxes);
    }
    packed->top.first_node = (uint32_t)packed->bvh_nodes.count;
    packed->top.depth_below = bottom.depth;
    return ok;
}

static bool build_top(Packed *packed, RTCDevice embree, firn_error *error) {
    for (uint32_t i = packed->shapes.first; i < packed->shapes.first + packed->shapes.count; i++)
        packed->top.boxes[i] = box_moved(packed_shape_box(packed, i), packed->instances.at[i].to_world);
    packed->bvh_nodes.count = packed->top.first_node;
    Collapse top = {packed, packed->top.mesh_roots, 0, error};
    BinaryTree tree = {};
    bool ok = !packed->features[FEATURE_INSTANCES] ||
              (binary_tree_over_boxes(embree, packed->top.boxes, packed->instances.count, &tree, error) &&
               collapse_node(&top, tree.root, 0, 1));
    binary_tree_free(&tree);
    return ok && (packed->top.depth_below + top.depth <= BVH_MOST_DEPTH ||
                  error_set(error, "the scene's tree is deeper than %u levels, which is firn's limit", BVH_MOST_DEPTH));
}

// The meshes' trees are built only once.
static bool build_levels(Packed *packed, firn_error *error) {
    RTCDevice embree = embree_open(error);
    bool ok = embree && (packed->bvh_nodes.count > 0 || build_meshes(packed, embree, error)) &&
              build_top(packed, embree, error);
    if (embree) rtcReleaseDevice(embree);
    packed_bind(packed);
    return ok;
}

bool pack_bvh(Packed *packed, firn_error *error) { return packed->bvh_nodes.count > 0 || build_levels(packed, error); }

bool repack_bvh_top(Packed *packed, firn_error *error) {
    return packed->bvh_nodes.count == 0 || build_levels(packed, error);
}
