// Edits copy the nodes that they change and share the rest.
#include "base/error.h"
#include "voxel/ledger.h"
#include "voxel/volume.h"

enum { MOST_RADIUS = 2048, REMEMBERED_RESULTS = 256 };

typedef enum { COVERS_NONE, COVERS_PART, COVERS_ALL } Coverage;

// Equal cubes that the same faces of a box cut come out equal, so a box costs little however large it is.
typedef struct {
    Cube before, after;
    uint32_t cut; // The level, then a bit for each face of the box that passes through the cube.
} Remembered;

typedef struct {
    ivec3 low, high; // The box, or the cells that the sphere may hold.
    bool sphere;
    double center[3], radius;
    firn_voxel voxel;
    VoxelStore *store;
    Remembered remembered[REMEMBERED_RESULTS];
} Edit;

static Coverage sphere_coverage(const Edit *edit, ivec3 low, ivec3 high) {
    double nearest = 0, farthest = 0;
    for (int i = 0; i < 3; i++) {
        double below = edit->center[i] - (low[i] + 0.5), above = (high[i] + 0.5) - edit->center[i];
        double least = below < above ? below : above, most = below < above ? above : below;
        nearest += least < 0 ? least * least : 0;
        farthest += most * most;
    }
    double limit = edit->radius * edit->radius;
    return nearest > limit ? COVERS_NONE : farthest > limit ? COVERS_PART : COVERS_ALL;
}

static Coverage coverage(const Edit *edit, ivec3 low, ivec3 high) {
    if (any(lessThan(high, edit->low) | lessThan(edit->high, low))) return COVERS_NONE;
    if (edit->sphere) return sphere_coverage(edit, low, high);
    return any(lessThan(low, edit->low) | lessThan(edit->high, high)) ? COVERS_PART : COVERS_ALL;
}

static uint32_t box_cut(const Edit *edit, int level, ivec3 low, ivec3 high) {
    ivec3 faces = (lessThan(low, edit->low) & 1) | (lessThan(edit->high, high) & 2);
    return NODE_CHILDREN * level + voxel_child_number(faces, 0);
}

static bool edit_cube(Edit *edit, Cube *cube, int level, ivec3 low, firn_error *error) {
    ivec3 high = low + (cube_side(level) - 1);
    Coverage covered = *cube == edit->voxel ? COVERS_NONE : coverage(edit, low, high);
    if (covered == COVERS_ALL) *cube = edit->voxel;
    if (covered != COVERS_PART) return true;

    Remembered result = {.before = *cube, .cut = box_cut(edit, level, low, high)};
    Remembered *slot = &edit->remembered[(result.before * 0x9e3779b1u + result.cut * 0x85ebca6bu) >> 24];
    if (!edit->sphere && slot->before == result.before && slot->cut == result.cut) {
        *cube = slot->after;
        return true;
    }

    Cube children[NODE_CHILDREN];
    cube_children(store_pages(edit->store), *cube, level, children);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (!edit_cube(edit, &children[i], level - 1, child_low(low, level, i), error)) return false;
    if (!ledger_intern(edit->store, level, children, &result.after, error)) return false;
    *cube = result.after;
    *slot = result;
    return true;
}

static bool apply(firn_volume *volume, Edit *edit, firn_error *error) {
    if (!volume) return error_missing(error, "volume");
    if (!cell_is_within_limit(edit->low) || !cell_is_within_limit(edit->high))
        return error_set(error, "a voxel's coordinates must be at least %d and below %d", -FIRN_VOXEL_LIMIT,
                         FIRN_VOXEL_LIMIT);
    VoxelStore *store = edit->store = volume->store;
    if (!voxel_materials_check(&store->materials, edit->voxel, error)) return false;

    Cube root = volume->root;
    mtx_lock(&store->lock);
    bool ok = store->ledger || ledger_open(store, (NodeAtLevel){root, ROOT_LEVEL},
                                           (NodeAtLevel){volume->top.node, volume->top.level}, error);
    if (ok) {
        ok = edit_cube(edit, &root, ROOT_LEVEL, ivec3(-FIRN_VOXEL_LIMIT), error) &&
             (root == volume->root || volume_replace_root(volume, root, error));
        ledger_settle(store);
    }
    mtx_unlock(&store->lock);
    return ok;
}

bool firn_volume_fill_box(firn_volume *volume, const int32_t low[3], const int32_t high[3], firn_voxel voxel,
                          firn_error *error) {
    Edit edit = {.low = cell_load(low), .high = cell_load(high), .voxel = voxel};
    if (any(lessThan(edit.high, edit.low))) return error_set(error, "a box's lowest cell lies above its highest");
    return apply(volume, &edit, error);
}

bool firn_volume_set(firn_volume *volume, const int32_t cell[3], firn_voxel voxel, firn_error *error) {
    return firn_volume_fill_box(volume, cell, cell, voxel, error);
}

bool firn_volume_fill_sphere(firn_volume *volume, const double center[3], double radius, firn_voxel voxel,
                             firn_error *error) {
    if (!(radius >= 0 && radius <= MOST_RADIUS))
        return error_set(error, "a sphere of voxels needs a radius from 0 to %d, not %g", MOST_RADIUS, radius);
    Edit edit = {.sphere = true, .radius = radius, .voxel = voxel};
    for (int i = 0; i < 3; i++) {
        if (!(fabs(center[i]) <= FIRN_VOXEL_LIMIT))
            return error_set(error, "a sphere of voxels needs a centre within %d of the origin", FIRN_VOXEL_LIMIT);
        edit.center[i] = center[i];
        edit.low[i] = (int)floor(center[i] - radius);
        edit.high[i] = (int)floor(center[i] + radius);
    }
    return apply(volume, &edit, error);
}
