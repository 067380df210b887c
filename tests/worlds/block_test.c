// Which states are one material, and what they look like.
#include <string.h>

#include "formats/minecraft/block_table.h"
#include "formats/minecraft/legacy_blocks.h"
#include "worlds/loaded.h"

// The states lie in a row, 16 blocks apart.
#define LOAD_ROW(...) load_row(FIRN_BLOCKS_MODELS, (const char *[]){__VA_ARGS__, nullptr})
#define LOAD_CUBES(...) load_row(FIRN_BLOCKS_CUBES, (const char *[]){__VA_ARGS__, nullptr})
static uint64_t load_row(firn_blocks blocks, const char *const *states) {
    Blob *region = region_new();
    for (int x = 0; states[x]; x++) region_add(region, x, 0, chunk_with(states[x], 0, "full"), AS_ZLIB);
    return LOAD(blob_save(region, "r.0.0.mca"), .blocks = blocks);
}

static const char *row_name(int index) { return name_at(16 * index, 0, 0); }
static const firn_voxel_material *row_material(int index) { return material_at(16 * index, 0, 0); }

TEST(every_block_but_the_three_airs_counts) {
    assert_int_equal(LOAD_ROW("barrier", "light", "structure_void", "moving_piston", "cave_air", "void_air", "air"), 4);
    for (int i = 0; i < 4; i++) assert_true(row_material(i)->invisible);
}

TEST(a_property_stays_only_where_it_changes_the_look) {
    LOAD_ROW("oak_leaves distance 2", "furnace lit false", "furnace lit true", "campfire lit false");
    assert_string_equal(row_name(0), "oak_leaves");
    assert_string_equal(row_name(1), "furnace");
    assert_true(row_material(1)->emission[0] == 0);
    assert_true(row_material(2)->emission[0] > 0);
    assert_true(row_material(3)->emission[0] == 0);
}

TEST(renamed_blocks_are_one_material) {
    LOAD_ROW("grass", "grass_path", "chain", "flowing_water");
    const char *const names[] = {"short_grass", "dirt_path", "iron_chain", "water[surface=true]"};
    for (int i = 0; i < 4; i++) assert_string_equal(row_name(i), names[i]);
}

TEST(what_grows_or_hides_in_water_is_the_same_medium) {
    LOAD_ROW("water level 3", "kelp", "tall_seagrass", "bubble_column", "ladder waterlogged true", "tube_coral_fan");
    assert_true(row_material(0)->transmission == 1);
    assert_near(row_material(0)->ior, 1.333, 0.001);
    assert_true(row_material(0)->attenuation_color[2] > row_material(0)->attenuation_color[0]);
    for (int i = 1; i < 6; i++) {
        assert_memory_equal(row_material(i), row_material(0), offsetof(firn_voxel_material, invisible));
        assert_false(row_material(i)->invisible);
    }
}

TEST(plain_cubes_have_their_evident_look) {
    LOAD_CUBES("grass_block", "oak_leaves", "red_stained_glass", "gold_block", "glowstone", "torch", "poppy");
    assert_true(row_material(6)->invisible);
    for (int i = 0; i < 2; i++) assert_true(row_material(i)->color[1] > 1.5f * row_material(i)->color[0]);
    assert_true(row_material(2)->attenuation_color[0] > 4 * row_material(2)->attenuation_color[1]);
    assert_true(row_material(3)->metallic > 0.5f);
    assert_near(row_material(4)->emission[0], 4, 1);
    assert_true(row_material(5)->emission[0] < row_material(4)->emission[0] / 2);
}

TEST(unknown_blocks_are_neutral_and_listed_once) {
    assert_int_equal(LOAD_ROW("mod:pipe open true", "future_block", "mod:pipe open false", "stone"), 4);
    const float *color = row_material(0)->color;
    assert_true(color[0] > 0 && color[0] == color[1] && color[1] == color[2]);
    assert_string_equal(strstr(loaded_warnings(), "cubes: "), "cubes: minecraft:future_block, mod:pipe\n");
}

TEST(every_numeric_block_has_a_look) {
    for (unsigned id = 1; id < 256; id++)
        for (unsigned data = 0; data < 16; data++) {
            BlockState modern;
            bool used = id != 253 && id != 254;
            assert_int_equal(legacy_state(id, data, &modern), used);
            if (used && !block_facts(&modern).name) fail_msg("%u:%u is unknown", id, data);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_block_but_the_three_airs_counts),
        cmocka_unit_test(a_property_stays_only_where_it_changes_the_look),
        cmocka_unit_test(renamed_blocks_are_one_material),
        cmocka_unit_test(what_grows_or_hides_in_water_is_the_same_medium),
        cmocka_unit_test(plain_cubes_have_their_evident_look),
        cmocka_unit_test(unknown_blocks_are_neutral_and_listed_once),
        cmocka_unit_test(every_numeric_block_has_a_look),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
