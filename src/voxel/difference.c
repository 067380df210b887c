#include "voxel/difference.h"

#include "voxel/emitters.h"
#include "voxel/volume.h"

// An edit that spans more cells than this is taken to have touched a light, as searching it would save little.
enum { WIDEST_SEARCH = 256 };

typedef struct {
    const firn_volume *volume; // For its pages and materials.
    ivec3 low, high;           // Around the cells that differ, inclusive.
} Difference;

static bool is_too_wide(const Difference *difference) {
    return any(lessThan(difference->low + WIDEST_SEARCH, difference->high));
}

// Nodes that an edit did not reach keep their ids.
static void widen_by_difference(Difference *difference, Cube a, Cube b, int level, ivec3 low) {
    if (a == b || is_too_wide(difference)) return;
    if (!cube_is_node(a) && !cube_is_node(b)) {
        difference->low = min(difference->low, low);
        difference->high = max(difference->high, low + (cube_side(level) - 1));
        return;
    }
    Cube first[NODE_CHILDREN], second[NODE_CHILDREN];
    cube_children(store_pages(difference->volume->store), a, level, first);
    cube_children(store_pages(difference->volume->store), b, level, second);
    for (int i = 0; i < NODE_CHILDREN; i++)
        widen_by_difference(difference, first[i], second[i], level - 1, child_low(low, level, i));
}

// A cell beside the difference counts, because the edit may have covered or bared its face.
static bool glows_nearby(const Difference *difference, Cube cube, int level, ivec3 low) {
    if (any(lessThan(difference->high + 1, low)) || any(lessThan(low + cube_side(level), difference->low)))
        return false;
    if (!cube_is_node(cube)) return voxel_glowing_kinds(difference->volume, (firn_voxel)cube) != 0;
    Cube children[NODE_CHILDREN];
    cube_children(store_pages(difference->volume->store), cube, level, children);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (glows_nearby(difference, children[i], level - 1, child_low(low, level, i))) return true;
    return false;
}

static bool has_emissive_material(const firn_volume *volume) {
    for (uint32_t voxel = 1; voxel <= volume->store->materials.last; voxel++)
        if (voxel_glowing_kinds(volume, (firn_voxel)voxel) != 0) return true;
    return false;
}

bool volumes_are_related(const firn_volume *a, const firn_volume *b) { return a->store == b->store; }

static Difference difference_between(const firn_volume *a, const firn_volume *b) {
    ivec3 corner = ivec3(-FIRN_VOXEL_LIMIT);
    Difference difference = {a, -corner, corner};
    widen_by_difference(&difference, a->root, b->root, ROOT_LEVEL, corner);
    return difference;
}

bool volumes_differ_only_inside(const firn_volume *a, const firn_volume *b, const VoxelBox *box) {
    Difference difference = difference_between(a, b);
    bool inside = !is_too_wide(&difference);
    for (int i = 0; i < 3; i++) inside &= box->low[i] < difference.low[i] && difference.high[i] < box->high[i];
    return inside;
}

bool volumes_may_glow_differently(const firn_volume *a, const firn_volume *b) {
    if (!has_emissive_material(a)) return false;
    ivec3 corner = ivec3(-FIRN_VOXEL_LIMIT);
    Difference difference = difference_between(a, b);
    return is_too_wide(&difference) || glows_nearby(&difference, a->root, ROOT_LEVEL, corner) ||
           glows_nearby(&difference, b->root, ROOT_LEVEL, corner);
}
