// The steps of a ray's walk through a voxel volume, as far as they go through one material. kernel/voxel_walk.h has the
// rest.
//
// Space is mirrored so that the ray runs toward +X, +Y and +Z. The cell is an integer that never goes back, and each
// move crosses one face of a box that the ray may pass. So whatever rounding does, the walk ends, and it cannot slip
// between voxels that share a face or an edge.
#ifndef VOXEL_STEPS_H
#define VOXEL_STEPS_H

#include "kernel/world.h"

// The ids of the nodes around a walk's own, from level 2 up.
#ifdef PER_LANE
PER_LANE uint *voxel_ancestors; // cpu/path_steps.c walks many rays in one thread, each with its own.
#else
PER_THREAD uint voxel_ancestors[VOXEL_MOST_LEVELS - 1];
#endif

CONSTANT float VOXEL_FARTHEST_ORIGIN = 536870912.0f; // 2^29: cells along a ray from farther out could overflow.
CONSTANT float VOXEL_LEAST_DIRECTION = 1e-29f;       // Stands for zero: times to all planes stay finite and ordered.
CONSTANT uint VOXEL_LAYER_BITS = 0xffffu;            // The lowest 4x1x4 children in a mask word.
CONSTANT uint VOXEL_GROUP_BITS = 0x00330033u;        // The lowest 2x2x2.
CONSTANT uint VOXEL_GROUP_NUMBER = 10u; // The bits of a child's number that place its group in the word.

STRUCT(VoxelRay) {
    vec3 origin; // Relative to the volume's anchor.
    vec3 direction;
    float t_min; // At least 0.
    float t_max;
};

STRUCT(VoxelHit) {
    bool found;
    float t;
    uint face;    // Of the cell entered, so its normal faces the ray: -X, +X, -Y, +Y, -Z, +Z.
    uint left;    // The materials on either side, 0 for a clear cell. Without a hit, `left` is the transparent
    uint entered; // material in which the ray reached t_max, or 0.
    ivec3 cell;   // The one entered, relative to the anchor.
    uint steps;   // Nodes visited.
    uint part;    // Where a model's face was hit, that face, and `cell` holds it. Else NONE.
    float level;  // Where the level of a fluid was hit, its height in `cell`. Else 0.
};

STRUCT(VoxelWalk) {
    vec3 origin; // The ray, mirrored.
    vec3 direction;
    vec3 inverse;
    ivec3 cell;   // Relative to the root's corner, mirrored by inverting its bits.
    ivec3 offset; // Makes it relative to the anchor.
    uint mirror;  // Undoes the mirror in a child's number.
    float t;      // Where the ray entered the cell. The walk has missed once this is above t_end.
    float t_end;
    uint axis; // Across which it did.
    VoxelNode node;
    int shift;     // The node's children are 2^shift cells a side.
    uint material; // The transparent one that the ray is in, or 0.
    uint medium;
    uint entered; // The material that ended the walk.
    uint steps;

    // For models.
    float t_min;
    uint passed;    // The last shaped voxel that the ray crossed,
    float t_passed; // and where it left that.
    uint part;
    float level;
};

KERNEL uint voxel_least_axis(vec3 v) { return v.x <= min(v.y, v.z) ? 0u : v.y <= v.z ? 1u : 2u; }

// -1 on each mirrored axis, and 0 on the others.
KERNEL ivec3 voxel_flip(uint mirror) {
    int bits = CAST(int, mirror);
    return -(ivec3(bits, bits >> 4, bits >> 2) & 1);
}

// Whether the ray meets the volume's bounds. If not, no steps follow.
KERNEL bool voxel_begin(INOUT(VoxelWalk, walk), VoxelVolume volume, VoxelRay ray) {
    bvec3 backward = lessThan(ray.direction, vec3(0.0f));
    ivec3 flip = mix(ivec3(0), ivec3(-1), backward);
    vec3 origin = mix(ray.origin, -ray.origin, backward);
    vec3 direction = abs(ray.direction);
    vec3 inverse = 1.0f / max(direction, vec3(VOXEL_LEAST_DIRECTION));
    ivec3 low = mix(volume.low.xyz, ~volume.high.xyz, backward);
    ivec3 high = mix(volume.high.xyz, ~volume.low.xyz, backward);

    vec3 entries = (vec3(low) - origin) * inverse;
    vec3 exits = (vec3(high + 1) - origin) * inverse;
    float entry = max(entries.x, max(entries.y, entries.z));
    float leaving = min(exits.x, min(exits.y, exits.z));
    float t = max(entry, ray.t_min);
    bool meets = t < leaving && t <= ray.t_max && all(lessThan(abs(origin), vec3(VOXEL_FARTHEST_ORIGIN))) &&
                 all(lessThan(direction, vec3(3e38f))) && any(lessThan(vec3(VOXEL_LEAST_DIRECTION), direction));

    // From outside, the ray is in clear space. Inside, it takes the first cell's medium as it would on leaving rock.
    bool outside = entry > ray.t_min;
    walk[0].material = 0u;
    walk[0].medium = outside ? VOXEL_CLEAR : VOXEL_OPAQUE;
    walk[0].steps = 0u;
    walk[0].t_min = ray.t_min;
    walk[0].passed = 0u;
    walk[0].t_passed = 0.0f;
    walk[0].t = meets ? t : 0.0f;
    walk[0].t_end = meets ? min(leaving, ray.t_max) : -1.0f;
    if (!meets) return false;

    ivec3 first = clamp(ivec3(floor(origin + t * direction)), low, high);
    walk[0].origin = origin;
    walk[0].direction = direction;
    walk[0].inverse = inverse;
    walk[0].offset = mix(volume.corner.xyz, -volume.corner.xyz, backward);
    walk[0].cell = mix(first, low, equal(entries, vec3(t))) - walk[0].offset;
    walk[0].mirror = voxel_child_number(flip, 0);
    walk[0].axis = voxel_least_axis(-entries);
    walk[0].node = voxel_node(volume.pages, volume.root);
    walk[0].shift = 2 * volume.levels - 2;
    walk[0].steps = 1u;
    return true;
}

// The size, in children, of an aligned box around this child in which all are alike: half the node, a level layer, a
// group of 2x2x2, or the child alone. Worlds are layered, and the first two save a sixth of the steps over terrain.
KERNEL ivec3 voxel_even_box(VoxelNode node, uint number) {
    uint word = voxel_mask_word(node, number);
    bool even_layer = (word >> (number & 16u) & VOXEL_LAYER_BITS) == 0u;
    int group = (word >> (number & VOXEL_GROUP_NUMBER) & VOXEL_GROUP_BITS) == 0u ? 2 : 1;
    int width = even_layer ? 4 : group;
    return ivec3(width, even_layer && word != 0u ? 1 : group, width);
}

// Moves out of the aligned box of this many cells around the cell. Returns the bits of the cell that changed.
KERNEL uint voxel_leave_box(INOUT(VoxelWalk, walk), ivec3 size) {
    ivec3 cell = walk[0].cell;
    ivec3 last = cell | (size - 1);
    vec3 exits = (vec3(last + walk[0].offset + 1) - walk[0].origin) * walk[0].inverse;
    float t = min(exits.x, min(exits.y, exits.z));
    uint axis = voxel_least_axis(exits);

    ivec3 next = clamp(ivec3(floor(walk[0].origin + t * walk[0].direction)) - walk[0].offset, cell, last);
    next = mix(next, last + 1, equal(uvec3(axis), uvec3(0u, 1u, 2u)));
    walk[0].cell = next;
    walk[0].t = t;
    walk[0].axis = axis;
    ivec3 changed = next ^ cell;
    return CAST(uint, changed.x | changed.y | changed.z);
}

KERNEL bool voxel_is_transparent(uint medium) { return medium % VOXEL_OPAQUE != VOXEL_CLEAR; }

// Beyond the root all is empty, which is a hit only from a transparent body.
KERNEL void voxel_leave_root(INOUT(VoxelWalk, walk)) {
    walk[0].node.mask_low = 0u;
    walk[0].node.mask_high = 0u;
    walk[0].node.header = 0u;
    if (!voxel_is_transparent(walk[0].medium)) walk[0].t_end = -1.0f;
}

KERNEL uint voxel_own_number(INOUT(VoxelWalk, walk)) {
    return voxel_child_number(walk[0].cell, walk[0].shift) ^ walk[0].mirror;
}

KERNEL void voxel_visit(INOUT(VoxelWalk, walk), VoxelVolume volume, uint id, int shift) {
    walk[0].node = voxel_node(volume.pages, id);
    walk[0].shift = shift;
    walk[0].steps++;
}

// Moves past a box that the ray may cross, and up to the node around the cell beyond. False if the walk is over.
KERNEL bool voxel_advance(INOUT(VoxelWalk, walk), VoxelVolume volume, ivec3 size) {
    uint changed = voxel_leave_box(walk, size);
    if (walk[0].t > walk[0].t_end) return false;
    if (changed >> walk[0].shift < 4u) return true;
    int shift = findMSB(changed) & ~1;
    if (shift >= 2 * volume.levels) {
        voxel_leave_root(walk);
        return false;
    }
    voxel_visit(walk, volume, voxel_ancestors[(shift >> 1) - 1], shift);
    return true;
}

// What a brick's listed cells hold, as far as its header tells.
KERNEL uint voxel_brick_hint(VoxelNode brick) { return brick.header >> 16 != 0u ? brick.header >> 16 : VOXEL_OPAQUE; }

// Goes down a level, and on past a child, as far as it can: a GPU's threads wait for each other's branches, so each may
// as well take both. Returns false at the end, and at any other material than the ray's, for voxel_resume to judge.
KERNEL bool voxel_step(INOUT(VoxelWalk, walk), VoxelVolume volume) {
    uint number = voxel_own_number(walk);
    bool listed = voxel_is_listed(walk[0].node, number);
    uint child = voxel_background(walk[0].node);
    if (listed && walk[0].shift > 0) {
        child = voxel_word(walk[0].node, VOXEL_HEADER_WORDS + voxel_rank(walk[0].node, number));
        listed = false;
        if (child >= VOXEL_FIRST_NODE) {
            voxel_ancestors[(walk[0].shift >> 1) - 1] = walk[0].node.id;
            voxel_visit(walk, volume, child, walk[0].shift - 2);
            number = voxel_own_number(walk);
            listed = voxel_is_listed(walk[0].node, number);
            if (listed && walk[0].shift > 0) return true;
            child = voxel_background(walk[0].node);
        }
    }
    if ((listed ? voxel_brick_hint(walk[0].node) : child) != walk[0].material) return false;
    walk[0].medium %= VOXEL_OPAQUE; // Empty space ends the rock that the ray may have begun in.
    return voxel_advance(walk, volume, voxel_even_box(walk[0].node, number) << walk[0].shift);
}

#endif
