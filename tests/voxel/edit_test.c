#include <string.h>

#include "voxel/grid.h"

static void random_edit(uint64_t *seed, firn_volume *volume, Grid *grid, firn_voxel last) {
    firn_error error;
    firn_voxel voxel = random_below(seed, 3) == 0 ? 0 : random_below(seed, last + 1);
    ivec3 low = random_cell(seed, GRID_SIDE), high = low;
    int kind = random_below(seed, 3);
    if (kind == 1) high = min(low + random_cell(seed, 34), ivec3(GRID_SIDE - 1));
    if (kind < 2) fill_box(volume, grid->low + low, grid->low + high, voxel);

    // In halves of a cell, so that the model is exact in integers, and many centres lie right on the sphere.
    ivec3 center = random_cell(seed, GRID_SIDE) + GRID_SIDE / 2;
    int radius = random_below(seed, GRID_SIDE / 2);
    double place[3] = {grid->low.x + center.x / 2.0, grid->low.y + center.y / 2.0, grid->low.z + center.z / 2.0};
    if (kind == 2) assert_ok(firn_volume_fill_sphere(volume, place, radius / 2.0, voxel, &error), error);

    for (int i = 0; i < GRID_CELLS; i++) {
        ivec3 cell = grid_cell(i), to = 2 * cell + 1 - center;
        if (kind == 2 ? to.x * to.x + to.y * to.y + to.z * to.z <= radius * radius
                      : all(equal(clamp(cell, low, high), cell)))
            grid->cells[i] = voxel;
    }
}

static uint64_t bytes_in_use(const firn_volume *volume) {
    VoxelStore *store = volume->store;
    uint64_t words = store->words;
    for (uint32_t size = 0; size <= MOST_NODE_WORDS; size++)
        for (Cube id = store->released[size]; id != 0; id = *store_words(store, id)) words -= size;
    return words * sizeof(uint32_t) + voxel_materials_bytes(&store->materials);
}

TEST(random_edits_match_a_dense_array_undo_exactly_and_leak_no_node) {
    enum { UNDO_STEPS = 3, EDITS = 15 };
    for (uint64_t run = 0; run < 3; run++) {
        uint64_t seed = run;
        firn_error error;
        firn_voxel last = run == 0 ? 300 : BARRIER;
        Grid *grids, *grid;
        assert_ok(ALLOCATE(grids, UNDO_STEPS + 1, &error), error);
        grid = &grids[UNDO_STEPS];
        grid->low = run == 2 ? (ivec3){FIRN_VOXEL_LIMIT - GRID_SIDE, -7, -FIRN_VOXEL_LIMIT} : -random_cell(&seed, 40);

        firn_volume *volume = volume_with_materials(last), *snapshots[UNDO_STEPS];
        for (int step = 0; step < UNDO_STEPS; step++) {
            snapshots[step] = firn_volume_snapshot(volume, &error);
            grids[step] = *grid;
            for (int i = 0; i < EDITS; i++) random_edit(&seed, volume, grid, last);
        }
        assert_volume_is_grid(volume, grid);
        firn_volume *built = grid_volume(grid, last);
        assert_same_world(volume, built);
        firn_volume_free(built);

        for (int step = UNDO_STEPS; step-- > 0;) {
            if (step == 0)
                assert_int_equal(bytes_in_use(volume), size_of(volume).bytes + VOXEL_HEADER_WORDS * sizeof(uint32_t));
            firn_volume_free(volume);
            volume = snapshots[step];
            assert_volume_is_grid(volume, &grids[step]);
        }
        assert_int_equal(bytes_in_use(volume), size_of(volume).bytes);
        firn_volume_free(volume);
        free(grids);
    }
}

TEST(a_built_volume_is_edited_while_its_snapshot_is_read) {
    uint64_t seed = 7;
    firn_error error;
    Grid *grid = grid_random(&seed, ivec3(-20), BARRIER), *before = memory_copy(grid, 1, sizeof *grid, &error);
    firn_volume *volume = grid_volume(grid, BARRIER), *snapshot = firn_volume_snapshot(volume, &error);
    int wrong = 0;
#pragma omp parallel reduction(+ : wrong)
    {
#pragma omp masked
        for (int i = 0; i < 20; i++) random_edit(&seed, volume, grid, BARRIER);
#pragma omp for schedule(dynamic, 1024)
        for (int i = 0; i < 2 * GRID_CELLS; i++)
            wrong += volume_cube(snapshot, before->low + grid_cell(i % GRID_CELLS), 0) != before->cells[i % GRID_CELLS];
    }
    assert_int_equal(wrong, 0);
    firn_volume_free(snapshot);
    assert_volume_is_grid(volume, grid);
    firn_volume_free(volume);
    free(grid);
    free(before);
}

TEST(a_box_of_any_size_costs_few_nodes) {
    firn_volume *volume = volume_with_materials(LAMP);
    fill_box(volume, (ivec3){-30'000'001, -3, -30'000'003}, (ivec3){29'999'998, 96, 29'999'996}, STONE);
    fill_box(volume, (ivec3){-9'999'999, 50, -9'999'999}, (ivec3){10'000'000, 59, 10'000'000}, 0);
    VolumeSize size = size_of(volume);
    assert_int_equal(size.voxels, 60'000'000ull * 60'000'000 * 100 - 20'000'000ull * 20'000'000 * 10);
    assert_true(size.nodes < 1000);

    VoxelVolume view = view_of(volume, ivec3(0));
    assert_true(all(equal(view.low.xyz, (ivec3){-30'000'001, -3, -30'000'003})));
    assert_true(all(equal(view.high.xyz, (ivec3){29'999'998, 96, 29'999'996})));
    fill_box(volume, ivec3(-FIRN_VOXEL_LIMIT), ivec3(FIRN_VOXEL_LIMIT - 1), LAMP);
    assert_int_equal(size_of(volume).voxels, UINT64_MAX);
    firn_volume_free(volume);
}

// Returns the bytes uploaded.
static size_t upload(const firn_volume *volume, VoxelCopy *copy, uint32_t *page) {
    firn_error error;
    VoxelChanges changes;
    assert_ok(volume_changes(volume, copy, &changes, &error), error);
    assert_int_equal(changes.page_count, 1);
    size_t total = 0;
    for (size_t i = 0; i < changes.ranges.count; i++) {
        VoxelRange range = changes.ranges.at[i];
        assert_true(range.offset + range.size <= changes.last_page_bytes);
        memcpy((char *)page + range.offset, range.data, range.size);
        total += range.size;
    }
    free(changes.ranges.at);
    return total;
}

TEST(a_device_keeps_up_by_uploading_only_what_changed) {
    uint64_t seed = 3;
    firn_error error;
    Grid *grid = grid_random(&seed, ivec3(5), 300);
    firn_volume *volume = grid_volume(grid, 300);
    for (int i = 1; i < 24; i++) // Ballast, far from the edits.
        assert_ok(firn_volume_fill_sphere(volume, (double[]){200.3 * i, 0.1 * i, 0}, 20, i, &error), error);
    uint32_t *page;
    assert_ok(ALLOCATE(page, VOXEL_PAGE_WORDS, &error), error);
    VoxelCopy copy = {};
    size_t whole = upload(volume, &copy, page);
    assert_int_equal(upload(volume, &copy, page), 0);

    fill_box(volume, ivec3(9), ivec3(9), grid->cells[0] + 1);
    grid_set(grid, ivec3(4), grid->cells[0] + 1);
    assert_true(upload(volume, &copy, page) < whole / 2);
    for (int i = 0; i < 12; i++) {
        random_edit(&seed, volume, grid, 300);
        upload(volume, &copy, page);
    }
    VoxelVolume view = view_of(volume, grid->low);
    view.pages.at = &(VoxelPage){page};
    for (int i = 0; i < GRID_CELLS; i++) assert_int_equal(voxel_probe(view, grid_cell(i)).material, grid->cells[i]);
    firn_volume_free(volume);
    free(page);
    free(grid);
}

TEST(bad_edits_and_materials_are_refused_by_name) {
    firn_error error;
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel_material material = firn_voxel_material_default();
    assert_int_equal(firn_volume_add_material(volume, "stone", &material, &error), 1);
    material.roughness = 0.25f;
    assert_int_equal(firn_volume_add_material(volume, "stone", &material, &error), 1);
    assert_near(firn_volume_material(volume, 1)->roughness, 1, 0);
    assert_null(firn_volume_material_name(volume, 2));
    material.emission[2] = NAN;
    assert_int_equal(firn_volume_add_material(volume, "lamp", &material, &error), 0);
    assert_contains(error.message, "\"lamp\": its emission");

    assert_false(firn_volume_set(volume, (int32_t[]){0, 0, 0}, 2, &error));
    assert_contains(error.message, "material 2");
    assert_false(firn_volume_set(volume, (int32_t[]){0, FIRN_VOXEL_LIMIT, 0}, 1, &error));
    assert_contains(error.message, "coordinates");
    assert_false(firn_volume_fill_sphere(volume, (double[]){0, (double)NAN, 0}, 1, 1, &error));
    assert_false(firn_volume_fill_sphere(volume, (double[]){0, 0, 0}, 1e9, 1, &error));
    assert_int_equal(firn_volume_get(volume, (int32_t[]){INT32_MIN, 0, INT32_MAX}), 0);
    assert_int_equal(size_of(volume).voxels, 0);
    firn_volume_free(volume);
}

TEST(a_scene_keeps_the_volume_as_it_was_added) {
    firn_error error;
    firn_volume *volume = volume_with_materials(BARRIER);
    fill_box(volume, (ivec3){-1, 0, 2}, (ivec3){2, 1, 4}, STONE);
    fill_box(volume, ivec3(9), ivec3(9), BARRIER);
    firn_scene *scene = firn_scene_create(&error);
    firn_transform doubled = {{{2, 0, 0, 100}, {0, 2, 0, 0}, {0, 0, 2, 0}}};
    assert_ok(firn_scene_add_volume(scene, volume, &doubled, &error), error);
    assert_false(firn_scene_add_volume(scene, volume, &(firn_transform){}, &error));
    fill_box(volume, ivec3(-9), ivec3(20), 0);
    firn_volume_free(volume);

    firn_scene_info info = firn_scene_describe(scene);
    assert_int_equal(info.voxels, 4 * 2 * 3 + 1);
    assert_memory_equal(info.min, ((double[]){98, 0, 4}), sizeof info.min);
    assert_memory_equal(info.max, ((double[]){120, 20, 20}), sizeof info.max);
    firn_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_match_a_dense_array_undo_exactly_and_leak_no_node),
        cmocka_unit_test(a_built_volume_is_edited_while_its_snapshot_is_read),
        cmocka_unit_test(a_box_of_any_size_costs_few_nodes),
        cmocka_unit_test(a_device_keeps_up_by_uploading_only_what_changed),
        cmocka_unit_test(bad_edits_and_materials_are_refused_by_name),
        cmocka_unit_test(a_scene_keeps_the_volume_as_it_was_added),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
