#include "voxel/grid.h"

#include <string.h>

static bool is_inside(ivec3 cell) { return all(lessThan(uvec3(cell), uvec3((uint)GRID_SIDE))); }
static int cell_index(ivec3 cell) { return (cell.y * GRID_SIDE + cell.z) * GRID_SIDE + cell.x; }

firn_voxel grid_get(const Grid *grid, ivec3 cell) { return is_inside(cell) ? grid->cells[cell_index(cell)] : 0; }

void grid_set(Grid *grid, ivec3 cell, firn_voxel voxel) {
    if (is_inside(cell)) grid->cells[cell_index(cell)] = voxel;
}

ivec3 grid_cell(int index) {
    return (ivec3){index % GRID_SIDE, index / GRID_SIDE / GRID_SIDE, index / GRID_SIDE % GRID_SIDE};
}

firn_voxel_material grid_material(firn_voxel voxel) {
    firn_voxel_material material = firn_voxel_material_default();
    material.invisible = voxel == BARRIER;
    if (voxel >= WATER && voxel <= GLOWING_GLASS) material.transmission = 1;
    if (voxel == WATER || voxel == KELP) material.ior = 1.33f;
    if (voxel == LAMP || voxel == GLOWING_GLASS) material.emission[1] = 2;
    return material;
}

int grid_medium(firn_voxel voxel) {
    if (voxel == 0 || voxel == BARRIER) return 0;
    if (voxel == KELP) return WATER;
    return voxel >= WATER && voxel <= GLOWING_GLASS ? voxel : -1;
}

int random_below(uint64_t *seed, int limit) { return (int)(random_bits(seed) % (uint64_t)limit); }

ivec3 random_cell(uint64_t *seed, int limit) {
    ivec3 cell;
    for (int i = 0; i < 3; i++) cell[i] = random_below(seed, limit);
    return cell;
}

Grid *grid_random(uint64_t *seed, ivec3 low, firn_voxel last) {
    firn_error error;
    Grid *grid;
    assert_ok(ALLOCATE(grid, 1, &error), error);
    grid->low = low;
    for (int box = 0; box < 24; box++) {
        ivec3 corner = random_cell(seed, GRID_SIDE + 8) - 8, size = random_cell(seed, box < 4 ? 40 : 14) + 1;
        firn_voxel voxel = random_below(seed, last + 1);
        bool speckled = box % 6 == 5;
        for (int i = 0; i < size.x * size.y * size.z; i++)
            grid_set(grid, corner + (ivec3){i % size.x, i / size.x % size.y, i / size.x / size.y},
                     speckled ? random_below(seed, last + 1) : voxel);
    }
    for (int i = 0; i < 300; i++) {
        ivec3 cell = random_cell(seed, GRID_SIDE);
        grid_set(grid, cell, random_below(seed, last + 1));
    }
    return grid;
}

static const char *material_name(int voxel, char name[static 32]) {
    snprintf(name, 32, "material %05d", voxel);
    return name;
}

VoxelBuilder *builder_with_materials(firn_voxel last) {
    firn_error error;
    VoxelBuilder *builder = voxel_builder_create(&error);
    for (int voxel = 1; voxel <= last; voxel++) {
        char name[32];
        firn_voxel_material material = grid_material(voxel);
        assert_int_equal(voxel_builder_material(builder, material_name(voxel, name), &material, &error), voxel);
    }
    return builder;
}

firn_volume *finished(VoxelBuilder *builder) {
    firn_error error;
    firn_volume *volume = voxel_builder_finish(builder, &error);
    assert_ok(volume, error);
    return volume;
}

firn_volume *volume_with_materials(firn_voxel last) { return finished(builder_with_materials(last)); }

firn_volume *grid_volume(const Grid *grid, firn_voxel last) {
    VoxelBuilder *builder = builder_with_materials(last);
    int failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures)
    for (int number = 0; number < NODE_CHILDREN; number++) {
        firn_error error;
        firn_voxel cells[SECTION_CELLS];
        ivec3 section = (grid->low >> 4) + child_place(number);
        for (int i = 0; i < SECTION_CELLS; i++)
            cells[i] = grid_get(grid, section * SECTION_SIDE + (ivec3){i % 16, i / 256, i / 16 % 16} - grid->low);
        failures += !voxel_builder_put(builder, (int32_t[]){section.x, section.y, section.z}, cells, &error);
    }
    assert_int_equal(failures, 0);
    return finished(builder);
}

VoxelVolume view_of(const firn_volume *volume, ivec3 anchor) {
    firn_error error;
    VoxelBox bounds;
    assert_ok(volume_bounds(volume, &bounds, &error), error);
    return volume_view(volume, &bounds, (int32_t[]){anchor.x, anchor.y, anchor.z});
}

VolumeSize size_of(const firn_volume *volume) {
    firn_error error;
    VolumeSize size;
    assert_ok(volume_size(volume, &size, &error), error);
    return size;
}

Bytes saved_bytes(const firn_volume *volume) {
    firn_error error;
    Bytes bytes;
    const char *path = scratch_path("saved.firn");
    assert_ok(firn_volume_save(volume, path, &error) && file_read(path, &bytes, &error), error);
    return bytes;
}

void assert_same_world(const firn_volume *volume, const firn_volume *other) {
    Bytes first = saved_bytes(volume), second = saved_bytes(other);
    assert_int_equal(first.size, second.size);
    assert_true(memcmp(first.data, second.data, first.size) == 0);
    bytes_free(&first);
    bytes_free(&second);
}

void fill_box(firn_volume *volume, ivec3 low, ivec3 high, firn_voxel voxel) {
    firn_error error;
    assert_ok(firn_volume_fill_box(volume, (int32_t[]){low.x, low.y, low.z}, (int32_t[]){high.x, high.y, high.z}, voxel,
                                   &error),
              error);
}

void assert_volume_is_grid(const firn_volume *volume, const Grid *grid) {
    uint64_t voxels = 0;
    ivec3 low = ivec3(INT32_MAX), high = ivec3(INT32_MIN);
    for (int i = 0; i < GRID_CELLS; i++) {
        ivec3 cell = grid->low + grid_cell(i);
        firn_voxel voxel = firn_volume_get(volume, (int32_t[]){cell.x, cell.y, cell.z});
        if (voxel != grid->cells[i])
            fail_msg("(%d, %d, %d) is %d, not %d", cell.x, cell.y, cell.z, voxel, grid->cells[i]);
        if (voxel == 0) continue;
        voxels++;
        low = min(low, cell);
        high = max(high, cell);
    }

    firn_error error;
    VoxelBox box;
    assert_ok(volume_bounds(volume, &box, &error), error);
    assert_int_equal(size_of(volume).voxels, voxels);
    assert_int_equal(voxel_box_is_empty(&box), voxels == 0);
    assert_true(voxels == 0 || all(equal(cell_load(box.low), low) & equal(cell_load(box.high), high)));
}
