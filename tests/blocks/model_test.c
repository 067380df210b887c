// Each rule of a pack's models, against hits and texture coordinates worked out from the format's description.
#include "base/srgb.h"
#include "blocks/diorama.h"

#define ALL_FACES(members)                                                                                             \
    "'faces': {'down': {'texture': '#t'" members "}, 'up': {'texture': '#t'" members "}, "                             \
    "'north': {'texture': '#t'" members "}, 'south': {'texture': '#t'" members "}, "                                   \
    "'west': {'texture': '#t'" members "}, 'east': {'texture': '#t'" members "}}"
#define BOX "{'from': [2, 4, 6], 'to': [10, 14, 12], "

static void load_block(const char *choice_members, const char *elements) {
    pack_one_block(choice_members, elements);
    diorama_load(DIORAMA({"test:it"}));
    assert_string_equal(loaded_warnings(), "");
}

// Rays from one block away from the cell, through a point given in sixteenths.
static Sighting from_above(double x, double z) { return SIGHT(x / 16, 2, z / 16, 0, -1, 0); }
static Sighting from_below(double x, double z) { return SIGHT(x / 16, -1, z / 16, 0, 1, 0); }
static Sighting from_north(double x, double y) { return SIGHT(x / 16, y / 16, -1, 0, 0, 1); }
static Sighting from_south(double x, double y) { return SIGHT(x / 16, y / 16, 2, 0, 0, -1); }
static Sighting from_west(double y, double z) { return SIGHT(-1, y / 16, z / 16, 1, 0, 0); }
static Sighting from_east(double y, double z) { return SIGHT(2, y / 16, z / 16, -1, 0, 0); }
static double after(double sixteenths) { return 1 + sixteenths / 16; }

TEST(faces_without_uv_show_the_part_of_the_texture_where_they_lie) {
    load_block("", BOX ALL_FACES("") "}");
    assert_sighted(from_above(3.5, 7.5), after(2), 3.5, 7.5);
    assert_sighted(from_below(3.5, 7.5), after(4), 3.5, 8.5);
    assert_sighted(from_north(3.5, 5.5), after(6), 12.5, 10.5);
    assert_sighted(from_south(3.5, 5.5), after(4), 3.5, 10.5);
    assert_sighted(from_west(5.5, 7.5), after(2), 7.5, 10.5);
    assert_sighted(from_east(5.5, 7.5), after(6), 8.5, 10.5);
    assert_false(from_above(1.9, 7).hit || from_above(3, 12.1).hit || from_north(3, 14.1).hit);
    assert_true(from_west(5, 7).normal.x == -1);
}

TEST(texels_are_crisp) {
    load_block("", BOX ALL_FACES("") "}");
    for (int i = 0; i < 2; i++) {
        vec3 color = from_above(i ? 3.99 : 3.01, i ? 7.99 : 7.01).color;
        assert_near(color.r, srgb_to_linear(3 * 16 / 255.0f), 1e-6);
        assert_near(color.g, srgb_to_linear(7 * 16 / 255.0f), 1e-6);
    }
}

// The point (4, 12) is a quarter of the way across the south face and a fifth of the way down.
TEST(uv_stretches_mirrors_and_turns_clockwise) {
    load_block("", BOX ALL_FACES(", 'uv': [4, 0, 12, 10]") "}");
    assert_sighted(from_south(4, 12), after(4), 6, 2);
    load_block("", BOX ALL_FACES(", 'uv': [12, 0, 4, 10]") "}");
    assert_sighted(from_south(4, 12), after(4), 10, 2);
    load_block("", BOX ALL_FACES(", 'uv': [0, 0, 16, 16], 'rotation': 90") "}");
    assert_sighted(from_south(4, 12), after(4), 3.2, 12);
    load_block("", BOX ALL_FACES(", 'uv': [0, 0, 16, 16], 'rotation': 270") "}");
    assert_sighted(from_south(4, 12), after(4), 12.8, 4);
}

TEST(a_choice_turns_by_x_and_then_by_y) {
    load_block(", 'y': 90", BOX ALL_FACES("") "}"); // (x, z) goes to (16 - z, x), and north to east.
    assert_sighted(from_east(5.5, 3.5), after(6), 12.5, 10.5);
    assert_sighted(from_above(8.5, 3.5), after(2), 3.5, 7.5);
    load_block(", 'x': 90", BOX ALL_FACES("") "}"); // (y, z) goes to (z, 16 - y), and up to north.
    assert_sighted(from_north(3.5, 7.5), after(2), 3.5, 7.5);
    load_block(", 'x': 90, 'y': 90", BOX ALL_FACES("") "}");
    assert_sighted(from_east(7.5, 3.5), after(2), 3.5, 7.5);
    load_block(", 'z': 90", BOX ALL_FACES("") "}"); // (x, y) goes to (y, 16 - x), and up to east.
    assert_sighted(from_east(12.5, 7.5), after(2), 3.5, 7.5);
}

TEST(uvlock_keeps_the_texture_as_the_world_lies) {
    load_block(", 'y': 90, 'uvlock': true", BOX ALL_FACES("") "}");
    assert_sighted(from_above(8.5, 3.5), after(2), 8.5, 3.5);
    load_block(", 'x': 180, 'uvlock': true", BOX ALL_FACES("") "}");
    assert_sighted(from_south(3.5, 5.5), after(6), 3.5, 10.5);
}

#define SHEET(rotation)                                                                                                \
    "{'from': [0, 0, 8], 'to': [16, 16, 8], 'rotation': {'origin': [8, 8, 8], " rotation "}, " ALL_FACES("") "}"

// A right-handed turn about y takes +x toward -z.
TEST(an_element_turns_right_handedly_and_may_be_rescaled) {
    load_block("", SHEET("'axis': 'y', 'angle': 45"));
    assert_sighted(from_south(12, 5), after(12), 8 + 4 * M_SQRT2, 11);
    assert_near(from_south(12, 5).normal.x, M_SQRT1_2, 1e-6);
    assert_false(from_south(14, 5).hit);
    load_block("", SHEET("'axis': 'y', 'angle': 45, 'rescale': true"));
    assert_sighted(from_south(14, 5), after(14), 14, 11);
    assert_sighted(from_north(14, 5), after(2), 2, 11);
    load_block("", SHEET("'x': 30"));
    assert_sighted(from_south(3, 8 + 2 * sqrt(3.0)), after(6), 3, 4);
}

TEST(a_face_is_seen_from_outside_only_and_swapped_corners_turn_it_inward) {
    load_block("", BOX "'faces': {'north': {'texture': '#t'}}}");
    assert_true(from_north(4, 5).hit);
    assert_false(from_south(4, 5).hit || from_above(4, 7).hit);
    load_block("", "{'from': [10, 14, 12], 'to': [2, 4, 6], " ALL_FACES("") "}");
    assert_near(from_north(4, 5).t, after(12), 1e-6);
    assert_true(from_north(4, 5).normal.z == -1);
}

TEST(an_element_is_cut_to_its_cell) {
    load_block("", "{'from': [-8, 0, 0], 'to': [8, 8, 16], " ALL_FACES(", 'uv': [0, 0, 16, 16]") "}");
    assert_sighted(from_above(4, 3), after(8), 12, 3);
    assert_false(from_above(-4, 3).hit);
}

static const uint32_t RED = 0xff0000ff, GREEN = 0xff00ff00, BLUE = 0xffff0000, WHITE = 0xffffffff;
#define FULL(texture) "{'from': [0, 0, 0], 'to': [16, 16, 16], 'faces': {'up': {'texture': '" texture "'}}}"
#define CUBE "{'from': [0, 0, 0], 'to': [16, 16, 16], " ALL_FACES("") "}"

TEST(rays_pass_holes_and_a_later_layer_lies_on_top_of_a_cube) {
    pack_one_block("", CUBE ", " FULL("test:block/holed"));
    pack_png("test/textures/block/holed.png", 2, 2, (uint32_t[]){BLUE, 0, 0, 0});
    diorama_load(DIORAMA({"test:it"}));
    assert_true(is_plain_cube(0, 0, 0));
    assert_true(from_above(3, 3).color.b == 1 && from_above(11, 3).color.b == 0);

    pack_one_block("", FULL("test:block/holed"));
    pack_png("test/textures/block/holed.png", 2, 2, (uint32_t[]){BLUE, 0, 0, 0});
    diorama_load(DIORAMA({"test:it"}));
    assert_true(from_above(7.9, 7.9).hit);
    assert_false(from_above(8.1, 3).hit || from_above(3, 8.1).hit);
}

TEST(a_translucent_texel_filters_light_and_an_opaque_one_beside_it_does_not) {
    pack_one_block("", FULL("test:block/glass"));
    pack_png("test/textures/block/glass.png", 2, 2, (uint32_t[]){0x600000ff, GREEN, 0x600000ff, 0});
    diorama_load(DIORAMA({"test:it"}));
    Sighting pane = from_above(3, 3);
    assert_true(pane.transmission > 0.9f && pane.color.r == 1 && pane.color.g < 0.3f && !pane.solid);
    assert_true(from_above(11, 3).transmission == 0 && from_above(11, 3).color.g == 1);
    assert_false(from_above(11, 11).hit);
}

TEST(a_child_overrules_its_parents_textures_and_takes_the_nearest_elements) {
    pack_one_block("", "");
    pack_png("other/textures/deep/red.png", 1, 1, &RED);
    pack_json("test/models/block/it.json",
              "{'parent': 'other:middle', 'textures': {'b': {'sprite': 'other:deep/red'}}}");
    pack_json(
        "other/models/middle.json",
        "{'parent': 'other:top', 'textures': {'t': '#b', 'b': 'test:block/uv'}, 'elements': [" BOX ALL_FACES("") "}]}");
    pack_json("other/models/top.json", "{'textures': {'t': 'test:block/uv'}, 'elements': [" CUBE "]}");
    diorama_load(DIORAMA({"test:it"}));
    assert_sighted(from_above(3, 7), after(2), 3, 7);
    assert_true(from_above(3, 7).color.r == 1);
}

// Models "test:hN", N sixteenths high, each in a column of its own at x = N.
static void add_pegs(void) {
    pack_one_block("", "");
    for (int i = 1; i <= 4; i++) {
        char name[32];
        snprintf(name, sizeof name, "test/models/h%d.json", i);
        pack_json(
            name,
            "{'elements': [{'from': [%d, 0, 0], 'to': [%d, %d, 16], 'faces': {'up': {'texture': 'test:block/uv'}}}]}",
            i, i + 1, i);
    }
}

// A bit for each peg.
static int pegs_at(int x, int z) {
    int pegs = 0;
    for (int i = 1; i <= 4; i++) pegs |= from_above(16 * x + i + 0.5, 16 * z + 8).hit << (i - 1);
    return pegs;
}

TEST(a_variant_matches_by_some_properties_and_every_matching_part_is_drawn) {
    add_pegs();
    pack_json("test/blockstates/one.json",
              "{'variants': {'a=1,b=x': {'model': 'test:h1'}, 'b=y': {'model': 'test:h2'}}}");
    pack_json("test/blockstates/many.json",
              "{'multipart': [{'apply': {'model': 'test:h1'}}, {'when': {'a': '1|2', 'on': true}, 'apply': {'model': "
              "'test:h2'}},"
              "{'when': {'OR': [{'a': 3}, {'on': 'false'}]}, 'apply': {'model': 'test:h3'}},"
              "{'when': {'AND': [{'a': '!1'}, {'on': 'true'}]}, 'apply': {'model': 'test:h4'}}]}");
    diorama_load(DIORAMA({"test:one[b=x,c=0,a=1]"}, {"test:one[a=1,b=y]", {1}}, {"test:many[a=1,on=true]", {2}},
                         {"test:many[a=2,on=false]", {3}}, {"test:many[a=3,on=true]", {4}}));
    const int expected[] = {0b0001, 0b0010, 0b0011, 0b0101, 0b1101};
    for (int x = 0; x < 5; x++) assert_int_equal(pegs_at(x, 0), expected[x]);
    assert_string_equal(name_at(0, 0, 0), "test:one[a=1,b=x]");
}

TEST(weights_share_out_the_cells_of_one_material) {
    add_pegs();
    pack_json("test/blockstates/it.json",
              "{'variants': {'normal': [{'model': 'test:h1', 'weight': 3}, {'model': 'test:h2'}]}}");
    diorama_load(DIORAMA({"test:it", {}, {63, 0, 63}}));
    int counts[16] = {};
    for (int i = 0; i < 64 * 64; i++) counts[pegs_at(i % 64, i / 64)]++;
    assert_int_equal(counts[1] + counts[2], 64 * 64);
    assert_near(counts[2], 1024, 4 * sqrt(4096 * 0.25 * 0.75));
}

TEST(an_animated_texture_shows_the_frame_of_the_tick) {
    pack_one_block("", "");
    const char *pack = pack_begin();
    pack_png("minecraft/textures/block/stone.png", 1, 3, (uint32_t[]){RED, GREEN, BLUE});
    pack_json("minecraft/textures/block/stone.png.mcmeta",
              "{'animation': {'frametime': 2, 'frames': [2, {'index': 0, 'time': 3}, 1]}}");
    pack_png("minecraft/textures/block/dirt.png", 1, 2, (uint32_t[]){RED, GREEN});
    pack_json("minecraft/textures/block/dirt.png.mcmeta", "{'animation': {'frametime': 5, 'interpolate': true}}");
    const char *path = DIORAMA({"stone"}, {"dirt", {1}});
    const int channels[] = {2, 2, 0, 0, 0, 1, 1, 2};
    for (uint32_t tick = 0; tick < COUNT_OF(channels); tick++) {
        LOAD(path, .packs = {pack}, .pack_count = 1, .frame = tick);
        assert_true(from_above(8, 8).color[channels[tick]] == 1);
    }
    assert_near(from_above(24, 8).color.r, srgb_to_linear(0.4f), 1e-3); // Two fifths of the way back from green.
}

TEST(labpbr_maps_give_normals_roughness_metal_and_emission) {
    pack_begin();
    pack_png("minecraft/textures/block/stone.png", 1, 1, &WHITE);
    pack_png("minecraft/textures/block/stone_n.png", 2, 2,
             (uint32_t[]){0xffff80cc, 0xffffcc80, 0xffff8080, 0xffff8080});
    pack_png("minecraft/textures/block/stone_s.png", 2, 2,
             (uint32_t[]){0xff000033, 0xff00e6cc, 0xfe000000, 0x7f000000});
    diorama_load(DIORAMA({"stone"}));
    Sighting left = from_south(4, 12), right = from_south(12, 12);
    assert_near(left.shading_normal.x, 0.6, 0.01);
    assert_near(right.shading_normal.y, -0.6, 0.01);
    assert_near(left.roughness, 0.8, 1e-3);
    assert_true(left.metallic == 0 && right.metallic == 1 && left.emission.r == 0);
    assert_true(from_south(4, 4).emission.r > 1);
    assert_near(from_south(12, 4).emission.r / from_south(4, 4).emission.r, 0.5, 0.01);
}

TEST(an_element_may_give_light_of_its_own) {
    load_block("", BOX "'light_emission': 15, " ALL_FACES("") "}");
    Sighting seen = from_above(9.5, 7.5);
    assert_near(seen.emission.r, 4 * srgb_to_linear(9 * 16 / 255.0f), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_without_uv_show_the_part_of_the_texture_where_they_lie),
        cmocka_unit_test(texels_are_crisp),
        cmocka_unit_test(uv_stretches_mirrors_and_turns_clockwise),
        cmocka_unit_test(a_choice_turns_by_x_and_then_by_y),
        cmocka_unit_test(uvlock_keeps_the_texture_as_the_world_lies),
        cmocka_unit_test(an_element_turns_right_handedly_and_may_be_rescaled),
        cmocka_unit_test(a_face_is_seen_from_outside_only_and_swapped_corners_turn_it_inward),
        cmocka_unit_test(an_element_is_cut_to_its_cell),
        cmocka_unit_test(rays_pass_holes_and_a_later_layer_lies_on_top_of_a_cube),
        cmocka_unit_test(a_translucent_texel_filters_light_and_an_opaque_one_beside_it_does_not),
        cmocka_unit_test(a_child_overrules_its_parents_textures_and_takes_the_nearest_elements),
        cmocka_unit_test(a_variant_matches_by_some_properties_and_every_matching_part_is_drawn),
        cmocka_unit_test(weights_share_out_the_cells_of_one_material),
        cmocka_unit_test(an_animated_texture_shows_the_frame_of_the_tick),
        cmocka_unit_test(labpbr_maps_give_normals_roughness_metal_and_emission),
        cmocka_unit_test(an_element_may_give_light_of_its_own),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
