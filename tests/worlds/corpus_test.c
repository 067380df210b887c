// Real files against the counts and boxes that other programs found in them.
#include <jansson.h>
#include <string.h>

#include "worlds/loaded.h"

static double corner(const json_t *box, size_t which, size_t axis) {
    return json_number_value(json_array_get(json_array_get(box, which), axis));
}

static void check_file(const char *name, const json_t *facts, const char *count_key, const char *box_key,
                       firn_chunks chunks) {
    char relative[PATH_SIZE];
    assert_true(path_join("voxels", name, relative));
    uint64_t voxels = LOAD(corpus_path(relative), .chunks = chunks);
    json_int_t expected = json_integer_value(json_object_get(facts, count_key));
    if (voxels != (uint64_t)expected) fail_msg("%s: %s is %lld, not %lu", name, count_key, expected, voxels);
    if (strstr(loaded_warnings(), "left out")) fail_msg("%s", loaded_warnings());

    const json_t *box = json_object_get(facts, box_key);
    firn_scene_info info = loaded_info();
    assert_int_equal(info.empty, json_is_null(box));
    bool z_up = path_has_extension(name, ".vox");
    for (size_t axis = 0; axis < 3 && !info.empty; axis++) {
        size_t theirs = z_up && axis > 0 ? 3 - axis : axis;
        double low = corner(box, 0, theirs), high = corner(box, 1, theirs) + 1;
        bool flipped = z_up && axis == 2;
        if (info.min[axis] != (flipped ? -high : low) || info.max[axis] != (flipped ? -low : high))
            fail_msg("%s: %s differs on axis %zu: %g to %g", name, box_key, axis, info.min[axis], info.max[axis]);
    }
}

// Checks every file that has that count.
static void check_files(const char *count_key, const char *box_key, firn_chunks chunks) {
    json_t *root = json_load_file(corpus_path("voxels/facts.json"), 0, nullptr), *facts;
    const char *name;
    size_t checked = 0;
    json_object_foreach(json_object_get(root, "files"), name, facts) {
        if (!json_object_get(facts, count_key)) continue;
        check_file(name, facts, count_key, box_key, chunks);
        checked++;
    }
    json_decref(root);
    assert_true(checked > 10);
}

TEST(vox_files_match_their_facts) { check_files("distinct_cells", "bbox", FIRN_CHUNKS_ALL); }
TEST(schematics_match_their_facts) { check_files("non_air", "bbox", FIRN_CHUNKS_ALL); }
TEST(worlds_and_regions_match_their_facts) { check_files("non_air_all", "bbox_all", FIRN_CHUNKS_ALL); }
TEST(finished_chunks_match_their_facts) { check_files("non_air_full", "bbox_full", FIRN_CHUNKS_FINISHED); }

TEST(the_worlds_that_display_every_block_have_none_unknown) {
    const char *const worlds[] = {"voxels/worlds/blocks_1_12_2.zip", "voxels/worlds/blocks_1_15_2.zip",
                                  "voxels/worlds/blocks_1_16_5.zip", "voxels/worlds/blocks_1_20_5.zip"};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        LOAD(corpus_path(worlds[i]));
        assert_string_equal(loaded_warnings(), "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vox_files_match_their_facts),
        cmocka_unit_test(schematics_match_their_facts),
        cmocka_unit_test(worlds_and_regions_match_their_facts),
        cmocka_unit_test(finished_chunks_match_their_facts),
        cmocka_unit_test(the_worlds_that_display_every_block_have_none_unknown),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
