#include "formats/firn/layout.h"
#include "kernel/voxel_walk.h"
#include "voxel/emitters.h"
#include "voxel/grid.h"

static firn_volume *load_bytes(Bytes bytes, firn_error *error) {
    return firn_volume_load(scratch_file("loaded.firn", bytes.data, bytes.size), error);
}

static firn_volume *reloaded(const firn_volume *volume) {
    firn_error error;
    Bytes bytes = saved_bytes(volume);
    firn_volume *loaded = load_bytes(bytes, &error);
    assert_ok(loaded, error);
    bytes_free(&bytes);
    return loaded;
}

TEST(a_file_gives_back_its_voxels_and_materials_and_can_be_edited) {
    uint64_t seed = 2;
    Grid *grid = grid_random(&seed, (ivec3){-20'000'000, -30, 7}, 40);
    firn_volume *volume = grid_volume(grid, 40), *loaded = reloaded(volume);
    assert_volume_is_grid(loaded, grid);
    assert_string_equal(firn_volume_material_name(loaded, 40), "material 00040");
    assert_true(firn_volume_material(loaded, BARRIER)->invisible);
    assert_near(firn_volume_material(loaded, KELP)->ior, 1.33f, 0);

    fill_box(volume, grid->low + 3, grid->low + 29, GLASS);
    fill_box(loaded, grid->low + 3, grid->low + 29, GLASS);
    assert_same_world(volume, loaded);
    firn_volume_free(volume);
    firn_volume_free(loaded);
    free(grid);
}

TEST(an_empty_volume_and_a_full_one_survive_a_file) {
    for (int voxel = 0; voxel <= STONE; voxel++) {
        firn_volume *volume = volume_with_materials(voxel);
        fill_box(volume, ivec3(-FIRN_VOXEL_LIMIT), ivec3(FIRN_VOXEL_LIMIT - 1), voxel);
        firn_volume *loaded = reloaded(volume);
        assert_int_equal(size_of(loaded).voxels, voxel ? UINT64_MAX : 0);
        firn_volume_free(volume);
        firn_volume_free(loaded);
    }
}

enum { NOISE_MATERIALS = 60000, NOISE_SECTIONS = 1400 };

static firn_voxel noise_voxel(int section, int index) {
    uint64_t seed = (uint64_t)section * SECTION_CELLS + index;
    return random_below(&seed, NOISE_MATERIALS) + 1;
}

TEST(a_volume_of_several_pages_survives_a_file) {
    VoxelBuilder *builder = builder_with_materials(NOISE_MATERIALS);
    int failures = 0;
#pragma omp parallel for reduction(+ : failures)
    for (int section = 0; section < NOISE_SECTIONS; section++) {
        firn_error error;
        firn_voxel cells[SECTION_CELLS];
        for (int i = 0; i < SECTION_CELLS; i++) cells[i] = noise_voxel(section, i);
        failures += !voxel_builder_put(builder, (int32_t[]){section, 0, 0}, cells, &error);
    }
    assert_int_equal(failures, 0);
    firn_volume *volume = finished(builder), *loaded = reloaded(volume);
    assert_true(loaded->store->words > VOXEL_PAGE_WORDS);
    for (int section = 0; section < NOISE_SECTIONS; section++)
        for (int i = section % 29; i < SECTION_CELLS; i += 29) {
            ivec3 cell = {section * SECTION_SIDE + i % 16, i / 256, i / 16 % 16};
            assert_int_equal(volume_cube(loaded, cell, 0), noise_voxel(section, i));
        }
    firn_volume_free(volume);
    firn_volume_free(loaded);
}

static Bytes small_file(void) {
    uint64_t seed = 4;
    firn_volume *volume = volume_with_materials(BARRIER);
    fill_box(volume, ivec3(0), ivec3(4), WATER);
    for (int i = 0; i < 60; i++) {
        ivec3 cell = random_cell(&seed, 9) - 2;
        fill_box(volume, cell, cell, random_below(&seed, BARRIER + 1));
    }
    Bytes bytes = saved_bytes(volume);
    firn_volume_free(volume);
    return bytes;
}

static void assert_refused(Bytes bytes, const char *cause) {
    firn_error error;
    assert_null(load_bytes(bytes, &error));
    assert_contains(error.message, "loaded.firn: ");
    assert_contains(error.message, cause);
}

enum { AFTER_NODES = sizeof(VoxelSite) + sizeof(uint32_t) }; // In a file without models, before its checksum.

TEST(a_damaged_file_is_refused_with_its_cause) {
    Bytes bytes = small_file();
    uint8_t *data = (uint8_t *)bytes.data;
    assert_refused((Bytes){data, 20}, "ends within its header");
    assert_refused((Bytes){data, bytes.size - AFTER_NODES - 20}, "ends within its nodes");
    assert_refused((Bytes){data, bytes.size + 1}, "goes on after");
    data[bytes.size / 2] ^= 4;
    assert_refused(bytes, "checksum does not match");
    data[offsetof(FileHeader, version)] = 9;
    assert_refused(bytes, "version 9");
    data[0] = 'P';
    assert_refused(bytes, "not a .firn file");
    bytes_free(&bytes);
}

static void use_in_every_way(firn_volume *volume, uint64_t *seed) {
    firn_error error;
    EmitterClusters clusters;
    VoxelVolume view = view_of(volume, ivec3(0));
    for (int i = 0; i < 30; i++) {
        VoxelRay ray = {vec3(random_cell(seed, 12) - 4) + 0.3f, vec3(random_cell(seed, 9) - 4), 0, 1000};
        assert_true(voxel_trace(view, ray).entered <= BARRIER);
    }
    if (size_of(volume).voxels < 1 << 20) {
        assert_ok(volume_emitters(volume, &clusters, &error), error);
        free(clusters.at);
    }
    fill_box(volume, ivec3(-1), ivec3(5), 0);
    assert_int_equal(volume_cube(volume, ivec3(2), 0), 0);
}

TEST(a_changed_file_with_a_right_checksum_is_refused_or_safe_to_use) {
    uint64_t seed = 6;
    Bytes bytes = small_file();
    uint8_t *data = (uint8_t *)bytes.data;
    size_t checked = bytes.size - sizeof(uint64_t);
    int accepted = 0, refused = 0;
    for (size_t place = sizeof FIRN_FILE_MAGIC; place < checked; place += 1 + random_below(&seed, 16)) {
        uint8_t change = random_below(&seed, 2) ? 1 << random_below(&seed, 8) : 1 + random_below(&seed, 255);
        data[place] ^= change;
        memcpy(data + checked, &(uint64_t){XXH3_64bits(data, checked)}, sizeof(uint64_t));
        firn_error error;
        firn_volume *volume = load_bytes(bytes, &error);
        if (volume) use_in_every_way(volume, &seed);
        *(volume ? &accepted : &refused) += 1;
        firn_volume_free(volume);
        data[place] ^= change;
    }
    assert_true(accepted > 20 && refused > 20);
    bytes_free(&bytes);
}

TEST(a_node_that_holds_itself_is_refused) {
    Bytes bytes = small_file();
    uint8_t *checksum = (uint8_t *)bytes.data + bytes.size - sizeof(uint64_t);
    memcpy(checksum - AFTER_NODES - sizeof(Cube), bytes.data + offsetof(FileHeader, root),
           sizeof(Cube)); // The root's last child.
    memcpy(checksum, &(uint64_t){XXH3_64bits(bytes.data, bytes.size - sizeof(uint64_t))}, sizeof(uint64_t));
    assert_refused(bytes, "of level 14, is not valid");
    bytes_free(&bytes);
}

TEST(a_scene_loads_a_file_cropped_to_the_block) {
    firn_error error;
    firn_volume *volume = volume_with_materials(STONE);
    fill_box(volume, ivec3(-10), ivec3(9), STONE);
    const char *path = scratch_path("world.firn");
    assert_ok(firn_volume_save(volume, path, &error), error);
    firn_load_options options = {.cropped = true, .crop = {INT32_MIN, -5, 3, INT32_MAX, -5, 6}};
    firn_scene *scene = firn_scene_load(path, &options, &error);
    assert_ok(scene, error);
    firn_scene_info info = firn_scene_describe(scene);
    assert_int_equal(info.voxels, 20 * 1 * 4);
    assert_true(info.min[1] == -5 && info.max[1] == -4);
    firn_scene_free(scene);
    firn_volume_free(volume);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_gives_back_its_voxels_and_materials_and_can_be_edited),
        cmocka_unit_test(an_empty_volume_and_a_full_one_survive_a_file),
        cmocka_unit_test(a_volume_of_several_pages_survives_a_file),
        cmocka_unit_test(a_damaged_file_is_refused_with_its_cause),
        cmocka_unit_test(a_changed_file_with_a_right_checksum_is_refused_or_safe_to_use),
        cmocka_unit_test(a_node_that_holds_itself_is_refused),
        cmocka_unit_test(a_scene_loads_a_file_cropped_to_the_block),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
