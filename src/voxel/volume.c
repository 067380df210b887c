#include "voxel/volume.h"

#include <string.h>

#include "base/error.h"
#include "voxel/ledger.h"

// Moves the window of 4x4x4 cubes at `level` - 1 one level down. False where their voxels do not fit a smaller window.
static bool shrink_window(VoxelPages pages, Cube window[static NODE_CHILDREN], VolumeTop *top) {
    ivec3 places[NODE_CHILDREN], low = ivec3(INT32_MAX), high = ivec3(0);
    Cube kept[NODE_CHILDREN], children[NODE_CHILDREN];
    int count = 0;
    for (int outer = 0; outer < NODE_CHILDREN; outer++) {
        if (window[outer] == 0) continue;
        cube_children(pages, window[outer], top->level - 1, children);
        for (int inner = 0; inner < NODE_CHILDREN; inner++) {
            if (children[inner] == 0) continue;
            ivec3 place = 4 * child_place(outer) + child_place(inner);
            low = min(low, place);
            high = max(high, place);
            if (any(lessThan(low + 3, high))) return false;
            places[count] = place;
            kept[count++] = children[inner];
        }
    }
    if (count == 0) return false;

    memset(window, 0, NODE_CHILDREN * sizeof *window);
    for (int i = 0; i < count; i++) window[voxel_child_number(places[i] - low, 0)] = kept[i];
    top->level--;
    top->low += low * cube_side(top->level - 1);
    return true;
}

// Leaves it to the caller to store the node.
static VolumeTop encode_top(const VoxelStore *store, Cube root, EncodedNode *node) {
    VolumeTop top = {.level = ROOT_LEVEL, .low = ivec3(-FIRN_VOXEL_LIMIT)};
    Cube window[NODE_CHILDREN];
    cube_children(store_pages(store), root, ROOT_LEVEL, window);
    while (top.level > SECTION_LEVEL && shrink_window(store_pages(store), window, &top)) continue;
    node_encode(top.level, window, node);
    return top;
}

firn_volume *volume_create(VoxelStore *store, Cube root, firn_error *error) {
    EncodedNode node;
    VolumeTop top = encode_top(store, root, &node);
    top.node = store_place(store, &node, error);
    firn_volume *volume = top.node ? memory_copy(&(firn_volume){store, root, top}, 1, sizeof *volume, error) : nullptr;
    store->volumes = 1;
    if (!volume) store_free(store);
    return volume;
}

firn_volume *firn_volume_create(firn_error *error) {
    VoxelStore *store = store_create(error);
    return store ? volume_create(store, 0, error) : nullptr;
}

static void count_references(const firn_volume *volume, void count(VoxelStore *, NodeAtLevel)) {
    if (!volume->store->ledger) return;
    count(volume->store, (NodeAtLevel){volume->root, ROOT_LEVEL});
    count(volume->store, (NodeAtLevel){volume->top.node, volume->top.level});
}

bool volume_replace_root(firn_volume *volume, Cube root, firn_error *error) {
    EncodedNode node;
    firn_volume older = *volume, newer = {volume->store, root, encode_top(volume->store, root, &node)};
    newer.top.node = ledger_place(volume->store, &node, error);
    if (newer.top.node == 0) return false;
    count_references(&newer, ledger_retain);
    count_references(&older, ledger_release);
    *volume = newer;
    return true;
}

firn_volume *firn_volume_snapshot(const firn_volume *volume, firn_error *error) {
    if (!volume) {
        error_missing(error, "volume");
        return nullptr;
    }
    firn_volume *snapshot = memory_copy(volume, 1, sizeof *volume, error);
    if (!snapshot) return nullptr;
    mtx_lock(&volume->store->lock);
    volume->store->volumes++;
    count_references(snapshot, ledger_retain);
    mtx_unlock(&volume->store->lock);
    return snapshot;
}

void firn_volume_free(firn_volume *volume) {
    if (!volume) return;
    VoxelStore *store = volume->store;
    mtx_lock(&store->lock);
    bool last = --store->volumes == 0;
    if (!last) count_references(volume, ledger_release);
    mtx_unlock(&store->lock);
    if (last) {
        ledger_free(store->ledger);
        store_free(store);
    }
    free(volume);
}

firn_voxel firn_volume_add_material(firn_volume *volume, const char *name, const firn_voxel_material *material,
                                    firn_error *error) {
    if (!volume) return error_missing(error, "volume");
    return voxel_materials_add(&volume->store->materials, name, material, error);
}

static const NamedMaterial *named_material(const firn_volume *volume, firn_voxel voxel) {
    const VoxelMaterials *materials = &volume->store->materials;
    return voxel <= materials->last ? materials->at[voxel] : nullptr;
}

const firn_voxel_material *firn_volume_material(const firn_volume *volume, firn_voxel voxel) {
    const NamedMaterial *material = named_material(volume, voxel);
    return material ? &material->parameters : nullptr;
}

const char *firn_volume_material_name(const firn_volume *volume, firn_voxel voxel) {
    const NamedMaterial *material = named_material(volume, voxel);
    return material ? material->name : nullptr;
}

static int compare_names(const void *a, const void *b, void *volume) {
    return strcmp(firn_volume_material_name(volume, *(const firn_voxel *)a),
                  firn_volume_material_name(volume, *(const firn_voxel *)b));
}

firn_voxel *volume_materials_by_name(const firn_volume *volume, size_t *count, firn_error *error) {
    firn_voxel *order;
    *count = volume->store->materials.last;
    if (!ALLOCATE(order, *count, error)) return nullptr;
    for (size_t i = 0; i < *count; i++) order[i] = i + 1;
    qsort_r(order, *count, sizeof *order, compare_names, (void *)volume);
    return order;
}

Cube volume_cube(const firn_volume *volume, ivec3 cell, int level) {
    if (!cell_is_within_limit(cell)) return 0;
    VoxelPages pages = store_pages(volume->store);
    const VolumeTop *top = &volume->top;
    if (level >= top->level) return cube_find(pages, volume->root, ROOT_LEVEL, cell + FIRN_VOXEL_LIMIT, level);
    bool inside = all(lessThan(uvec3(cell - top->low), uvec3((uint)cube_side(top->level))));
    return inside ? cube_find(pages, top->node, top->level, cell - top->low, level) : 0;
}

firn_voxel firn_volume_get(const firn_volume *volume, const int32_t cell[3]) {
    return volume_cube(volume, cell_load(cell), 0);
}
