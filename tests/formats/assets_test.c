// Which files a model may read, and how they are found. Each test has a folder of its own, with the model in "model".
#include <string.h>
#include <unistd.h>

#include "scene/scene.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"

enum { NOT_READ = 0 };

static const char *warnings;

static const char *put_image(const char *name, uint8_t red) {
    SmallFile png = spell_red_png(red);
    return scratch_file(name, png.data, png.size);
}

static void put_link(const char *name, const char *target) { assert_int_equal(symlink(target, scratch_path(name)), 0); }

// Loads a model in `test`/model with a texture at `uri`, and gives the red of the image that was read.
static int red_at(const char *test, const char *uri, const char *assets) {
    Model model = model_quad();
    model_add_texture(&model, "{}");
    json_object_set_new(json_array_get(json_object_get(model.root, "images"), 0), "uri", json_string(uri));
    char name[PATH_SIZE];
    assert_true(path_join(test, "model/quad.gltf", name));
    warnings = capture_warnings();
    firn_scene *scene = load_or_fail(model_save(&model, name),
                                     &(firn_load_options){.assets = {assets}, .asset_count = assets != nullptr});
    int red = scene->textures.count ? scene->textures.at[0].rgba[0] : NOT_READ;
    firn_scene_free(scene);
    return red;
}

TEST(uris_are_percent_decoded_or_taken_as_written) {
    put_image("uri/model/my ❤.png", 1);
    put_image("uri/model/100%.png", 2);
    put_image("uri/model/a%20b.png", 3);
    assert_int_equal(red_at("uri", "my%20%E2%9D%a4.png", nullptr), 1);
    assert_int_equal(red_at("uri", "my ❤.png", nullptr), 1);
    assert_int_equal(red_at("uri", "100%.png", nullptr), 2);
    assert_int_equal(red_at("uri", "a%20b.png", nullptr), 3);
}

TEST(windows_paths_and_wrong_case_are_found_by_name) {
    put_image("windows/model/wood.jpg", 1);
    put_image("windows/model/chair/skin.png", 2);
    put_image("windows/model/table/skin.png", 3);
    assert_int_equal(red_at("windows", "C:\\art\\Wood.JPG", nullptr), 1);
    assert_int_equal(red_at("windows", "file:///C:/art/wood.jpg", nullptr), 1);
    assert_int_equal(red_at("windows", ".\\chair\\skin.png", nullptr), 2);
    assert_int_equal(red_at("windows", "D:\\Table\\SKIN.png", nullptr), 3);
    assert_int_equal(red_at("windows", "ood.jpg", nullptr), NOT_READ);
}

TEST(only_texture_folders_beside_the_models_are_read) {
    put_image("beside/Textures/a.png", 1);
    put_image("beside/maps/deep/b.png", 2);
    put_image("beside/model-private/c.png", 3);
    assert_int_equal(red_at("beside", "../Textures/a.png", nullptr), 1);
    assert_int_equal(red_at("beside", "b.png", nullptr), 2);
    assert_int_equal(red_at("beside", "../model-private/c.png", nullptr), NOT_READ);
}

TEST(an_image_elsewhere_is_reported_with_the_flag_that_allows_it) {
    const char *image = put_image("elsewhere/library/a.png", 1), *library = scratch_path("elsewhere/library");
    const char *uris[] = {"../library/a.png", "..%2Flibrary%2Fa.png", image};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        assert_int_equal(red_at("elsewhere", uris[i], nullptr), NOT_READ);
        assert_contains(warnings, "allow it with --assets");
        assert_contains(warnings, "/elsewhere/library\"");
        assert_int_equal(red_at("elsewhere", uris[i], library), 1);
    }
    assert_int_equal(red_at("elsewhere", "A.PNG", library), 1);
}

TEST(links_work_inside_the_folders_and_never_lead_out) {
    put_image("links/private/secret.png", 1);
    put_image("links/model/real.png", 2);
    put_link("links/model/alias.png", "real.png");
    put_link("links/model/file.png", "../private/secret.png");
    put_link("links/model/folder", "../private");
    put_link("links/model/loop", ".");
    put_link("links/textures", "private");
    assert_int_equal(red_at("links", "ALIAS.png", nullptr), 2);
    const char *uris[] = {"file.png", "FILE.png", "folder/secret.png", "../textures/secret.png", "secret.png"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) assert_int_equal(red_at("links", uris[i], nullptr), NOT_READ);
}

TEST(a_web_address_is_only_a_name) {
    assert_int_equal(red_at("web", "https://example.invalid/a.png", nullptr), NOT_READ);
    assert_contains(warnings, "does not use the network");
    put_image("web/model/a.png", 1);
    assert_int_equal(red_at("web", "https://example.invalid/a.png", nullptr), 1);
}

static const char *model_with_buffer(const char *name, const char *uri) {
    Model model = model_quad();
    model_set(&model, "buffers/0/uri", "'%s'", uri);
    return model_save(&model, name);
}

TEST(a_buffer_is_found_in_any_case_but_never_outside_or_in_another_models_folder) {
    firn_scene_free(load_or_fail(model_with_buffer("buffers/model/other/a.gltf", "C:/export/DATA.BIN"), nullptr));
    const char *path = model_with_buffer("buffers/model/b.gltf", "data.bin");
    assert_int_equal(rename(scratch_path("buffers/model/data.bin"), scratch_path("buffers/outside.bin")), 0);
    assert_load_refused(path, "data.bin: not found");
    assert_load_refused(model_with_buffer("buffers/model/c.gltf", "../outside.bin"), "allow it with --assets");
}

TEST(an_assets_folder_that_is_not_there_is_an_error) {
    const char *folder = scratch_path("misspelt");
    firn_load_options options = {.assets = {folder}, .asset_count = 1};
    firn_error error = {};
    assert_null(firn_scene_load(model_with_buffer("quad.gltf", "data.bin"), &options, &error));
    assert_contains(error.message, "misspelt is not there");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uris_are_percent_decoded_or_taken_as_written),
        cmocka_unit_test(windows_paths_and_wrong_case_are_found_by_name),
        cmocka_unit_test(only_texture_folders_beside_the_models_are_read),
        cmocka_unit_test(an_image_elsewhere_is_reported_with_the_flag_that_allows_it),
        cmocka_unit_test(links_work_inside_the_folders_and_never_lead_out),
        cmocka_unit_test(a_web_address_is_only_a_name),
        cmocka_unit_test(a_buffer_is_found_in_any_case_but_never_outside_or_in_another_models_folder),
        cmocka_unit_test(an_assets_folder_that_is_not_there_is_an_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
