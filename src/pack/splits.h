// How firn's own tree divides a run of boxes in two: by binned SAH (Wald 2007), and where the parts would overlap, by
// cutting triangles at a plane (Stich, Friedrich and Dietrich 2009, "Spatial Splits in Bounding Volume Hierarchies").
#pragma once

#include "pack/box.h"
#include "pack/packed.h"

// The box of an item, or of a part of it. The fourth lanes hold the item's index in two halves. As values and not as
// bits, they are safe to compute with.
typedef struct {
    vec4 low, high;
} Reference;

static inline Reference reference_make(Box box, uint32_t item) {
    return (Reference){vec4(box.low, (float)(item & 0xffff)), vec4(box.high, (float)(item >> 16))};
}

static inline Box reference_box(Reference reference) { return (Box){reference.low.xyz, reference.high.xyz}; }
static inline uint32_t reference_item(Reference reference) {
    return (uint32_t)reference.low.w | (uint32_t)reference.high.w << 16;
}

static inline Box references_box(const Reference *references, uint32_t count) {
    Box box = box_empty();
    for (uint32_t i = 0; i < count; i++) box = box_join(box, reference_box(references[i]));
    return box;
}

static inline vec3 packed_corner(const Packed *packed, uint32_t triangle, int corner) {
    return vertex_position(packed->vertices.at[packed->triangles.at[triangle][corner]]);
}

typedef struct {
    Reference *at;
    uint32_t count;
    uint32_t room; // For references, those that cuts may add included.
} Run;

// Half a box's area, with lengths multiplied by `scale`.
static inline float scaled_area(Box box, float scale) {
    vec3 size = box_size(box) * scale;
    return dot(size, size.yzx);
}

typedef struct {
    float extra_items; // A part costs as if it had so many more, which keeps small parts together.
    // Planes are tried where the parts' overlap has these shares of the tree's area and of the run's.
    float tree_overlap, run_overlap;
    float cut_bonus; // A plane wins up to this many times the other split's cost.
} SplitRules;

// Divides a run of two or more, and shares its room between the parts. `scale` brings the whole tree's size to 1.
// `packed` has the triangles, where the run has room to cut them.
void run_divide(const Packed *packed, const SplitRules *rules, float scale, Run run, Run parts[static 2]);
// The same, without a look at the boxes.
void run_halve(Run run, Run parts[static 2]);
