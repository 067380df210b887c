#include <locale.h>
#include <string.h>

#include "render/props.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"
#include "support/scenery.h"

// JSON is written with ' for ".
static const char *json_file(const char *name, const char *json) {
    static char text[4096];
    snprintf(text, sizeof text, "%s", json);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return scratch_file(name, text, strlen(text));
}

// The unit quad and a lamp above its corner, which slide along X at a unit a second. A variant makes it rough.
static int write_inputs([[maybe_unused]] void **state) {
    Model model = model_quad();
    model_set(&model, "materials", "[{'name': 'paint', 'pbrMetallicRoughness': {'roughnessFactor': 0.25}}, {}]");
    model_set(&model, PRIMITIVE "material", "0");
    model_set(&model, PRIMITIVE "extensions/KHR_materials_variants/mappings", "[{'material': 1, 'variants': [0]}]");
    model_set(&model, "extensions/KHR_materials_variants/variants", "[{'name': 'rough'}, {'name': 'plain'}]");
    model_set(&model, "extensions/KHR_lights_punctual/lights", "[{'type': 'point', 'intensity': 7}]");
    model_set(&model, "nodes/0/children", "[1]");
    model_set(&model, "nodes/1", "{'translation': [0, 2, 0], 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    model_set(&model, "animations/0/channels/0", "{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}");
    model_add_accessor(&model, "animations/0/samplers/0/input", GLTF_FLOAT, "'count': 2, 'type': 'SCALAR'",
                       (float[]){0, 8}, 8);
    model_add_accessor(&model, "animations/0/samplers/0/output", GLTF_FLOAT, "'count': 2, 'type': 'VEC3'",
                       (float[]){0, 0, 0, 8, 0, 0}, 24);
    model_save(&model, "set/parts/quad.glb");

    SmallFile png = spell_red_png(9);
    scratch_file("set/木 目.PNG", png.data, png.size);
    firn_error error;
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel_material stone = firn_voxel_material_default();
    firn_volume_set(volume, (int32_t[3]){}, firn_volume_add_material(volume, "stone", &stone, &error), &error);
    bool ok = firn_volume_save(volume, scratch_path("set/cube.firn"), &error);
    firn_volume_free(volume);
    return !ok;
}

static firn_scene *load(const char *json) { return load_or_fail(json_file("set/a.json", json), nullptr); }
static void refused(const char *json, const char *cause) { assert_load_refused(json_file("set/a.json", json), cause); }

static void assert_point(const double point[static 3], dvec3 expected) {
    for (int i = 0; i < 3; i++) assert_near(point[i], expected[i], 1e-6);
}

static void assert_bounds(const firn_scene *scene, dvec3 low, dvec3 high) {
    firn_scene_info info = firn_scene_describe(scene);
    assert_point(info.min, low);
    assert_point(info.max, high);
}

static const firn_material *quad_material(const firn_scene *scene) {
    return firn_scene_material(scene, scene->meshes.at[0].primitives->material);
}

TEST(a_model_is_scaled_then_turned_then_moved_with_its_lights) {
    firn_scene *scene = load("{'firn': 1, 'models': [{'file': 'parts\\\\quad.glb', 'scale': [2, 3, 1],"
                             "'rotation': [90, 90, 0], 'translation': [10, 0, 0]}]}");
    assert_bounds(scene, xyz(10, 0, -2), xyz(13, 0, 0)); // X goes to -Z, and Y by way of Z to X.
    assert_point(firn_scene_light(scene, 0)->position, xyz(16, 0, 0));
    firn_scene_free(scene);

    scene = load("{'firn': 1, 'models': [{'file': 'cube.firn', 'matrix': [2,0,0,0, 0,1,0,0, 0,0,1,0, 5,6,7,1]}]}");
    assert_bounds(scene, xyz(5, 6, 7), xyz(7, 7, 8));
    firn_scene_free(scene);
}

TEST(instances_share_a_mesh_and_follow_its_animation) {
    firn_scene *scene = load("{'firn': 1, 'models': [{'file': 'parts/quad.glb', 'at': 3, 'scale': 2,"
                             "'instances': [{}, {'translation': [0, 0, 5]}, {'translation': [0, 0, 9]}]}]}");
    firn_scene_info info = firn_scene_describe(scene);
    assert_true(info.triangles == 6 && info.stored_triangles == 2 && info.lights == 3);
    assert_bounds(scene, xyz(6, 0, 0), xyz(8, 2, 9));
    firn_error error;
    assert_ok(firn_scene_pose(scene, nullptr, 1, &error), error);
    assert_bounds(scene, xyz(2, 0, 0), xyz(4, 2, 9));
    assert_point(firn_scene_light(scene, 1)->position, xyz(2, 4, 5));
    firn_scene_free(scene);
}

static const char EVERYTHING[] =
    "\xef\xbb\xbf{'firn': 1,\r\n"
    "'materials': {'дуб': {'base_color': [0.5, 0.25, 0.125], 'alpha_mode': 'mask',\r\n"
    "  'textures': {'base_color': {'file': '木 目.png', 'scale': 4, 'wrap': 'mirror', 'rotation': 90}}}},\r\n"
    "'spheres': [{'center': [0, 1.5, 0], 'radius': 0.5, 'material': 'дуб'}, {'material': {'emission': 2.5}}],\r\n"
    "'lights': [{'type': 'spot', 'position': [0, 4, 0], 'target': [3, 0, 0], 'intensity': 10,"
    "  'color': [1, 0.5, 0], 'outer_angle': 30}],\r\n"
    "'cameras': [{'name': 'front', 'eye': [0, 0, 5], 'fov': 60}],\r\n"
    "'models': [{'file': 'parts/quad.glb', 'translation': [0.5, 0, 0], 'materials': {'paint': {'metallic': 0.1}},"
    "  'lights': {'0': {'intensity': 3}}}]}\r\n";

static void assert_everything(const firn_scene *scene) {
    const firn_material *oak = firn_scene_material(scene, scene->spheres.at[0].material);
    const firn_texture_use *grain = &oak->textures[FIRN_TEXTURE_BASE_COLOR];
    assert_memory_equal(oak->base_color, ((float[]){0.5f, 0.25f, 0.125f, 1}), sizeof oak->base_color);
    assert_true(oak->alpha_mode == FIRN_ALPHA_MASK && oak->metallic == 0 && scene->spheres.at[0].radius == 0.5);
    assert_true(grain->texture.id && scene->textures.at[grain->texture.id - 1].rgba[0] == 9);
    assert_true(grain->scale[1] == 4 && grain->wrap[1] == FIRN_WRAP_MIRROR && grain->rotation == (float)M_PI_2);
    assert_near(firn_scene_material(scene, scene->spheres.at[1].material)->emission[2], 2.5, 0);

    const firn_light *spot = firn_scene_light(scene, 0), *lamp = firn_scene_light(scene, 1);
    assert_point(spot->direction, xyz(0.6, -0.8, 0));
    assert_true(spot->type == FIRN_LIGHT_SPOT && spot->intensity[1] == 5 && spot->outer_angle == (float)(M_PI / 6));
    assert_true(lamp->intensity[0] == 3 && lamp->position[0] == 0.5);

    const firn_camera *camera = firn_scene_camera(scene, 0);
    assert_string_equal(camera->name, "front");
    assert_near(camera->fov, M_PI / 3, 1e-15);
    assert_true(camera->transform.rows[2][2] == 1 && camera->transform.rows[2][3] == 5);
    assert_true(quad_material(scene)->metallic == 0.1f && quad_material(scene)->roughness == 0.25f);
}

static firn_scene *saved_and_loaded(firn_scene *scene, const firn_settings *settings) {
    firn_error error;
    assert_ok(firn_scene_save(scene, settings, scratch_path("set/saved.json"), &error), error);
    firn_scene_free(scene);
    return load_or_fail(scratch_path("set/saved.json"), nullptr);
}

TEST(everything_is_read_as_people_save_it_and_survives_saving) {
    firn_scene *scene = load_or_fail(json_file("set/Моя сцена.JSON", EVERYTHING), nullptr);
    assert_everything(scene);
    scene = saved_and_loaded(scene, nullptr);
    assert_everything(scene);
    firn_scene_free(scene);
}

TEST(a_decimal_comma_changes_nothing) {
    use_decimal_comma();
    everything_is_read_as_people_save_it_and_survives_saving(state);
    setlocale(LC_ALL, "C");
}

TEST(edits_and_settings_are_saved) {
    firn_error error;
    firn_scene *scene = load_or_fail(scratch_path("set/parts/quad.glb"), &(firn_load_options){.variant = "rough"});
    firn_material material = *quad_material(scene);
    material.clearcoat = 1.f / 3;
    assert_ok(firn_scene_set_material(scene, scene->meshes.at[0].primitives->material, &material, &error), error);
    firn_volume *volume = firn_volume_load(scratch_path("set/cube.firn"), &error);
    firn_transform moved = placed(xyz(0, 0, 4), xyz(0, 0, 0), grey(3));
    assert_ok(firn_scene_add_volume(scene, volume, &moved, &error), error);
    firn_volume_free(volume);
    const char *map = scratch_file("set/day, 1.hdr", "", 0);
    firn_settings settings =
        SETTINGS("size", "30x20", "eye", "0.1,2,3", "env", map, "aov", "albedo,depth", "ground", "on");

    scene = saved_and_loaded(scene, &settings);
    assert_true(quad_material(scene)->clearcoat == 1.f / 3 && quad_material(scene)->roughness == 1);
    assert_bounds(scene, xyz(0, 0, 0), xyz(3, 3, 7));
    firn_scene_free(scene);
    firn_settings read = firn_settings_default();
    assert_ok(firn_settings_read(&read, scratch_path("set/saved.json"), &error), error);
    for (size_t i = 0; firn_setting_at(i); i++) {
        char before[PATH_SIZE], after[PATH_SIZE];
        firn_settings_get(&settings, firn_setting_at(i)->name, before, sizeof before);
        firn_settings_get(&read, firn_setting_at(i)->name, after, sizeof after);
        assert_string_equal(after, before);
    }
    json_t *saved = json_load_file(scratch_path("set/saved.json"), 0, nullptr);
    assert_string_equal(json_string_value(json_object_get(json_object_get(saved, "settings"), "env")), "day, 1.hdr");
    json_decref(saved);
}

TEST(saving_an_edited_volume_spares_the_files_that_other_models_need) {
    firn_error error;
    firn_volume *volume = firn_volume_load(scratch_path("set/cube.firn"), &error);
    assert_ok(firn_volume_save(volume, scratch_path("set/saved.0.firn"), &error), error);
    firn_scene *scene = load("{'firn': 1, 'models': [{'file': 'cube.firn'}, {'file': 'saved.0.firn'}]}");
    uint64_t voxels = firn_scene_describe(scene).voxels;
    assert_ok(firn_volume_set(volume, (int32_t[]){9, 9, 9}, 1, &error) &&
                  firn_scene_set_volume(scene, 0, volume, &error),
              error);
    firn_volume_free(volume);
    scene = saved_and_loaded(scene, nullptr);
    assert_int_equal(firn_scene_describe(scene).voxels, voxels + 1);
    firn_scene_free(scene);
}

// As after an edit is saved and then undone.
TEST(a_volume_whose_file_has_changed_since_is_saved_as_it_is_shown) {
    firn_error error;
    firn_volume *volume = firn_volume_load(scratch_path("set/cube.firn"), &error);
    assert_ok(firn_volume_save(volume, scratch_path("set/edited.firn"), &error), error);
    firn_scene *scene = load("{'firn': 1, 'models': [{'file': 'edited.firn'}]}");
    uint64_t voxels = firn_scene_describe(scene).voxels;
    assert_ok(firn_volume_set(volume, (int32_t[]){9, 9, 9}, 1, &error) &&
                  firn_volume_save(volume, scratch_path("set/edited.firn"), &error),
              error);
    firn_volume_free(volume);
    scene = saved_and_loaded(scene, nullptr);
    assert_int_equal(firn_scene_describe(scene).voxels, voxels);
    firn_scene_free(scene);
}

TEST(meshes_that_no_file_holds_are_refused_and_the_older_file_stays) {
    firn_error error;
    firn_scene *scene = load("{'firn': 1, 'spheres': [{}]}");
    add_quad(scene, metal(0), wall(grey(0), 1));
    assert_false(firn_scene_save(scene, nullptr, scratch_path("set/a.json"), &error));
    assert_contains(error.message, "meshes that no file holds");
    firn_scene_free(scene);
    scene = load_or_fail(scratch_path("set/a.json"), nullptr);
    assert_int_equal(scene->spheres.count, 1);
    firn_scene_free(scene);
}

TEST(flags_override_settings_and_set_their_rivals_aside) {
    const char *path = json_file("set/b.json", "{'firn': 1, 'settings': {'bounces': 3, 'seed': 4, 'eye': [1, 2, 3],"
                                               "'fov': 20, 'time': 60, 'ground': true, 'variant': 'rough'},"
                                               "'models': [{'file': 'parts/quad.glb'}]}");
    firn_error error;
    firn_settings settings = SETTINGS("bounces", "32", "orbit", "0,0", "ortho", "2", "spp", "1", "ground", "off");
    assert_ok(firn_settings_read(&settings, path, &error), error);
    assert_true(settings.bounces == 32 && settings.seed == 4 && !settings.ground);
    assert_true(isnan(settings.eye[0]) && isnan(settings.fov) && isnan(settings.time));
    for (int flagged = 0; flagged < 2; flagged++) {
        firn_scene *scene = load_or_fail(path, &(firn_load_options){.variant = flagged ? "plain" : nullptr});
        assert_near(quad_material(scene)->roughness, flagged ? 0.25 : 1, 0);
        firn_scene_free(scene);
    }
}

TEST(a_misspelt_key_gets_its_position_and_the_nearest_key) {
    refused("{'firn': 1, 'comment': ['a\\'}', {}, -1e3],\n'materials': {'дуб': {'ior': 1.5, 'roughnes': 1}}}",
            "line 2, column 35: materials.дуб.roughnes: there is no such key; did you mean 'roughness'?");
    refused("{'firn': 1, 'modles': []}", "line 1, column 13: modles: there is no such key; did you mean 'models'?");
    refused("{'firn': 1, 'settings': {'env_rotate': 1}}", "did you mean 'env-rotate'?");
    refused("{'firn': 1, 'models': [{'file': 'cube.firn', 'sclae': 1}]}", "models[0].sclae: there is no such key; did");
    refused("{'firn': 1, 'materials': {'oak': {}}, 'spheres': [{'material': 'Oak'}]}", "did you mean 'oak'?");
    refused("{'firn': 1, 'models': [{'file': 'parts/quad.glb', 'materials': {'pain': {}}}]}", "did you mean 'paint'?");
}

TEST(bad_values_are_refused_with_their_place) {
    refused("{'models': []}", "a scene file starts with {\"firn\": 1");
    refused("{'firn': 2, 'novel': 1}", "reads version 1 of the format, not 2");
    refused("{'firn': 1,\n'lights': [], 'lights': []}", "line 2, column 22");
    refused("{'firn': 1, 'settings': {'spp': 0}}", "column 26: settings.spp: 0 is not between 1 and");
    refused("{'firn': 1, 'spheres': [{}, {'center': [1, 2]}]}", "spheres[1].center: must have 3 values, not 2");
    refused("{'firn': 1, 'spheres': [{'material': {'base_color': [255, 0, 0]}}]}", "255 is not between 0 and 1");
    refused("{'firn': 1, 'lights': [{'type': 'sun'}]}", "must be one of \"directional\", \"point\", \"spot\"");
    refused("{'firn': 1, 'cameras': [{'eye': [0, 0, 0]}]}", "column 25: cameras[0]: its \"eye\" is at its \"target\"");
    refused("{'firn': 1, 'models': [{'file': 'cube.firn', 'scale': 0}]}", "models[0]: its transform is flat");
    refused("{'firn': 1, 'models': [{'file': 'quad.glb'}]}", "models[0].file: quad.glb: not found");
    refused("{'firn': 1, 'models': [{'file': 'a.json'}]}", "cannot hold another");
}

TEST(a_scene_file_reads_only_the_folders_that_its_user_named) {
    const char *path = json_file("elsewhere/a.json", "{'firn': 1, 'models': [{'file': '../set/cube.firn'}]}");
    assert_load_refused(path, "allow it with --assets");
    firn_scene_free(load_or_fail(path, &(firn_load_options){.assets = {scratch_path("set")}, .asset_count = 1}));
    assert_load_refused(json_file("elsewhere/a.json", "{'firn': 1, 'settings': {'env': '../set/cube.firn'}}"),
                        "allow it with --assets");
    refused("{'firn': 1, 'settings': {'assets': '..'}}", "only the flag --assets can set this");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_scaled_then_turned_then_moved_with_its_lights),
        cmocka_unit_test(instances_share_a_mesh_and_follow_its_animation),
        cmocka_unit_test(everything_is_read_as_people_save_it_and_survives_saving),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(edits_and_settings_are_saved),
        cmocka_unit_test(saving_an_edited_volume_spares_the_files_that_other_models_need),
        cmocka_unit_test(a_volume_whose_file_has_changed_since_is_saved_as_it_is_shown),
        cmocka_unit_test(meshes_that_no_file_holds_are_refused_and_the_older_file_stays),
        cmocka_unit_test(flags_override_settings_and_set_their_rivals_aside),
        cmocka_unit_test(a_misspelt_key_gets_its_position_and_the_nearest_key),
        cmocka_unit_test(bad_values_are_refused_with_their_place),
        cmocka_unit_test(a_scene_file_reads_only_the_folders_that_its_user_named),
    };
    return cmocka_run_group_tests(tests, write_inputs, nullptr);
}
