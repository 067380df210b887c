// Views of worlds, and the time of day.
#include "blocks/diorama.h"
#include "render/lighting.h"
#include "render/sky.h"
#include "scene/clock.h"

static View view_with(const char *name, const char *text, firn_error *error) {
    firn_settings settings = firn_settings_default();
    View view = {};
    if (name) assert_ok(firn_settings_set(&settings, name, text, error), *error);
    return view_choose(loaded_scene(), &settings, &view, error) ? view : (View){};
}

#define VIEW(name, text) view_with(name, text, &(firn_error){})
#define assert_column(view, column, ...)                                                                               \
    assert_color(transform_column(&(view).transform, column), ((dvec3){__VA_ARGS__}), 1e-6)

static void tag_reals(Blob *blob, const char *name, const double *values, size_t count, bool single) {
    enum { TAG_FLOAT = 5, TAG_DOUBLE };
    tag_list(blob, name, single ? TAG_FLOAT : TAG_DOUBLE, count);
    for (size_t i = 0; i < count; i++)
        put_big(blob, single ? __builtin_bit_cast(uint32_t, (float)values[i]) : __builtin_bit_cast(uint64_t, values[i]),
                single ? 4 : 8);
}

TEST(the_camera_can_stand_at_the_player_or_the_spawn_also_from_a_firn_file) {
    Blob *level = tree_new();
    tag_compound(level, "Data");
    tag_number(level, TAG_INT, "SpawnX", 3);
    tag_number(level, TAG_INT, "SpawnY", 70);
    tag_number(level, TAG_INT, "SpawnZ", -9);
    tag_compound(level, "Player");
    tag_reals(level, "Pos", (double[]){10.5, 64, -2.25}, 3, false);
    tag_reals(level, "Rotation", (double[]){90, 30}, 2, true); // West, and downward.
    tag_string(level, "Dimension", "minecraft:overworld");
    for (int i = 0; i < 3; i++) tag_end(level);
    blob_save(region_with("stone"), "site/region/r.0.0.mca");
    blob_save(region_with("stone"), "site/DIM1/region/r.0.0.mca");
    const char *path = blob_save(compressed(level, AS_GZIP), "site/level.dat");
    firn_error error;
    LOAD(path);
    assert_ok(firn_volume_save(firn_scene_volume(loaded_scene(), 0), scratch_path("site.firn"), &error), error);
    LOAD(scratch_path("site.firn"));
    View player = VIEW("camera", "player"), spawn = VIEW("camera", "spawn");
    assert_column(player, 3, 10.5, 65.62, -2.25);
    assert_column(player, 2, sqrt(0.75), 0.5, 0);
    assert_column(spawn, 3, 3.5, 71.62, -8.5);
    LOAD(path, .dimension = "end");
    assert_int_equal(view_with("camera", "player", &error).width, 0);
    assert_contains(error.message, "puts the player in this scene");
}

TEST(the_fitted_view_leaves_out_stray_chunks) {
    Blob *region = region_new();
    const Blob *chunk = chunk_with("stone", 0, "full");
    for (int i = 0; i < 9; i++) region_add(region, i % 3, i / 3, chunk, AS_PLAIN);
    blob_save(region, "strays/region/r.0.0.mca");
    blob_save(region_with("stone"), "strays/region/r.20.-30.mca");
    assert_int_equal(LOAD(scratch_path("strays")), 10);
    View view = VIEW(nullptr, nullptr);
    assert_true(dvec3_length(transform_column(&view.transform, 3)) < 250);
}

// A cube's outline along its diagonal is a hexagon, 2 sqrt(2/3) of its side high.
TEST(the_isometric_view_looks_along_a_diagonal_and_fills_the_picture) {
    LOAD(DIORAMA({"stone", {}, {15, 15, 15}}));
    View view = VIEW("isometric", "on");
    assert_int_equal(view.projection, FIRN_ORTHOGRAPHIC);
    assert_column(view, 2, sqrt(1.0 / 3), sqrt(1.0 / 3), sqrt(1.0 / 3));
    assert_near(16 * sqrt(2.0 / 3) / view.half_extent[1], 0.9, 0.05);
}

TEST(the_nether_loses_its_roof_only_to_a_view_from_outside) {
    Blob *region = region_new();
    region_add(region, 0, 0, chunk_with("lava", 2, "full"), AS_ZLIB);
    region_add(region, 1, 0, chunk_with("bedrock", 7, "full"), AS_ZLIB);
    blob_save(region, "hell/DIM-1/region/r.0.0.mca");
    assert_int_equal(LOAD(scratch_path("hell"), .dimension = "nether"), 2);
    assert_true(VIEW(nullptr, nullptr).roofless && VIEW("eye", "0,200,0").roofless);
    View inside = VIEW("eye", "0,100,0");
    assert_false(inside.roofless);
    firn_settings settings = firn_settings_default();
    Lighting lighting = {};
    Environment air;
    firn_error error;
    assert_ok(lighting_choose(&lighting, loaded_scene(), &settings, &inside, &air, &error), error);
    assert_true(air.sun_irradiance[1] == 0 && air.map.rgb[0] > 5 * air.map.rgb[2]); // Red, with no day outside.
    lighting_free(&lighting);
    LOAD(scratch_path("hell"), .dimension = "nether", .cropped = true, .crop = {0, 0, 0, 99, 255, 99});
    assert_false(VIEW(nullptr, nullptr).roofless);
}

static Environment light_at(double hour) {
    firn_settings settings = firn_settings_default();
    settings.time_of_day = hour;
    View view = VIEW(nullptr, nullptr);
    Lighting lighting = {};
    Environment environment;
    firn_error error;
    assert_ok(lighting_choose(&lighting, loaded_scene(), &settings, &view, &environment, &error), error);
    lighting_free(&lighting);
    return environment;
}

TEST(the_sun_rises_in_the_east_and_a_dim_blue_moon_follows_it) {
    LOAD(DIORAMA({"stone"}));
    assert_near(light_at(6.001).sun_direction[0], 1, 1e-3);
    Environment noon = light_at(12);
    Environment midnight = light_at(0);
    assert_color(dvec3_load(noon.sun_direction), ((dvec3){0, sqrt(0.75), 0.5}), 1e-6);
    assert_near(midnight.sun_direction[1], sqrt(0.75), 1e-6);
    assert_true(midnight.sun_irradiance[2] > 1.5f * midnight.sun_irradiance[0]);
    assert_true(gain_at_hour(1000, 12) == 1000);
    assert_true((double)gain_at_hour(1000, 0) * (double)midnight.sun_irradiance[1] <
                0.25 * (double)noon.sun_irradiance[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_can_stand_at_the_player_or_the_spawn_also_from_a_firn_file),
        cmocka_unit_test(the_fitted_view_leaves_out_stray_chunks),
        cmocka_unit_test(the_isometric_view_looks_along_a_diagonal_and_fills_the_picture),
        cmocka_unit_test(the_nether_loses_its_roof_only_to_a_view_from_outside),
        cmocka_unit_test(the_sun_rises_in_the_east_and_a_dim_blue_moon_follows_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
