#include "cli/program.h"
#include "voxel/grid.h"

static int write_inputs([[maybe_unused]] void **state) {
    // A .vox model of 3x1x1 cells, of which the two outer ones are filled.
    static const char MODEL[] = "VOX \226\0\0\0MAIN\0\0\0\0\60\0\0\0"
                                "SIZE\14\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\1\0\0\0"
                                "XYZI\14\0\0\0\0\0\0\0\2\0\0\0\0\0\0\1\2\0\0\7";
    static const char NO_VOXELS[] = "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{}]}";
    scratch_file("model.vox", MODEL, sizeof MODEL - 1);
    scratch_file("empty.gltf", NO_VOXELS, sizeof NO_VOXELS - 1);
    return 0;
}

TEST(a_converted_model_is_the_same_world) {
    assert_status(FIRN("convert", "model.vox", "-o", "model.firn"), 0);
    firn_error error;
    firn_scene *model = firn_scene_load(scratch_path("model.vox"), nullptr, &error);
    firn_volume *converted = firn_volume_load(scratch_path("model.firn"), &error);
    assert_ok(model && converted, error);
    assert_int_equal(size_of(converted).voxels, 2);
    assert_same_world(converted, firn_scene_volume(model, 0));
    firn_volume_free(converted);
    firn_scene_free(model);
}

TEST(convert_refuses_what_it_cannot_store_and_never_overwrites_another_kind_of_file) {
    assert_contains(assert_status(FIRN("convert", "model.vox"), 2).err, ".firn");
    assert_contains(assert_status(FIRN("convert", "model.vox", "-o", "empty.gltf"), 2).err, ".firn");
    assert_contains(assert_status(FIRN("convert", "empty.gltf", "-o", "none.firn"), 1).err, "empty.gltf");
    const char two[] = "{\"firn\": 1, \"models\": [{\"file\": \"model.vox\"}, {\"file\": \"model.vox\"}]}";
    assert_contains(
        assert_status(FIRN("convert", scratch_file("two.json", two, sizeof two - 1), "-o", "none.firn"), 1).err,
        "would lose");
    assert_int_equal(path_kind(scratch_path("none.firn")), PATH_ABSENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_converted_model_is_the_same_world),
        cmocka_unit_test(convert_refuses_what_it_cannot_store_and_never_overwrites_another_kind_of_file),
    };
    return cmocka_run_group_tests(tests, write_inputs, nullptr);
}
