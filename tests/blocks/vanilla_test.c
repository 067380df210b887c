// The built-in shapes, fluids, biomes, and what follows from neighbours.
#include <jansson.h>
#include <string.h>

#include "base/srgb.h"
#include "blocks/diorama.h"

// The height of what is in the column, in blocks.
static double height_at(double x, double z) {
    Sighting seen = SIGHT(x, 8, z, 0, -1, 0);
    return seen.hit ? 8 - seen.t : -1;
}

static void load_one(const char *state) { LOAD(DIORAMA({state})); }

// The quarters of the cell that are as high as it: north-west, north-east, south-west and south-east, from bit 0.
static int tall_quarters(int x) {
    int quarters = 0;
    for (int i = 0; i < 4; i++) quarters |= (height_at(x + 0.25 + 0.5 * (i & 1), 0.25 + 0.5 * (i >> 1)) == 1) << i;
    return quarters;
}

TEST(stairs_rise_toward_their_facing_and_turn_as_named) {
    LOAD(DIORAMA({"oak_stairs[facing=north]"}, {"oak_stairs[facing=east]", {1}},
                 {"oak_stairs[facing=north,shape=outer_left]", {2}},
                 {"oak_stairs[facing=north,shape=inner_right]", {3}},
                 {"oak_stairs[facing=north,half=top,shape=outer_left]", {4}}));
    const int expected[] = {0b0011, 0b1010, 0b0001, 0b1011, 0b1111};
    for (int x = 0; x < 5; x++) assert_int_equal(tall_quarters(x), expected[x]);
    assert_true(SIGHT(4.25, -1, 0.25, 0, 1, 0).t == 1 && SIGHT(4.75, -1, 0.25, 0, 1, 0).t == 1.5);
}

TEST(families_have_their_heights_and_places) {
    const struct {
        const char *state;
        double x, z, sixteenths;
    } CASES[] = {
        {"stone_slab", 8, 8, 8},
        {"snow[layers=3]", 8, 8, 6},
        {"red_carpet", 8, 8, 1},
        {"torch", 8, 8, 10},
        {"torch", 3, 8, -16},
        {"oak_fence[east=true]", 13, 8, 15},
        {"oak_fence[east=true]", 3, 8, -16},
        {"brick_wall[north=true,up=false]", 8, 2, 14},
        {"oak_door[facing=east]", 1, 8, 16},
        {"oak_door[facing=east,open=true]", 8, 1, 16},
        {"oak_door[facing=east,open=true,hinge=right]", 8, 15, 16},
        {"oak_trapdoor[half=top]", 0.5, 0.5, 16},
        {"oak_trapdoor", 0.5, 0.5, 3},
        {"glass_pane[west=true]", 3, 8, 16},
        {"glass_pane[west=true]", 13, 8, -16},
        {"chest", 8, 8, 14},
        {"red_bed", 8, 8, 9},
        {"lantern", 5.5, 5.5, 7},
        {"oak_wall_sign[facing=west]", 15, 8, 12.5},
        {"barrier", 8, 8, -16},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        load_one(CASES[i].state);
        double height = 16 * height_at(CASES[i].x / 16, CASES[i].z / 16);
        if (fabs(height - CASES[i].sixteenths) > 1e-4) fail_msg("%s is %g high", CASES[i].state, height);
    }
}

TEST(full_blocks_stay_plain_cubes_for_rays_and_leaves_have_gaps) {
    LOAD(DIORAMA({"grass_block"}, {"furnace[facing=east,lit=true]", {1}}, {"oak_slab[type=double]", {2}},
                 {"oak_leaves", {3}}));
    assert_true(is_plain_cube(0, 0, 0) && is_plain_cube(1, 0, 0) && is_plain_cube(2, 0, 0));
    int open = 0;
    for (int i = 0; i < 256; i++) open += height_at(3 + (i % 16 + 0.5) / 16, ((i >> 4) + 0.5) / 16) < 0;
    assert_int_in_range(open, 256 / 5, 256 / 2);
}

// The share of a side's texels that glow.
static double glowing_share(double x, double toward_z) {
    int glowing = 0;
    for (int i = 0; i < 256; i++)
        glowing +=
            SIGHT(x + (i % 16 + 0.5) / 16, ((i >> 4) + 0.5) / 16, 0.5 - 2 * toward_z, 0, 0, toward_z).emission.r > 0;
    return glowing / 256.0;
}

TEST(light_follows_the_state_and_comes_from_the_flame) {
    LOAD(DIORAMA({"redstone_lamp[lit=true]", {1}}, {"furnace"}, {"furnace[lit=true]", {2}}, {"torch", {3}},
                 {"redstone_lamp[lit=false]", {4}}));
    assert_true(glowing_share(0, 1) == 0 && glowing_share(4, 1) == 0 && glowing_share(1, 1) > 0.9);
    assert_true(glowing_share(2, 1) > 0 && glowing_share(2, 1) < 0.25 && glowing_share(2, -1) == 0);
    assert_true(glowing_share(3, 1) == 4 / 256.0);
}

TEST(a_fluid_stands_at_its_level_unless_more_lies_on_it) {
    LOAD(DIORAMA({"water", {}, {0, 1, 0}}, {"water[level=4]", {1}}, {"lava", {2}}, {"lava[level=6]", {3}},
                 {"water[level=9]", {4}}));
    const double heights[] = {1 + 8.0 / 9, 4.0 / 9, 8.0 / 9, 2.0 / 9, 8.0 / 9};
    for (int x = 0; x < 5; x++) assert_near(height_at(x + 0.5, 0.5), heights[x], 0.01);
    assert_near(SIGHT(0.5, 0.2, 0.5, 0, 1, 0).t, heights[0] - 0.2, 0.01);
    assert_near(SIGHT(1.5, 0.7, 0.5, -1, 0, 0).t, 0.5, 1e-6); // The side of the deeper water.
}

TEST(a_still_fluid_reaches_a_solid_roof_and_a_flowing_one_does_not) {
    LOAD(DIORAMA({"water"}, {"water[level=1]", {2}}, {"stone", {0, 1, 0}, {2, 1, 0}}));
    Sighting roof = SIGHT(0.5, 0.5, 0.5, 0, 1, 0);
    assert_true(roof.t == 0.5 && !roof.solid);
    assert_near(SIGHT(2.5, 0.5, 0.5, 0, 1, 0).t, 7.0 / 9 - 0.5, 0.01);
}

TEST(water_beside_stone_and_waterlogged_blocks_is_one_body) {
    LOAD(DIORAMA({"water", {}, {5, 1, 0}}, {"oak_stairs[facing=north,waterlogged=true]", {1}}, {"kelp", {2}},
                 {"oak_slab[waterlogged=true]", {3}}, {"stone", {5}},
                 {"oak_slab[waterlogged=true,type=bottom]", {3, 1}}));
    Sighting wall = SIGHT(0.5, 0.75, 0.999, 1, 0, 0), step = SIGHT(0.5, 0.25, 0.75, 1, 0, 0);
    assert_true(wall.t == 4.5 && !wall.solid && step.t == 0.5 && !step.solid);
    Sighting surface = SIGHT(3.5, 1.6, 0.5, 0, 1, 0);
    assert_true(surface.solid);
    assert_near(surface.t, 8.0 / 9 - 0.6, 0.01);
}

TEST(waves_tilt_the_surface_a_little_and_not_on_average) {
    LOAD(DIORAMA({"water", {}, {63, 0, 63}}));
    vec3 mean = 0;
    float steepest = 0;
    for (int i = 0; i < 4096; i++) {
        vec3 normal = SIGHT(i % 64 + 0.3, 2, (i >> 6) + 0.7, 0, -1, 0).shading_normal;
        mean += normal / 4096;
        steepest = max(steepest, length(normal.xz));
    }
    assert_true(steepest > 0.03f && steepest < 0.2f && length(mean.xz) < 0.005f);
}

typedef struct {
    int x, y, z;
    uint8_t id, data;
} Numeric;

// A chunk of 1.12 with one biome.
static Blob *old_chunk(const Numeric *blocks, uint8_t biome) {
    uint8_t ids[4096] = {}, data[2048] = {}, biomes[256];
    memset(biomes, biome, sizeof biomes);
    for (const Numeric *block = blocks; block->id; block++) {
        int index = block->y * 256 + block->z * 16 + block->x;
        ids[index] = block->id;
        data[index / 2] |= block->data << index % 2 * 4;
    }
    Blob *chunk = tree_new();
    tag_compound(chunk, "Level");
    tag_bytes(chunk, "Biomes", biomes, sizeof biomes);
    tag_list(chunk, "Sections", TAG_COMPOUND, 1);
    tag_bytes(chunk, "Blocks", ids, sizeof ids);
    tag_bytes(chunk, "Data", data, sizeof data);
    for (int i = 0; i < 3; i++) tag_end(chunk);
    return chunk;
}

TEST(before_1_13_neighbours_give_connections_corners_and_halves) {
    enum {
        STONE = 1,
        GRASS = 2,
        STAIRS = 53,
        CHEST = 54,
        DOOR = 64,
        SNOW = 78,
        FENCE = 85,
        PANE = 102,
        WALL = 139,
        PLANT = 175
    };
    const Numeric blocks[] = {{15, 0, 0, FENCE, 0},    {14, 0, 0, STONE, 0}, {15, 0, 1, PANE, 0},
                              {1, 0, 3, STAIRS, 0},    {2, 0, 3, STAIRS, 3}, // East, and north before it.
                              {4, 0, 3, STAIRS, 2},    {5, 0, 3, STAIRS, 0}, // East, and south behind it.
                              {0, 0, 6, DOOR, 1 | 4},  {0, 1, 6, DOOR, 8},   {2, 0, 6, PLANT, 4},
                              {2, 1, 6, PLANT, 8 | 2}, {4, 0, 6, GRASS, 0},  {4, 1, 6, SNOW, 0},
                              {0, 0, 9, WALL, 0},      {1, 0, 9, WALL, 0},   {2, 0, 9, WALL, 0},
                              {5, 0, 9, CHEST, 2},     {6, 0, 9, CHEST, 2},  {}};
    Blob *region = region_new();
    region_add(region, 0, 0, old_chunk(blocks, 1), AS_ZLIB);
    region_add(region, 1, 0, old_chunk((Numeric[]){{0, 0, 0, FENCE, 0}, {}}, 1), AS_ZLIB);
    LOAD(blob_save(region, "r.0.0.mca"));
    assert_string_equal(name_at(15, 0, 0), "oak_fence[east=true,west=true]");
    assert_string_equal(name_at(16, 0, 0), "oak_fence[west=true]");
    assert_string_equal(name_at(15, 0, 1), "glass_pane");
    assert_string_equal(name_at(1, 0, 3), "oak_stairs[facing=east,shape=outer_left]");
    assert_string_equal(name_at(2, 0, 3), "oak_stairs");
    assert_string_equal(name_at(5, 0, 3), "oak_stairs[facing=east,shape=inner_right]");
    assert_string_equal(name_at(0, 0, 6), "oak_door[facing=south,open=true]");
    assert_string_equal(name_at(0, 1, 6), "oak_door[facing=south,half=upper,open=true]");
    assert_string_equal(name_at(2, 1, 6), "rose_bush[half=upper]");
    assert_string_equal(name_at(4, 0, 6), "grass_block[snowy=true]");
    assert_string_equal(name_at(0, 0, 9), "cobblestone_wall[east=low]");
    assert_string_equal(name_at(1, 0, 9), "cobblestone_wall[east=low,up=false,west=low]");
    assert_string_equal(name_at(5, 0, 9), "chest[type=left]");
}

static Blob *lawn_chunk(const char *biome) {
    Blob *chunk = tree_new();
    tag_list(chunk, "sections", TAG_COMPOUND, 1);
    tag_compound(chunk, "block_states");
    tag_palette(chunk, "palette", (const char *[]){"grass_block"}, 1);
    tag_end(chunk);
    tag_compound(chunk, "biomes");
    tag_list(chunk, "palette", TAG_STRING, 2);
    tag_string(chunk, nullptr, "minecraft:deep_dark");
    tag_string(chunk, nullptr, biome);
    uint16_t cells[64] = {};
    for (int i = 32; i < 64; i++) cells[i] = 1;
    tag_packed(chunk, "data", cells, 64, 1, false);
    for (int i = 0; i < 3; i++) tag_end(chunk);
    return chunk;
}

static float grass_red(double x) { return SIGHT(x + 0.5, 20, 8.5, 0, -1, 0).color.r; }

// Jungle grass is 59c93c and desert grass bfb755. The border at x = 64 is also one between tiles of biomes.
TEST(biomes_tint_and_blend_and_cost_the_dag_nothing) {
    pack_begin();
    pack_png("minecraft/textures/block/grass_block_top.png", 1, 1, &(uint32_t){0xffffffff});
    uint64_t bytes[2];
    for (int mixed = 0; mixed < 2; mixed++) {
        Blob *region = region_new();
        region_add(region, 3, 0, lawn_chunk("minecraft:jungle"), AS_ZLIB);
        region_add(region, 4, 0, lawn_chunk(mixed ? "minecraft:desert" : "minecraft:jungle"), AS_ZLIB);
        region_add(region, 6, 0, old_chunk((Numeric[]){{8, 0, 8, 2, 0}, {}}, 2), AS_ZLIB);
        diorama_load(blob_save(region, "r.0.0.mca"));
        bytes[mixed] = loaded_info().voxel_bytes;
    }
    assert_int_equal(bytes[0], bytes[1]);
    float jungle = srgb_to_linear(0x59 / 255.0f), desert = srgb_to_linear(0xbf / 255.0f);
    for (int x = 48; x < 80; x++)
        assert_near(grass_red(x), mix(jungle, desert, clamp(((float)x - 61.5f) / 4, 0.0f, 1.0f)), 1e-3);
    assert_near(grass_red(104), desert, 1e-3);

    // The desert is as hot and dry as can be, which is a colour map's lower left corner.
    pack_png("minecraft/textures/colormap/grass.png", 2, 2,
             (uint32_t[]){0xff000000, 0xff000000, 0xff0000ff, 0xff000000});
    diorama_load(scratch_path("r.0.0.mca"));
    assert_near(grass_red(70), 1, 1e-3);
}

// A block that the game does not collide with as with a cube is taken to be none, which is untrue of mud and a few
// more.
TEST(under_two_percent_of_vanilla_blocks_are_wrongly_cubes) {
    json_t *table = json_load_file(corpus_path("voxels/tables/mcdata_26.1_blockCollisionShapes.json"),
                                   JSON_DECODE_INT_AS_REAL, nullptr);
    json_t *cube = json_loads("[[0, 0, 0, 1, 1, 1]]", JSON_DECODE_INT_AS_REAL, nullptr),
           *blocks = json_object_get(table, "blocks"), *shapes;
    Placed placed[65] = {};
    const char *name;
    int count = 0, others = 0, wrong = 0, left = (int)json_object_size(blocks);
    json_object_foreach(blocks, name, shapes) {
        bool may_be_cube = false;
        for (size_t i = 0; i < (json_is_array(shapes) ? json_array_size(shapes) : 1); i++) {
            char key[16];
            snprintf(key, sizeof key, "%.0f",
                     json_number_value(json_is_array(shapes) ? json_array_get(shapes, i) : shapes));
            may_be_cube |=
                json_equal(json_object_get(json_object_get(table, "shapes"), key), cube) && !strstr(name, "_slab");
        }
        if (!may_be_cube) placed[count] = (Placed){name, {count}};
        count += !may_be_cube;
        if (--left > 0 && count < 64) continue;
        placed[count] = (Placed){};
        LOAD(diorama_save(placed));
        assert_string_equal(loaded_warnings(), "");
        for (; count > 0; others++)
            if (is_plain_cube(--count, 0, 0)) print_message("%d: %s is a cube\n", ++wrong, placed[count].state);
    }
    print_message("%d of the %d blocks that are no cubes are drawn as cubes\n", wrong, others);
    assert_true(others > 500 && wrong < 0.02 * others);
    json_decref(cube);
    json_decref(table);
}

TEST(shapes_twenty_million_blocks_out_are_as_sharp_as_at_the_origin) {
    const double far = 39063.0 * 512;
    LOAD(blob_save(region_with("oak_slab"), "r.39063.39063.mca"));
    assert_sighted(SIGHT(far + 0.201, 2, far + 0.703, 0, -1, 0), 1.5, 16 * 0.201, 16 * 0.703);
    assert_false(SIGHT(far - 1, 0.501, far + 0.5, 1, 0, 0).hit);
}

TEST(rays_along_a_shapes_own_planes_hit_the_same_with_either_zero) {
    LOAD(DIORAMA({"oak_stairs[facing=east]", {}, {3, 0, 3}}));
    for (int i = 1; i < 8; i++) {
        Sighting plus = SIGHT(0.5 * i, 2, 2, 0.0, -1, 0.0), minus = SIGHT(0.5 * i, 2, 2, -0.0, -1, -0.0);
        assert_true(plus.hit && minus.hit && plus.t == minus.t && plus.t <= 1.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stairs_rise_toward_their_facing_and_turn_as_named),
        cmocka_unit_test(families_have_their_heights_and_places),
        cmocka_unit_test(full_blocks_stay_plain_cubes_for_rays_and_leaves_have_gaps),
        cmocka_unit_test(light_follows_the_state_and_comes_from_the_flame),
        cmocka_unit_test(a_fluid_stands_at_its_level_unless_more_lies_on_it),
        cmocka_unit_test(water_beside_stone_and_waterlogged_blocks_is_one_body),
        cmocka_unit_test(a_still_fluid_reaches_a_solid_roof_and_a_flowing_one_does_not),
        cmocka_unit_test(waves_tilt_the_surface_a_little_and_not_on_average),
        cmocka_unit_test(before_1_13_neighbours_give_connections_corners_and_halves),
        cmocka_unit_test(biomes_tint_and_blend_and_cost_the_dag_nothing),
        cmocka_unit_test(under_two_percent_of_vanilla_blocks_are_wrongly_cubes),
        cmocka_unit_test(shapes_twenty_million_blocks_out_are_as_sharp_as_at_the_origin),
        cmocka_unit_test(rays_along_a_shapes_own_planes_hit_the_same_with_either_zero),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
