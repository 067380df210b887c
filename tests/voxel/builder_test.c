#include <pthread.h>

#include "voxel/grid.h"

static void put(VoxelBuilder *builder, ivec3 section, const firn_voxel cells[static SECTION_CELLS]) {
    firn_error error;
    assert_ok(voxel_builder_put(builder, (int32_t[]){section.x, section.y, section.z}, cells, &error), error);
}

TEST(a_built_volume_has_the_cells_that_were_put) {
    const firn_voxel lasts[] = {1, 3, 5, 17, 1000}; // Each width of a palette's indices.
    for (uint64_t run = 0; run < COUNT_OF(lasts); run++) {
        uint64_t seed = run;
        Grid *grid = grid_random(&seed, -random_cell(&seed, 64), lasts[run]);
        firn_volume *volume = grid_volume(grid, lasts[run]);
        assert_volume_is_grid(volume, grid);
        firn_volume_free(volume);
        free(grid);
    }
}

TEST(a_later_put_replaces_only_where_it_is_not_empty) {
    firn_error error;
    VoxelBuilder *builder = builder_with_materials(WATER);
    assert_ok(voxel_builder_put_uniform(builder, (int32_t[]){0, 0, 0}, STONE, &error), error);
    put(builder, ivec3(0), (firn_voxel[SECTION_CELLS]){[1] = LAMP, [16] = LAMP});
    put(builder, ivec3(0), (firn_voxel[SECTION_CELLS]){[16] = WATER, [256] = WATER});
    put(builder, ivec3(0), (firn_voxel[SECTION_CELLS]){});
    firn_volume *volume = finished(builder);
    assert_int_equal(volume_cube(volume, (ivec3){0, 0, 0}, 0), STONE);
    assert_int_equal(volume_cube(volume, (ivec3){1, 0, 0}, 0), LAMP);
    assert_int_equal(volume_cube(volume, (ivec3){0, 0, 1}, 0), WATER);
    assert_int_equal(volume_cube(volume, (ivec3){0, 1, 0}, 0), WATER);
    assert_int_equal(size_of(volume).voxels, SECTION_CELLS);
    firn_volume_free(volume);
}

enum { PIECES = 512, MOST_THREADS = 16 };

typedef struct {
    VoxelBuilder *builder;
    bool backward;
    atomic_int next, failures;
} Pieces;

// Each put adds a few cells to one of four sections, with a material that it interns itself.
static void *put_pieces(void *argument) {
    Pieces *pieces = argument;
    for (int i = pieces->next++; i < PIECES; i = pieces->next++) {
        int piece = pieces->backward ? PIECES - 1 - i : i;
        char name[16];
        snprintf(name, sizeof name, "%d", piece % 37);
        firn_error error;
        firn_voxel_material material = firn_voxel_material_default();
        firn_voxel voxel = voxel_builder_material(pieces->builder, name, &material, &error), cells[SECTION_CELLS] = {};
        for (int cell = piece / 4; cell < SECTION_CELLS; cell += PIECES / 4) cells[cell] = voxel;
        pieces->failures += voxel_builder_find_material(pieces->builder, name) != voxel ||
                            !voxel_builder_put(pieces->builder, (int32_t[]){piece % 4 - 2, 0, 0}, cells, &error);
    }
    return nullptr;
}

static firn_volume *build_in_pieces(int thread_count, bool backward) {
    firn_error error;
    Pieces pieces = {.builder = voxel_builder_create(&error), .backward = backward};
    pthread_t threads[MOST_THREADS];
    for (int i = 0; i < thread_count; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, put_pieces, &pieces), 0);
    for (int i = 0; i < thread_count; i++) pthread_join(threads[i], nullptr);
    assert_int_equal(pieces.failures, 0);
    return finished(pieces.builder);
}

TEST(threads_that_share_sections_lose_nothing_and_their_order_leaves_no_trace) {
    firn_volume *alone = build_in_pieces(1, false), *together = build_in_pieces(MOST_THREADS, true);
    assert_int_equal(size_of(together).voxels, 4 * SECTION_CELLS);
    assert_int_equal(size_of(together).bytes, size_of(alone).bytes);
    assert_same_world(alone, together);
    firn_volume_free(alone);
    firn_volume_free(together);
}

TEST(memory_follows_the_distinct_blocks_and_not_their_span) {
    uint64_t seed = 1, bytes[2];
    firn_voxel cells[SECTION_CELLS];
    for (int i = 0; i < SECTION_CELLS; i++) cells[i] = random_below(&seed, GLASS);
    for (int copies = 1; copies <= 2; copies++) {
        VoxelBuilder *builder = builder_with_materials(GLASS);
        for (int i = 0; i < copies; i++) put(builder, (ivec3){i * 20'000'000 / SECTION_SIDE, 0, 0}, cells);
        firn_volume *volume = finished(builder);
        bytes[copies - 1] = size_of(volume).bytes;
        firn_volume_free(volume);
    }
    // The copy adds at most a node of one child on each level.
    assert_true(bytes[1] <= bytes[0] + ROOT_LEVEL * (VOXEL_HEADER_WORDS + 1) * sizeof(uint32_t));
}

TEST(sections_beyond_the_limit_and_unknown_materials_are_refused) {
    firn_error error;
    VoxelBuilder *builder = builder_with_materials(STONE);
    const int32_t limit = FIRN_VOXEL_LIMIT / SECTION_SIDE;
    assert_ok(voxel_builder_put_uniform(builder, (int32_t[]){limit - 1, 0, -limit}, STONE, &error), error);
    assert_false(voxel_builder_put_uniform(builder, (int32_t[]){limit, 0, 0}, STONE, &error));
    assert_false(voxel_builder_put_uniform(builder, (int32_t[]){0, INT32_MIN, 0}, STONE, &error));
    assert_contains(error.message, "from the origin");
    assert_false(voxel_builder_put(builder, (int32_t[]){0, 0, 0}, (firn_voxel[SECTION_CELLS]){[9] = 2}, &error));
    assert_contains(error.message, "material 2");
    voxel_builder_free(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_built_volume_has_the_cells_that_were_put),
        cmocka_unit_test(a_later_put_replaces_only_where_it_is_not_empty),
        cmocka_unit_test(threads_that_share_sections_lose_nothing_and_their_order_leaves_no_trace),
        cmocka_unit_test(memory_follows_the_distinct_blocks_and_not_their_span),
        cmocka_unit_test(sections_beyond_the_limit_and_unknown_materials_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
