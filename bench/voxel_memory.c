// voxel_memory WORLD...: prints a Markdown table of each world's memory against an octree's, and of its loading time.
//
// The octree is Chunky's: eight 4-byte children for each cell of mixed contents, at every level, with no sharing.
#include <time.h>

#include "base/file.h"
#include "voxel/measure.h"
#include "voxel/volume.h"

enum { OCTREE_CELL_BYTES = 8 * 4 };

typedef struct {
    const VoxelStore *store;
    uint64_t *mixed_cells; // By node_slot; 0 until it is counted.
} Octree;

static bool octant_is_mixed(const Cube children[static NODE_CHILDREN], int octant) {
    ivec3 low = 2 * ((ivec3){octant, octant >> 1, octant >> 2} & 1);
    Cube first = children[voxel_child_number(low, 0)];
    for (int i = 1; i < 8; i++)
        if (children[voxel_child_number(low + ((ivec3){i, i >> 1, i >> 2} & 1), 0)] != first) return true;
    return cube_is_node(first);
}

static uint64_t mixed_cells(const Octree *octree, Cube cube, int level) {
    if (!cube_is_node(cube)) return 0;
    uint64_t *count = &octree->mixed_cells[node_slot(cube)];
    if (*count != 0) return *count;
    Cube children[NODE_CHILDREN];
    cube_children(store_pages(octree->store), cube, level, children);
    *count = 1;
    for (int i = 0; i < 8; i++) *count += octant_is_mixed(children, i);
    for (int i = 0; i < NODE_CHILDREN; i++) *count += mixed_cells(octree, children[i], level - 1);
    return *count;
}

// Columns of 16x16 cells that hold a voxel. Stored chunks of air alone are left out, which understates the rate.
static uint64_t count_chunks(const firn_volume *volume, const firn_scene_info *info) {
    ivec3 low, high;
    for (int i = 0; i < 3; i++) {
        low[i] = (int)info->min[i] & -cube_side(SECTION_LEVEL);
        high[i] = (int)info->max[i];
    }
    uint64_t chunks = 0;
    for (int z = low.z; z < high.z; z += cube_side(SECTION_LEVEL))
        for (int x = low.x; x < high.x; x += cube_side(SECTION_LEVEL)) {
            bool filled = false;
            for (int y = low.y; y < high.y && !filled; y += cube_side(SECTION_LEVEL))
                filled = volume_cube(volume, (ivec3){x, y, z}, SECTION_LEVEL) != 0;
            chunks += filled;
        }
    return chunks;
}

static bool print_row(const char *path, firn_error *error) {
    clock_t start = clock();
    firn_scene *scene = firn_scene_load(path, nullptr, error);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC; // Of all threads together.
    if (!scene) return false;

    const firn_volume *volume = firn_scene_volume(scene, 0);
    Octree octree = {.store = volume ? volume->store : nullptr};
    bool ok = volume ? ALLOCATE(octree.mixed_cells, store_slot_count(volume->store), error)
                     : firn_error_set(error, "%s: it has no voxels", path);
    if (ok) {
        firn_scene_info info = firn_scene_describe(scene);
        double chunks = (double)count_chunks(volume, &info), bytes = (double)info.voxel_bytes;
        double octree_bytes = (double)mixed_cells(&octree, volume->top.node, volume->top.level) * OCTREE_CELL_BYTES;
        printf("| %s | %.0f | %.1f | %.2f | %.2f | 1/%.1f | %.3f | %.0f |\n", path_name(path), chunks,
               (double)info.voxels / 1e6, bytes / 1e6, octree_bytes / 1e6, octree_bytes / bytes, seconds,
               chunks / seconds);
    }
    free(octree.mixed_cells);
    firn_scene_free(scene);
    return ok;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: voxel_memory WORLD...\n", stderr);
        return 2;
    }
    puts("| World | Chunks | Voxels, millions | DAG, MB | Octree, MB | Ratio | Load, core seconds | Chunks a second a "
         "core |");
    puts("|---|---|---|---|---|---|---|---|");
    for (int i = 1; i < count; i++) {
        firn_error error;
        if (print_row(arguments[i], &error)) continue;
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
