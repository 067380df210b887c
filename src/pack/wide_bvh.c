#include "pack/wide_bvh.h"

// A subtree of more items is a task of its own.
enum { TASK_ITEMS = 8192 };

// A child's box grows by this share of a cell, for the rounding of the box test.
static const float CELL_SLACK = 1.0f / 256;

static float slot_fit(vec3 offset, int slot) {
    return dot(offset, vec3(slot & 1 ? 1 : -1, slot & 2 ? 1 : -1, slot & 4 ? 1 : -1));
}

// Gives each child the slot whose corner it lies toward, by swapping pairs while that helps.
static void assign_slots(const BinaryTree *tree, Children *children, vec3 center) {
    vec3 offsets[WIDE_CHILDREN] = {};
    for (int i = 0; i < children->count; i++) offsets[i] = box_center(subtree_box(tree, children->at[i])) - center;
    for (int round = 0, swaps = 1; swaps > 0 && round < 4; round++) {
        swaps = 0;
        for (int i = 0; i < WIDE_CHILDREN; i++)
            for (int k = i + 1; k < WIDE_CHILDREN; k++) {
                vec3 apart = offsets[i] - offsets[k];
                if (slot_fit(apart, k) <= slot_fit(apart, i)) continue;
                Subtree child = children->at[i];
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
static BvhNode quantize(const BinaryTree *tree, Box box, const Children *children) {
    vec3 margin = 1e-6f * max3(box_size(box)) + 2.4e-7f * abs(box.low) + 1e-30f;
    vec3 origin = box.low - margin, wanted = (box.high - origin + margin) / 254.9f;
    BvhNode node = {.origin = floatBitsToUint(vec4(origin, wanted.x))};
    node.links.w = short_float_above(wanted.y) << 16 | short_float_above(wanted.z);
    vec3 cell = uintBitsToFloat(uvec3(node.origin.w, node.links.w, node.links.w << 16));

    uvec4 *planes[3] = {&node.x, &node.y, &node.z};
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) {
        if (children->at[slot].count == 0) continue;
        Box child = subtree_box(tree, children->at[slot]);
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

static BvhTriangle leaf_triangle(const Packed *packed, uint32_t index) {
    uvec4 corners = packed->triangles.at[index];
    return (BvhTriangle){
        vec4(vertex_position(packed->vertices.at[corners.x]), uintBitsToFloat(index)),
        vec4(vertex_position(packed->vertices.at[corners.y]), uintBitsToFloat(packed->geometries.at[corners.w].flags)),
        vec4(vertex_position(packed->vertices.at[corners.z]), 0),
    };
}

static BvhNode instance_node(const Packed *packed, const uint32_t *mesh_roots, uint32_t index) {
    const Instance *instance = &packed->instances.at[index];
    return (BvhNode){
        .links = {instance->shape == SHAPE_MESH ? mesh_roots[instance->index] : NONE, index, 0, 0},
        .x = floatBitsToUint(instance->to_object.x),
        .y = floatBitsToUint(instance->to_object.y),
        .z = floatBitsToUint(instance->to_object.z),
    };
}

// Where things lie depends on the threads, but what a ray finds does not.
static uint32_t take(size_t *count, uint32_t more) {
    size_t first;
#pragma omp atomic capture
    first = *count += more;
    return (uint32_t)first - more;
}

// Stores the node's triangles, and takes places for the nodes below it.
static BvhNode link_children(Packed *packed, const BinaryTree *tree, BvhNode node, const Children *children,
                             bool of_triangles) {
    uint32_t triangles[WIDE_CHILDREN * LEAF_TRIANGLES], count = 0;
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) {
        Subtree child = children->at[slot];
        if (child.count == 0) continue;
        if (of_triangles && subtree_is_wide_leaf(tree, child)) {
            uint32_t more = subtree_items(tree, child, &triangles[count]);
            node.links.z |= ((1u << more) - 1) << (8 + 3 * slot);
            count += more;
        } else {
            node.links.z |= 1u << slot;
        }
    }
    if (has(node.links.z, 0xffu))
        node.links.x = take(&packed->bvh_nodes.count, (uint32_t)bitCount(node.links.z & 0xffu));
    if (count > 0) node.links.y = take(&packed->bvh_triangles.count, count);
    for (uint32_t i = 0; i < count; i++)
        packed->bvh_triangles.at[node.links.y + i] = leaf_triangle(packed, triangles[i]);
    return node;
}

// Every node but a root has two children or more, and an instance is a node too.
bool wide_tree_reserve(Packed *packed, size_t items, bool of_triangles, firn_error *error) {
    return list_reserve(&packed->bvh_nodes, of_triangles ? items : 2 * items, error) &&
           list_reserve(&packed->bvh_triangles, of_triangles ? items : 0, error);
}

uint32_t wide_tree_collapse(Packed *packed, const BinaryTree *tree, Subtree root, uint32_t index,
                            const uint32_t *mesh_roots) {
    Children children = subtree_children(tree, root);
    Box box = subtree_box(tree, root);
    assign_slots(tree, &children, box_center(box));
    BvhNode node = link_children(packed, tree, quantize(tree, box, &children), &children, !mesh_roots);
    packed->bvh_nodes.at[index] = node;

    uint32_t next = node.links.x, depths[WIDE_CHILDREN] = {}, deepest = 0;
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) {
        if (!has(node.links.z, 1u << slot)) continue;
        Subtree child = children.at[slot];
        uint32_t place = next++;
        if (child.count == 1) {
            packed->bvh_nodes.at[place] =
                instance_node(packed, mesh_roots, reference_item(tree->references[child.index]));
        } else if (child.count <= TASK_ITEMS) {
            depths[slot] = wide_tree_collapse(packed, tree, child, place, mesh_roots);
        } else {
#pragma omp task shared(depths)
            depths[slot] = wide_tree_collapse(packed, tree, child, place, mesh_roots);
        }
    }
    if (root.count > TASK_ITEMS) {
#pragma omp taskwait
    }
    for (int slot = 0; slot < WIDE_CHILDREN; slot++) deepest = max(deepest, depths[slot]);
    return deepest + 1;
}
