#include "voxel/measure.h"

#include "voxel/volume.h"

enum { NO_VOXEL = 1 << 30 }; // A gap wider than any volume.

typedef struct {
    VoxelPages pages;
    int axis;
    bool from_above;
    uint32_t *gaps; // By node_slot: the gap plus one, where it is known.
} SideSearch;

// The layers of empty cells between one side of a cube and its nearest voxel.
static int side_gap(const SideSearch *search, Cube cube, int level) {
    if (!cube_is_node(cube)) return cube != 0 ? 0 : NO_VOXEL;
    // Below sections, looking again costs less than touching the table's memory.
    uint32_t *known = level > SECTION_LEVEL ? &search->gaps[node_slot(cube)] : nullptr;
    if (known && *known != 0) return (int)*known - 1;

    Cube children[NODE_CHILDREN];
    cube_children(search->pages, cube, level, children);
    int gap = NO_VOXEL;
    for (int layer = 0; layer < 4; layer++) {
        int start = layer * cube_side(level - 1), place = search->from_above ? 3 - layer : layer;
        for (int i = 0; i < NODE_CHILDREN && gap > start; i++)
            if (children[i] != 0 && child_place(i)[search->axis] == place)
                gap = min(gap, start + side_gap(search, children[i], level - 1));
    }
    if (known) *known = gap + 1;
    return gap;
}

bool volume_bounds(const firn_volume *volume, VoxelBox *box, firn_error *error) {
    const VolumeTop *top = &volume->top;
    for (int side = 0; side < 6; side++) {
        SideSearch search = {store_pages(volume->store), side / 2, side % 2 == 1, nullptr};
        if (!ALLOCATE(search.gaps, store_slot_count(volume->store), error)) return false;
        int gap = side_gap(&search, top->node, top->level), low = top->low[search.axis];
        free(search.gaps);
        if (gap == NO_VOXEL) {
            *box = (VoxelBox){{0, 0, 0}, {-1, -1, -1}};
            break;
        }
        if (search.from_above) box->high[search.axis] = low + cube_side(top->level) - 1 - gap;
        if (!search.from_above) box->low[search.axis] = low + gap;
    }
    return true;
}

typedef struct {
    const VoxelStore *store;
    uint32_t *seen;        // By node_slot. Once counted: 1 plus a brick's voxels, or 1 plus an index of `totals`.
    List(uint64_t) totals; // The voxels of the nodes above bricks.
    VolumeSize size;
} Tally;

static uint64_t filled_voxels(Cube material, int level, int cubes) {
    unsigned __int128 voxels = (unsigned __int128)(material != 0 ? cubes : 0) << 6 * level;
    return voxels > UINT64_MAX ? UINT64_MAX : (uint64_t)voxels;
}

static bool tally_cube(Tally *tally, Cube cube, int level, uint64_t *voxels, firn_error *error) {
    if (!cube_is_node(cube)) {
        *voxels = filled_voxels(cube, level, 1);
        return true;
    }
    uint32_t *seen = &tally->seen[node_slot(cube)];
    if (*seen != 0) {
        *voxels = level == BRICK_LEVEL ? *seen - 1 : tally->totals.at[*seen - 1];
        return true;
    }

    VoxelNode node = store_node(tally->store, cube);
    int listed = node_listed_count(node);
    tally->size.nodes++;
    tally->size.bytes += node_size(node, level) * sizeof(uint32_t);
    *voxels = filled_voxels(voxel_background(node), level - 1, NODE_CHILDREN - listed);
    if (level == BRICK_LEVEL) {
        *voxels += listed;
        *seen = 1 + *voxels;
        return true;
    }
    for (int i = 0; i < listed; i++) {
        uint64_t inside;
        if (!tally_cube(tally, node_listed(node)[i], level - 1, &inside, error)) return false;
        *voxels = __builtin_elementwise_add_sat(*voxels, inside);
    }
    *seen = 1 + tally->totals.count;
    return list_push(&tally->totals, error, *voxels);
}

bool volume_size(const firn_volume *volume, VolumeSize *size, firn_error *error) {
    Tally tally = {.store = volume->store, .size.bytes = voxel_materials_bytes(&volume->store->materials)};
    bool ok = ALLOCATE(tally.seen, store_slot_count(volume->store), error) &&
              tally_cube(&tally, volume->root, ROOT_LEVEL, &tally.size.voxels, error) &&
              tally_cube(&tally, volume->top.node, volume->top.level, &tally.size.voxels, error);
    *size = tally.size;
    free(tally.seen);
    free(tally.totals.at);
    return ok;
}
