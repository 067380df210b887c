// Whole worlds: folders and archives, dimensions, crops and damage.
#include <string.h>
#include <unistd.h>

#include "worlds/loaded.h"

TEST(a_world_is_found_from_its_folder_its_level_dat_or_its_region_folder) {
    blob_save(region_with("stone"), "plain/world/region/r.0.0.mca");
    blob_save(region_with("dirt"), "plain/world/region/r.-1.-1.mca");
    blob_save(blob_new(), "plain/world/region/r.5.5.mca");
    blob_save(region_with("sand"), "plain/world/region/r.7.7.mcr"); // Left from before a conversion.
    blob_save(region_with("sand"), "plain/world/entities/r.2.0.mca");
    scratch_file("plain/world/level.dat", "unread", 6);
    const char *const paths[] = {"plain/world", "plain/world/", "plain/world/level.dat", "plain/world/region", "plain"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_int_equal(LOAD(scratch_path(paths[i])), 2);
        assert_string_equal(name_at(-512, 0, -512), "dirt");
        assert_string_equal(loaded_warnings(), "");
    }
}

TEST(an_archive_holds_its_world_at_any_depth) {
    Blob *region = region_with("stone"), *junk = chunk_with("sand", 0, "full");
    region_add(region, 1, 0, nullptr, AS_EXTERNAL | AS_GZIP);
    const Member members[] = {{"__MACOSX/region/r.0.0.mca", junk},
                              {"maps/My World/region/._r.0.0.mca", junk},
                              {"maps/My World/poi/r.0.0.mca", junk},
                              {"maps/My World/region/r.0.0.mca", region},
                              {"maps/My World/region/r.0.1.mca", blob_new()},
                              {"maps\\My World\\region\\r.1.0.mca", region_with("dirt")},
                              {"maps/My World/region/c.1.0.mcc", compressed(chunk_with("clay", 0, "full"), AS_GZIP)},
                              {}};
    for (int deflated = 0; deflated < 2; deflated++) {
        assert_int_equal(LOAD(zip_save("world.zip", members, deflated)), 3);
        assert_string_equal(name_at(16, 0, 0), "clay");
        assert_string_equal(loaded_warnings(), "");
    }
}

TEST(of_several_worlds_the_outermost_is_read_and_named) {
    const Member members[] = {
        {"a/backup/region/r.0.0.mca", region_with("dirt")}, {"a/region/r.0.0.mca", region_with("stone")}, {}};
    LOAD(zip_save("two.zip", members, true));
    assert_string_equal(name_at(0, 0, 0), "stone");
    assert_contains(loaded_warnings(), "./a/region/ is read");
}

TEST(an_external_chunk_lies_beside_its_region) {
    Blob *region = region_with("stone");
    region_add(region, 31, 1, nullptr, AS_EXTERNAL | AS_LZ4);
    const char *path = blob_save(region, "external/r.-1.0.mca");
    assert_int_equal(LOAD(path), 1);
    assert_contains(loaded_warnings(), "chunk -1, 1: c.-1.1.mcc: the file is missing");
    blob_save(compressed(chunk_with("clay", 0, "full"), AS_LZ4), "external/c.-1.1.mcc");
    assert_int_equal(LOAD(path), 2);
    assert_string_equal(name_at(-16, 0, 16), "clay");
}

TEST(dimensions_are_found_in_both_layouts) {
    static const struct {
        const char *file, *world, *dimension, *block;
    } CASES[] = {
        {"old/region/r.0.0.mca", "old", nullptr, "stone"},
        {"old/DIM-1/region/r.0.0.mca", "old", "nether", "netherrack"},
        {"old/DIM1/region/r.0.0.mca", "old", "minecraft:the_end", "end_stone"},
        {"old/dimensions/sky/isles/high/region/r.0.0.mca", "old", "sky:isles/high", "glass"},
        {"new/dimensions/minecraft/overworld/region/r.0.0.mca", "new", "overworld", "dirt"},
        {"new/dimensions/minecraft/the_nether/region/r.0.0.mca", "new", "nether", "basalt"},
        {"new/dimensions/minecraft/the_end/region/r.0.0.mca", "new", "end", "obsidian"},
        {"server/world/region/r.0.0.mca", "server", nullptr, "sand"},
        {"server/world_nether/DIM-1/region/r.0.0.mca", "server", "nether", "soul_sand"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) blob_save(region_with(CASES[i].block), CASES[i].file);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(LOAD(scratch_path(CASES[i].world), .dimension = CASES[i].dimension), 1);
        assert_string_equal(name_at(0, 0, 0), CASES[i].block);
    }
    assert_contains(REFUSAL(scratch_path("old"), .dimension = "moon"),
                    "no dimension \"moon\"; it has nether, end, sky:isles/high, overworld");
    assert_int_equal(LOAD(scratch_path("server/world_nether")), 1);
    assert_contains(loaded_warnings(), "the dimension nether is read");
}

// A section from y = -16 to -1, full of stone.
static Blob *solid_chunk(void) {
    Blob *chunk = tree_new();
    tag_list(chunk, "sections", TAG_COMPOUND, 1);
    tag_number(chunk, TAG_BYTE, "Y", -1);
    tag_compound(chunk, "block_states");
    tag_palette(chunk, "palette", (const char *[]){"stone"}, 1);
    for (int i = 0; i < 3; i++) tag_end(chunk);
    return chunk;
}

TEST(a_crop_is_exact_and_what_lies_outside_is_not_read) {
    Blob *region = region_new();
    region_add(region, 30, 0, solid_chunk(), AS_ZLIB);
    region_add(region, 31, 0, solid_chunk(), AS_ZLIB);
    region_add(region, 31, 1, tree_new(), AS_ZLIB);
    blob_save(region, "crop/region/r.-1.0.mca");
    scratch_file("crop/region/r.0.0.mca", "damaged", 7);
    const char *world = scratch_path("crop");
    assert_int_equal(LOAD(world, .cropped = true, .crop = {-20, -5, 3, -1, 100, 15}), 20 * 5 * 13);
    assert_string_equal(loaded_warnings(), "");
    assert_near(loaded_info().min[1], -5, 0);
    assert_int_equal(LOAD(world, .cropped = true, .crop = {-1, -1, 15, -16, -16, 0}), 4096);
    assert_int_equal(LOAD(world, .cropped = true, .crop = {9000, 0, 0, 9001, 1, 1}), 0);
    assert_contains(loaded_warnings(), "no voxels were found inside the crop");
}

TEST(builds_far_apart_cost_no_memory_for_the_span) {
    blob_save(region_with("stone"), "far/region/r.0.0.mca");
    blob_save(region_with("dirt"), "far/region/r.40000.-40000.mca");
    assert_int_equal(LOAD(scratch_path("far")), 2);
    assert_string_equal(name_at(20'480'000, 0, -20'480'000), "dirt");
    assert_true(loaded_info().voxel_bytes < 100'000);
}

TEST(damaged_chunks_are_named_in_order_and_the_rest_is_read) {
    Blob *region = region_with("stone");
    for (int z = 7; z >= 1; z--) region_add(region, 2, z, tree_new(), AS_ZLIB);
    blob_save(region, "hurt/region/r.1.0.mca");
    scratch_file("hurt/region/r.0.0.mca", "short", 5);
    assert_int_equal(LOAD(scratch_path("hurt")), 1);
    const char *const parts[] = {"region/r.0.0.mca: its table",
                                 "region/r.1.0.mca: chunk 34, 1: the NBT data is cut short",
                                 "chunk 34, 2",
                                 "chunk 34, 3",
                                 "chunk 34, 4",
                                 "3 more"};
    const char *rest = loaded_warnings();
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
}

TEST(nothing_readable_is_an_error) {
    scratch_file("ruin/region/r.0.0.mca", "short", 5);
    assert_contains(REFUSAL(scratch_path("ruin")), "no chunk can be read: region/r.0.0.mca");
    assert_contains(REFUSAL(blob_save(region_new(), "r.0.0.mca")), "holds no chunks");
    scratch_file("photos/cat.txt", "", 0);
    assert_contains(REFUSAL(scratch_path("photos")), "not a Minecraft world");
}

TEST(bedrock_worlds_are_named_as_such) {
    const char *level = scratch_file("bedrock/level.dat", "\x0a\0\0\0", 4);
    scratch_file("bedrock/db/CURRENT", "", 0);
    const Member members[] = {{"w/db/000005.ldb", tree_new()}, {"w/level.dat", tree_new()}, {}};
    assert_contains(REFUSAL(level), "Bedrock");
    assert_contains(REFUSAL(scratch_path("bedrock")), "Bedrock");
    assert_contains(REFUSAL(zip_save("bedrock.zip", members, true)), "Bedrock");
    assert_contains(REFUSAL(zip_save("bedrock.mcworld", members, true)), "Bedrock");
}

TEST(a_link_leaves_the_world_only_for_a_folder_that_the_user_named) {
    blob_save(region_with("stone"), "disk/r.0.0.mca");
    const char *disk = scratch_path("disk");
    assert_int_equal(symlink(disk, scratch_path("linked/region")), 0);
    assert_contains(REFUSAL(scratch_path("linked")), "--assets");
    assert_int_equal(LOAD(scratch_path("linked"), .assets = {disk}, .asset_count = 1), 1);
}

TEST(damaged_archives_never_crash) {
    for (int deflated = 0; deflated < 2; deflated++) {
        const Member members[] = {{"w/region/r.0.0.mca", region_with("stone")},
                                  {"w/dimensions/a/b/region/r.0.0.mca", region_with("dirt")},
                                  {}};
        firn_error error;
        Bytes bytes;
        assert_ok(file_read(zip_save("intact.zip", members, deflated), &bytes, &error), error);
        Blob *archive = blob_new();
        put_bytes(archive, bytes.data, bytes.size);
        bytes_free(&bytes);
        assert_survives_damage(archive, "damaged.zip");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_is_found_from_its_folder_its_level_dat_or_its_region_folder),
        cmocka_unit_test(an_archive_holds_its_world_at_any_depth),
        cmocka_unit_test(of_several_worlds_the_outermost_is_read_and_named),
        cmocka_unit_test(an_external_chunk_lies_beside_its_region),
        cmocka_unit_test(dimensions_are_found_in_both_layouts),
        cmocka_unit_test(a_crop_is_exact_and_what_lies_outside_is_not_read),
        cmocka_unit_test(builds_far_apart_cost_no_memory_for_the_span),
        cmocka_unit_test(damaged_chunks_are_named_in_order_and_the_rest_is_read),
        cmocka_unit_test(nothing_readable_is_an_error),
        cmocka_unit_test(bedrock_worlds_are_named_as_such),
        cmocka_unit_test(a_link_leaves_the_world_only_for_a_folder_that_the_user_named),
        cmocka_unit_test(damaged_archives_never_crash),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
