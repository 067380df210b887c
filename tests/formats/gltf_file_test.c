// Whole files: as people save them, broken, and from the corpus.
#include <locale.h>
#include <string.h>

#include "scene/scene.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"

// A triangle from (0, 0, 0) to (1, 1, 0), moved by 0.5 along X.
#define EMBEDDED_TRIANGLE                                                                                              \
    "{\"asset\": {\"version\": \"2.0\"},\r\n\"nodes\": [{\"mesh\": 0, \"translation\": [0.5, 0, 0]}],\r\n"             \
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],\r\n"                                       \
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3.0, \"type\": \"VEC3\"}],\r\n"           \
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"extras\": 123456789012345678901234567890,\r\n"          \
    "\"buffers\": [{\"uri\": \"data:application/octet-stream;base64,"                                                  \
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\", \"byteLength\": 36}]}\r\n"

static void assert_extent(const char *path, double max_x) {
    firn_scene *scene = load_or_fail(path, nullptr);
    firn_scene_info info = firn_scene_describe(scene);
    assert_true(info.max[0] == max_x && info.max[1] == 1);
    firn_scene_free(scene);
}

static const char *saved(const char *name, Bytes bytes) { return scratch_file(name, bytes.data, bytes.size); }

TEST(a_byte_order_mark_crlf_and_any_name_change_nothing) {
    assert_extent(saved("plain.gltf", LITERAL(EMBEDDED_TRIANGLE)), 1.5);
    assert_extent(saved("мой ❤ Model.GLTF", LITERAL("\xef\xbb\xbf" EMBEDDED_TRIANGLE)), 1.5);
}

TEST(a_decimal_comma_changes_nothing) {
    use_decimal_comma();
    assert_extent(saved("plain.gltf", LITERAL(EMBEDDED_TRIANGLE)), 1.5);
    setlocale(LC_ALL, "C");
}

static Bytes quad_container(void) {
    Model model = model_quad();
    Bytes bytes;
    firn_error error;
    assert_ok(file_read(model_save(&model, "quad.glb"), &bytes, &error), error);
    return bytes;
}

TEST(a_container_is_known_by_its_contents_and_text_may_be_misnamed) {
    Bytes container = quad_container();
    assert_extent(saved("download", container), 1);
    assert_extent(saved("binary.gltf", container), 1);
    assert_extent(saved("text.glb", LITERAL(EMBEDDED_TRIANGLE)), 1.5);
    bytes_free(&container);
}

TEST(what_is_no_model_is_refused_with_the_cause) {
    assert_load_refused(scratch_path("absent.glb"), "No such file");
    assert_load_refused(saved("a.glb", LITERAL("")), "empty");
    assert_load_refused(saved("a.txt", LITERAL("hello")), "it knows .glb .gltf");
    assert_load_refused(saved("a.gltf", LITERAL("{\n\"asset\": oops}")), "line 2");
    assert_load_refused(saved("a.gltf", LITERAL("{\"asset\": {")), "truncated");
    assert_load_refused(saved("a.gltf", LITERAL("[]")), "not an object");
    assert_load_refused(saved("a.gltf", LITERAL("{}")), "not a glTF file");
    assert_load_refused(saved("a.gltf", LITERAL("\xff\xfe{\0}\0")), "UTF-16");
    assert_load_refused(saved("a.glb", LITERAL("glTF\3\0\0\0\14\0\0\0")), "GLB version 3");
    assert_load_refused(saved("a.glb", LITERAL("version https://git-lfs.github.com/spec/v1\n")), "Git LFS");
}

// Found by fuzzing: Assimp took these for motion capture, by the word "$filename", and never returned.
TEST(a_broken_file_is_not_left_to_assimps_guesses) {
    assert_load_refused(saved("a.glb", LITERAL("glTF\1\0\0\0\14\0\0\0$filename x")), "GLB version 1");
    assert_load_refused(saved("a.gltf", LITERAL("{\"$filename x\": 1, \"meshes\": {}}")), "not a glTF file");
}

TEST(a_container_cut_anywhere_is_called_truncated) {
    Bytes container = quad_container();
    for (size_t size = 4; size < container.size; size += 7)
        assert_load_refused(scratch_file("cut.glb", container.data, size), "truncated");
    bytes_free(&container);
}

TEST(a_fault_is_reported_with_its_json_path) {
    static const char *const CASES[][4] = {
        {"asset/version", "'1.0'", "asset.version", "not 1.0"},
        {"extensionsRequired", "['ACME_magic']", "extensionsRequired", "ACME_magic"},
        {"scene", "1", "scene: ", "out of range"},
        {"scenes/0/nodes", "[7]", "scenes[0].nodes[0]", "out of range"},
        {"scenes/0/nodes", "[null]", "scenes[0].nodes", "must be an index"},
        {"nodes", "[3]", "nodes", "must be an object"},
        {"nodes/0/children", "[-1]", "nodes[0].children[0]", "out of range"},
        {"nodes/0/children", "[0]", "nodes[0]", "cycle"},
        {"nodes", "[{'children': [1]}, {'children': [2]}, {'children': [0]}]", "nodes[0]", "cycle"},
        {"nodes", "[{'children': [1, 2]}, {'children': [2]}, {}]", "nodes[1].children", "two parents"},
        {"nodes", "[{}, {'children': [0]}]", "scenes[0].nodes", "not a root"},
        {"nodes/0/mesh", "0.5", "nodes[0].mesh", "out of range"},
        {"nodes/0/camera", "0", "nodes[0].camera", "out of range"},
        {"nodes/0/extensions/KHR_lights_punctual/light", "0", "KHR_lights_punctual.light", "out of range"},
        {"nodes/0/scale", "[1, 1]", "nodes[0].scale", "3 numbers"},
        {"nodes/0/scale", "[1, 1, 1e300]", "nodes[0]", "not finite"},
        {PRIMITIVE "mode", "7", "meshes[0].primitives[0].mode", "unknown"},
        {PRIMITIVE "material", "1", "primitives[0].material", "out of range"},
        {PRIMITIVE "attributes/NORMAL", "4", "attributes.NORMAL", "out of range"},
        {PRIMITIVE "attributes/NORMAL", "2", "attributes.NORMAL", "2 components, not 3"},
        {"accessors/0/count", "3", "primitives[0].indices", "index 3, at position 5, is out of range"},
        {"accessors/0/count", "5", "accessors[0]", "room for 4"},
        {"accessors/0/count", "-4", "accessors[0].count", "whole number"},
        {"accessors/0/byteOffset", "9e15", "accessors[0]", "room for 0"},
        {"accessors/0/bufferView", "9", "accessors[0].bufferView", "out of range"},
        {"accessors/0/componentType", "5124", "accessors[0].componentType", "unknown"},
        {"accessors/0/type", "null", "accessors[0].type", "missing"},
        {"accessors/1/count", "3", "attributes.NORMAL", "POSITION has 4"},
        {"accessors/3/componentType", "5122", "accessors[3].componentType", "unsigned"},
        {"accessors/3", "{'componentType': 5125, 'type': 'SCALAR', 'count': 9e15}", "primitives[0]", "for memory"},
        {"bufferViews/0/byteStride", "4", "bufferViews[0].byteStride", "less than"},
        {"bufferViews/0/byteOffset", "1000", "bufferViews[0]", "out of range"},
        {"bufferViews/0/buffer", "1", "bufferViews[0].buffer", "out of range"},
        {"buffers/0/byteLength", "1000", "buffers[0]", "truncated"},
        {"buffers/0/uri", "'absent.bin'", "buffers[0].uri", "absent.bin: not found"},
        {"buffers/0/uri", "'data:,text'", "buffers[0].uri", "not base64"},
        {"materials/0/alphaMode", "'CLIP'", "materials[0].alphaMode", "\"CLIP\" is unknown"},
        {"materials/0/doubleSided", "1", "materials[0].doubleSided", "true or false"},
        {"materials/0/normalTexture/index", "1", "normalTexture.index", "out of range"},
        {"textures/0/source", "1", "textures[0].source", "out of range"},
        {"textures/0/sampler", "0", "textures[0].sampler", "out of range"},
        {"images/0/bufferView", "9", "images[0].bufferView", "out of range"},
    };
    capture_warnings();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Model model = model_quad();
        model_add_texture(&model, "{}");
        model_set(&model, CASES[i][0], "%s", CASES[i][1]);
        model_assert_refused(&model, CASES[i][2], CASES[i][3]);
    }
}

// Uses every kind of object that the reader knows.
static Model rich_model(void) {
    Model model = model_quad();
    SmallFile png = spell_red_png(1);
    model_add_view(&model, png.data, png.size);
    model_add_texture(&model, "{'bufferView': 4}");
    model_set(&model, "materials/0/normalTexture/index", "0");
    model_set(&model, "textures/0/sampler", "0");
    model_set(&model, "samplers/0/wrapS", "33071");
    model_set(&model, "accessors/1/sparse",
              "{'count': 2, 'indices': {'bufferView': 3, 'componentType': 5123}, 'values': {'bufferView': 0}}");
    model_set(&model, "meshes/0/primitives/1", "{'mode': 5, 'attributes': {'POSITION': 0, 'COLOR_0': 1}}");
    model_set(&model, "nodes/0/children", "[1]");
    model_set(&model, "nodes/1",
              "{'mesh': 0, 'camera': 0, 'scale': [1, 2, 3], 'extensions': {'KHR_lights_punctual': {'light': 0},"
              " 'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0, 'SCALE': 1}}}}");
    model_set(&model, "cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}");
    model_set(&model, "extensions/KHR_lights_punctual/lights/0/type", "'spot'");
    return model;
}

static void assert_loads_or_changes_nothing(const char *path) {
    firn_error error = {};
    firn_scene *scene = firn_scene_create(&error);
    capture_warnings();
    if (firn_scene_add_file(scene, path, nullptr, &error)) {
        assert_true(isfinite(firn_scene_describe(scene).max[0]));
    } else {
        assert_contains(error.message, path);
        assert_int_equal(scene->textures.count + scene->materials.count + scene->meshes.count + scene->instances.count +
                             scene->lights.count + scene->cameras.count,
                         0);
    }
    firn_scene_free(scene);
}

TEST(a_file_with_damaged_bytes_loads_or_leaves_the_scene_as_it_was) {
    Model model = rich_model();
    Bytes original;
    firn_error error;
    assert_ok(file_read(model_save(&model, "rich.glb"), &original, &error), error);
    firn_scene_free(load_or_fail(scratch_path("rich.glb"), nullptr));
    uint64_t seed = 4;
    for (int round = 0; round < 1500; round++) {
        SmallFile file = damaged_copy(original, &seed);
        assert_loads_or_changes_nothing(saved("damaged.glb", small_bytes(&file)));
    }
    bytes_free(&original);
}

// Puts `value` in place of the value that a depth-first walk meets after `*skipped` others.
static bool replace_value(json_t *parent, int *skipped, json_t *value) {
    for (size_t i = 0; i < json_array_size(parent); i++) {
        if ((*skipped)-- == 0) return json_array_set(parent, i, value) == 0;
        if (replace_value(json_array_get(parent, i), skipped, value)) return true;
    }
    for (void *member = json_object_iter(parent); member; member = json_object_iter_next(parent, member)) {
        if ((*skipped)-- == 0) return json_object_iter_set(parent, member, value) == 0;
        if (replace_value(json_object_iter_value(member), skipped, value)) return true;
    }
    return false;
}

TEST(any_value_of_the_wrong_kind_loads_or_leaves_the_scene_as_it_was) {
    json_t *values = json_loads("[null, true, -1, 0, 3, 9e15, 1e300, \"\", [], [0], {}]", 0, nullptr);
    for (size_t i = 0; i < json_array_size(values); i++) {
        bool replaced = true;
        for (int position = 0; replaced; position++) {
            Model model = rich_model();
            replaced = replace_value(model.root, &(int){position}, json_array_get(values, i));
            assert_loads_or_changes_nothing(model_save(&model, "odd.glb"));
        }
    }
    json_decref(values);
}

TEST(a_second_file_keeps_its_own_materials_and_meshes) {
    Model model = rich_model();
    const char *path = model_save(&model, "rich.glb");
    firn_scene *scene = load_or_fail(path, nullptr);
    firn_scene_info first = firn_scene_describe(scene);
    firn_error error = {};
    assert_ok(firn_scene_add_file(scene, path, nullptr, &error), error);
    assert_int_equal(firn_scene_describe(scene).triangles, 2 * first.triangles);
    assert_int_equal(scene->instances.at[first.instances].mesh, 1);
    firn_material_id material = scene->meshes.at[1].primitives[0].material;
    assert_int_equal(scene->materials.at[material.id - 1].textures[FIRN_TEXTURE_BASE_COLOR].texture.id, 2);
    firn_scene_free(scene);
}

TEST(the_benchmark_scenes_have_their_published_triangle_counts) {
    static const struct {
        const char *name;
        uint64_t placed, stored;
    } SCENES[] = {
        {"staircase", 262'660, 262'660},      {"white-room", 400'407, 400'407},
        {"fireplace-room", 143'080, 143'080}, {"classroom", 103'832, 103'832},
        {"breakfast-room", 269'538, 269'538}, {"pine-forest", 16'532'768, 34'418},
        {"lantern-field", 5'541'888, 23'826}, {"toy-car", 108'936, 108'936},
    };
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        char name[64];
        snprintf(name, sizeof name, "scenes/benchmark/%s.glb", SCENES[i].name);
        const char *warnings = capture_warnings();
        firn_scene *scene = load_or_fail(corpus_path(name), nullptr);
        firn_scene_info info = firn_scene_describe(scene);
        assert_int_equal(info.triangles, SCENES[i].placed);
        assert_int_equal(info.stored_triangles, SCENES[i].stored);
        assert_null(strstr(warnings, "left out"));
        firn_scene_free(scene);
    }
}

TEST(the_khronos_box_is_the_same_in_every_container) {
    static const char *const TWINS[] = {"scenes/khronos/Box-Embedded/Box.gltf", "scenes/khronos/BoxInterleaved.glb"};
    firn_scene *plain = load_or_fail(corpus_path("scenes/khronos/Box.glb"), nullptr);
    for (size_t i = 0; i < COUNT_OF(TWINS); i++) {
        firn_scene *twin = load_or_fail(corpus_path(TWINS[i]), nullptr);
        const firn_primitive *a = plain->meshes.at[0].primitives, *b = twin->meshes.at[0].primitives;
        assert_memory_equal(a->positions, b->positions, 24 * 3 * sizeof(float));
        assert_memory_equal(a->indices, b->indices, 36 * sizeof(uint32_t));
        firn_scene_free(twin);
    }
    firn_scene_free(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_crlf_and_any_name_change_nothing),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(a_container_is_known_by_its_contents_and_text_may_be_misnamed),
        cmocka_unit_test(what_is_no_model_is_refused_with_the_cause),
        cmocka_unit_test(a_broken_file_is_not_left_to_assimps_guesses),
        cmocka_unit_test(a_container_cut_anywhere_is_called_truncated),
        cmocka_unit_test(a_fault_is_reported_with_its_json_path),
        cmocka_unit_test(a_file_with_damaged_bytes_loads_or_leaves_the_scene_as_it_was),
        cmocka_unit_test(any_value_of_the_wrong_kind_loads_or_leaves_the_scene_as_it_was),
        cmocka_unit_test(a_second_file_keeps_its_own_materials_and_meshes),
        cmocka_unit_test(the_benchmark_scenes_have_their_published_triangle_counts),
        cmocka_unit_test(the_khronos_box_is_the_same_in_every_container),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
