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

enum { HIGHEST_SMALL_LEVEL = 5 }; // Up to here, a node's voxels fit in 32 bits.

typedef struct {
    const VoxelStore *store;
    _Atomic uint32_t *seen; // By node_slot. Once counted: 1 plus a small node's voxels, or 1 plus an index of `totals`.
    List(uint64_t) totals;
    bool failed; // These two are for the critical section.
    firn_error *error;
} Tally;

static uint64_t filled_voxels(Cube material, int level, int cubes) {
    unsigned __int128 voxels = (unsigned __int128)(material != 0 ? cubes : 0) << 6 * level;
    return voxels > UINT64_MAX ? UINT64_MAX : (uint64_t)voxels;
}

static uint32_t note_voxels(Tally *tally, int level, uint64_t voxels) {
    if (level <= HIGHEST_SMALL_LEVEL) return 1 + voxels;
    uint32_t note;
#pragma omp critical(voxel_totals)
    {
        tally->failed |= !list_push(&tally->totals, tally->error, voxels);
        note = tally->totals.count;
    }
    return note;
}

static uint64_t noted_voxels(Tally *tally, int level, uint32_t note) {
    if (level <= HIGHEST_SMALL_LEVEL) return note - 1;
    uint64_t voxels;
#pragma omp critical(voxel_totals)
    voxels = tally->totals.at[note - 1];
    return voxels;
}

// Returns the cube's voxels, and adds to `size` the nodes that no thread has counted.
static uint64_t tally_cube(Tally *tally, Cube cube, int level, VolumeSize *size) {
    if (!cube_is_node(cube)) return filled_voxels(cube, level, 1);
    _Atomic uint32_t *seen = &tally->seen[node_slot(cube)];
    if (*seen != 0) return noted_voxels(tally, level, *seen);

    VoxelNode node = store_node(tally->store, cube);
    int listed = node_listed_count(node);
    uint64_t voxels = filled_voxels(voxel_background(node), level - 1, NODE_CHILDREN - listed);
    if (level == BRICK_LEVEL) voxels += listed;
    for (int i = 0; level > BRICK_LEVEL && i < listed; i++)
        voxels = __builtin_elementwise_add_sat(voxels, tally_cube(tally, node_listed(node)[i], level - 1, size));
    if (atomic_exchange(seen, note_voxels(tally, level, voxels)) == 0) {
        size->nodes++;
        size->bytes += node_size(node, level) * sizeof(uint32_t);
    }
    return voxels;
}

bool volume_size(const firn_volume *volume, VolumeSize *size, firn_error *error) {
    Tally tally = {.store = volume->store, .error = error};
    *size = (VolumeSize){.bytes = voxel_materials_bytes(&volume->store->materials)};
    if (!ALLOCATE(tally.seen, store_slot_count(volume->store), error)) return false;
    const VolumeTop *top = &volume->top;
    uint64_t nodes = 0, bytes = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : nodes, bytes) if (volume->store->words > VOXEL_PAGE_WORDS)
    for (int i = 0; i < NODE_CHILDREN * NODE_CHILDREN; i++) {
        VolumeSize part = {};
        ivec3 cell = child_low(child_low(0, top->level, i / NODE_CHILDREN), top->level - 1, i % NODE_CHILDREN);
        tally_cube(&tally, cube_find(store_pages(volume->store), top->node, top->level, cell, top->level - 2),
                   top->level - 2, &part);
        nodes += part.nodes;
        bytes += part.bytes;
    }
    size->nodes += nodes;
    size->bytes += bytes;
    tally_cube(&tally, volume->root, ROOT_LEVEL, size);
    size->voxels = tally_cube(&tally, top->node, top->level, size);
    free((void *)tally.seen);
    free(tally.totals.at);
    return !tally.failed;
}
