// Accessors, primitives, nodes, cameras and lights.
#include <string.h>

#include "scene/scene.h"
#include "support/gltf_builder.h"

static const firn_primitive *first_primitive(const firn_scene *scene) { return &scene->meshes.at[0].primitives[0]; }

static void assert_positions(Model *model, const float positions[static 12]) {
    firn_scene *scene = model_load(model);
    for (int i = 0; i < 12; i++) assert_near(first_primitive(scene)->positions[i], positions[i], 1e-7);
    firn_scene_free(scene);
}

static void assert_triangles(Model *model, const uint32_t *indices, size_t count) {
    firn_scene *scene = model_load(model);
    assert_int_equal(first_primitive(scene)->triangle_count, count);
    assert_memory_equal(first_primitive(scene)->indices, indices, 3 * count * sizeof *indices);
    firn_scene_free(scene);
}

static void assert_point(dvec3 point, double x, double y, double z) {
    assert_near(dvec3_length(point - (dvec3){x, y, z}), 0, 1e-6);
}

static dvec3 placed(const firn_scene *scene, size_t instance, dvec3 point) {
    return transform_point(&scene->instances.at[instance].transform, point);
}

TEST(quantized_positions_match_the_float_ones) {
    static const struct {
        int type;
        size_t size;
        int32_t stored;
        bool normalized;
        float value;
    } CASES[] = {
        {GLTF_I8, 1, -128, true, -1},    {GLTF_I8, 1, -7, false, -7},        {GLTF_U8, 1, 51, true, 0.2f},
        {GLTF_I16, 2, 32767, true, 1},   {GLTF_I16, 2, -300, false, -300},   {GLTF_U16, 2, 13107, true, 0.2f},
        {GLTF_I16, 2, -32768, true, -1}, {GLTF_U16, 2, 40000, false, 40000},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        uint8_t bytes[4][8] = {};
        float expected[12];
        for (int k = 0; k < 12; k++) {
            if (QUAD_POSITIONS[k] != 0) memcpy(&bytes[k / 3][k % 3 * CASES[i].size], &CASES[i].stored, CASES[i].size);
            expected[k] = QUAD_POSITIONS[k] * CASES[i].value;
        }
        Model model = model_quad();
        model_set(&model, "extensionsRequired", "['KHR_mesh_quantization']");
        model_add_accessor(&model, PRIMITIVE "attributes/POSITION", CASES[i].type, "'type': 'VEC3', 'count': 4", bytes,
                           sizeof bytes);
        model_set(&model, "accessors/4/normalized", "%s", CASES[i].normalized ? "true" : "false");
        model_set(&model, "bufferViews/4/byteStride", "8");
        assert_positions(&model, expected);
    }
}

TEST(interleaved_floats_are_read_even_where_they_are_not_aligned) {
    uint8_t bytes[1 + 3 * 20 + 12] = {};
    for (size_t i = 0; i < 4; i++) memcpy(&bytes[1 + 20 * i], &QUAD_POSITIONS[3 * i], 12);
    Model model = model_quad();
    model_add_accessor(&model, PRIMITIVE "attributes/POSITION", GLTF_FLOAT,
                       "'type': 'VEC3', 'count': 4, 'byteOffset': 1", bytes, sizeof bytes);
    model_set(&model, "bufferViews/4/byteStride", "20");
    assert_positions(&model, QUAD_POSITIONS);
}

static Model sparse_quad(uint8_t index) {
    Model model = model_quad();
    size_t indices = model_add_view(&model, &index, 1), values = model_add_view(&model, (float[]){7, 8, 9}, 12);
    model_set(&model, "accessors/0/sparse",
              "{'count': 1, 'indices': {'bufferView': %zu, 'componentType': 5121}, 'values': {'bufferView': %zu}}",
              indices, values);
    return model;
}

TEST(sparse_elements_overwrite_a_view_or_zeros) {
    Model model = sparse_quad(2);
    assert_positions(&model, (float[]){0, 0, 0, 1, 0, 0, 7, 8, 9, 0, 1, 0});
    model = sparse_quad(1);
    model_set(&model, "accessors/0/bufferView", "null");
    assert_positions(&model, (float[12]){[3] = 7, 8, 9});
    model = sparse_quad(4);
    model_assert_refused(&model, "accessors[0].sparse.indices", "index 4 is out of range");
}

TEST(indices_have_any_size_or_are_absent) {
    const uint32_t wide[] = {3, 2, 1, 1, 0, 3};
    Model model = model_quad();
    model_add_accessor(&model, PRIMITIVE "indices", GLTF_U32, "'type': 'SCALAR', 'count': 6", wide, sizeof wide);
    assert_triangles(&model, wide, 2);
    model = model_quad();
    model_add_accessor(&model, PRIMITIVE "indices", GLTF_U8, "'type': 'SCALAR', 'count': 7", "\3\2\1\1\0\3\2", 7);
    assert_triangles(&model, wide, 2);
    model = model_quad();
    model_set(&model, PRIMITIVE "indices", "null");
    assert_triangles(&model, (uint32_t[]){0, 1, 2}, 1);
}

TEST(strips_and_fans_wind_as_the_specification_says) {
    for (int mode = 5; mode <= 6; mode++) {
        Model model = model_quad();
        model_set(&model, PRIMITIVE "indices", "null");
        model_set(&model, PRIMITIVE "mode", "%d", mode);
        assert_triangles(&model, mode == 5 ? (uint32_t[]){0, 1, 2, 1, 3, 2} : (uint32_t[]){1, 2, 0, 2, 3, 0}, 2);
    }
}

TEST(a_primitive_keeps_only_its_own_vertices_of_a_shared_accessor) {
    Model model = model_quad();
    model_add_accessor(&model, PRIMITIVE "indices", GLTF_U8, "'type': 'SCALAR', 'count': 3", "\3\1\2", 3);
    firn_scene *scene = model_load(&model);
    const firn_primitive *primitive = first_primitive(scene);
    assert_int_equal(primitive->vertex_count, 3);
    for (size_t i = 0; i < 3; i++)
        assert_memory_equal(&primitive->positions[3 * primitive->indices[i]], &QUAD_POSITIONS[3 * "\3\1\2"[i]], 12);
    firn_scene_free(scene);
}

TEST(colours_without_alpha_are_opaque_and_stay_linear) {
    Model model = model_quad();
    model_add_accessor(&model, PRIMITIVE "attributes/COLOR_0", GLTF_U16,
                       "'type': 'VEC3', 'count': 4, 'normalized': true", (uint16_t[12]){[9] = 14149, 0, 65535}, 24);
    firn_scene *scene = model_load(&model);
    const float expected[] = {0.2159f, 0, 1, 1};
    for (int i = 0; i < 4; i++) assert_near(first_primitive(scene)->colors[12 + i], expected[i], 1e-5);
    firn_scene_free(scene);
}

TEST(points_and_lines_are_drawn_as_thin_solids_at_any_scale) {
    static const struct {
        int mode, triangles;
    } CASES[] = {{0, 4 * 8}, {1, 2 * 6}, {2, 4 * 6}, {3, 3 * 6}}; // Octahedra, and tubes of three sides.
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Model model = model_quad();
        model_set(&model, "meshes/0/primitives/0", "{'mode': %d, 'attributes': {'POSITION': 0}}", CASES[i].mode);
        model_set(&model, "nodes/0/scale", "[1000, 1000, 1000]");
        firn_scene *scene = model_load(&model);
        firn_scene_info info = firn_scene_describe(scene);
        assert_int_equal(info.triangles, CASES[i].triangles);
        assert_true(info.max[2] > 0.5 && info.max[2] < 10);
        const firn_primitive *solid = first_primitive(scene);
        for (const uint32_t *corner = solid->indices; corner < solid->indices + 3 * solid->triangle_count;
             corner += 3) {
            dvec3 points[3];
            for (size_t k = 0; k < 3; k++) points[k] = dvec3_widen(&solid->positions[3 * corner[k]]);
            dvec3 front = dvec3_cross(points[1] - points[0], points[2] - points[0]);
            assert_true(dvec3_dot(front, dvec3_widen(&solid->normals[3 * corner[0]])) > 0);
        }
        firn_scene_free(scene);
    }
}

TEST(transforms_compose_down_the_hierarchy_and_meshes_stay_shared) {
    Model model = model_quad();
    model_set(&model, "nodes",
              "[{'mesh': 0, 'children': [1], 'matrix': [-1,0,0,0, 0,0,1,0, 0,1,0,0, 10,20,30,1]},"
              " {'mesh': 0, 'translation': [1,0,0], 'rotation': [0,0,0.70710678,0.70710678], 'scale': [2,3,4]}]");
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->meshes.count, 1);
    assert_point(placed(scene, 0, (dvec3){1, 2, 3}), 9, 23, 32);
    assert_point(placed(scene, 1, (dvec3){1, 1, 1}), 12, 24, 32); // (2, 3, 4), (-3, 2, 4), (-2, 2, 4), then the matrix.
    firn_scene_free(scene);
}

TEST(a_very_deep_hierarchy_loads) {
    enum { DEPTH = 50'000 };
    Model model = model_quad();
    json_t *nodes = json_array();
    for (int i = 1; i <= DEPTH; i++)
        json_array_append_new(nodes, json_pack("{s[i]s[iii]}", "children", i, "translation", 1, 0, 0));
    json_array_append_new(nodes, json_pack("{si}", "mesh", 0));
    json_object_set_new(model.root, "nodes", nodes);
    firn_scene *scene = model_load(&model);
    assert_point(placed(scene, 0, (dvec3){}), DEPTH, 0, 0);
    firn_scene_free(scene);
}

TEST(only_the_default_scene_is_read) {
    Model model = model_quad();
    model_set(&model, "scene", "1");
    model_set(&model, "scenes", "[{'nodes': [1]}, {'nodes': [0]}]");
    model_set(&model, "nodes/1", "{'mesh': 1}");
    model_set(&model, "meshes/1", "{'primitives': [{'attributes': {'POSITION': 99}, 'material': 0}]}");
    model_set(&model, "materials/0", "{'normalTexture': {'index': 99}}");
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->meshes.count, 1);
    assert_int_equal(scene->instances.count, 1);
    firn_scene_free(scene);
}

TEST(a_file_without_scenes_shows_all_its_trees) {
    Model model = model_quad();
    model_set(&model, "scenes", "null");
    model_set(&model, "nodes", "[{'mesh': 0}, {'children': [0]}, {'mesh': 0}]");
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->instances.count, 2);
    firn_scene_free(scene);
}

TEST(gpu_instances_are_placed_inside_their_node_and_instead_of_it) {
    Model model = model_quad();
    model_set(&model, "nodes/0/scale", "[10, 10, 10]");
    model_add_accessor(&model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", GLTF_FLOAT,
                       "'type': 'VEC3', 'count': 2", (float[]){1, 0, 0, 0, 2, 0}, 24);
    model_add_accessor(&model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", GLTF_I8,
                       "'type': 'VEC4', 'count': 2, 'normalized': true", (int8_t[]){0, 0, 0, 127, 0, 0, 90, 90}, 8);
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->instances.count, 2);
    assert_point(placed(scene, 0, (dvec3){1, 0, 0}), 20, 0, 0);
    assert_point(placed(scene, 1, (dvec3){1, 0, 0}), 0, 30, 0);
    firn_scene_free(scene);
}

TEST(a_hidden_node_hides_the_meshes_and_lights_below_it_but_not_the_cameras) {
    Model model = model_quad();
    model_set(&model, "nodes/0", "{'children': [1], 'extensions': {'KHR_node_visibility': {'visible': false}}}");
    model_set(&model, "nodes/1", "{'mesh': 0, 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    model_set(&model, "cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}");
    model_set(&model, "extensions/KHR_lights_punctual/lights/0/type", "'point'");
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->meshes.count + scene->instances.count + scene->lights.count, 0);
    assert_int_equal(scene->cameras.count, 1);
    firn_scene_free(scene);
}

TEST(cameras_keep_the_files_order_and_further_placements_follow) {
    Model model = model_quad();
    model_set(&model, "scenes/0/nodes", "[2, 1, 0]");
    model_set(&model, "nodes",
              "[{'camera': 1, 'name': 'left'}, {'camera': 1, 'name': 'right'}, {'camera': 0, 'name': 'node'}]");
    model_set(&model, "cameras",
              "[{'name': 'own', 'type': 'perspective', 'perspective': {'yfov': 0.5, 'znear': 0.25}},"
              " {'type': 'orthographic', 'orthographic': {'xmag': 3, 'ymag': 2, 'znear': 0, 'zfar': 9}}]");
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->cameras.count, 3);
    const firn_camera *cameras = scene->cameras.at;
    assert_string_equal(cameras[0].name, "own");
    assert_string_equal(cameras[1].name, "left");
    assert_string_equal(cameras[2].name, "right");
    assert_true(cameras[0].fov == 0.5 && cameras[0].near == 0.25 && cameras[0].far == 0 && cameras[0].aspect == 0);
    assert_int_equal(cameras[1].projection, FIRN_ORTHOGRAPHIC);
    assert_true(cameras[1].height == 4 && cameras[1].aspect == 1.5 && cameras[1].far == 9);
    firn_scene_free(scene);
}

TEST(a_light_shines_along_minus_z_whatever_the_scale) {
    Model model = model_quad();
    model_set(&model, "nodes/0",
              "{'translation': [1,2,3], 'rotation': [-0.70710678,0,0,0.70710678], 'scale': [5,5,5],"
              " 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    model_set(&model, "extensions/KHR_lights_punctual/lights/0",
              "{'type': 'spot', 'color': [1, 0.5, 0], 'intensity': 8, 'range': 7, 'spot': {'innerConeAngle': 0.25}}");
    firn_scene *scene = model_load(&model);
    const firn_light *light = &scene->lights.at[0];
    assert_int_equal(light->type, FIRN_LIGHT_SPOT);
    assert_point(dvec3_load(light->position), 1, 2, 3);
    assert_point(dvec3_load(light->direction), 0, -1, 0);
    assert_point(dvec3_widen(light->intensity), 8, 4, 0);
    assert_true(light->range == 7 && light->inner_angle == 0.25f && light->outer_angle == (float)M_PI_4);
    firn_scene_free(scene);
}

TEST(an_unusable_camera_or_light_is_named_and_the_model_still_loads) {
    Model model = model_quad();
    model_set(&model, "nodes/0", "{'mesh': 0, 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    model_set(&model, "cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 45, 'znear': 1}}");
    model_set(&model, "extensions/KHR_lights_punctual/lights/0", "{'type': 'point', 'intensity': -1}");
    const char *warnings = capture_warnings();
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->cameras.count + scene->lights.count, 0);
    assert_contains(warnings, "nodes[0]: its camera is left out: a camera's field of view");
    assert_contains(warnings, "nodes[0]: its light is left out: a light's intensity");
    firn_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantized_positions_match_the_float_ones),
        cmocka_unit_test(interleaved_floats_are_read_even_where_they_are_not_aligned),
        cmocka_unit_test(sparse_elements_overwrite_a_view_or_zeros),
        cmocka_unit_test(indices_have_any_size_or_are_absent),
        cmocka_unit_test(strips_and_fans_wind_as_the_specification_says),
        cmocka_unit_test(a_primitive_keeps_only_its_own_vertices_of_a_shared_accessor),
        cmocka_unit_test(colours_without_alpha_are_opaque_and_stay_linear),
        cmocka_unit_test(points_and_lines_are_drawn_as_thin_solids_at_any_scale),
        cmocka_unit_test(transforms_compose_down_the_hierarchy_and_meshes_stay_shared),
        cmocka_unit_test(a_very_deep_hierarchy_loads),
        cmocka_unit_test(only_the_default_scene_is_read),
        cmocka_unit_test(a_file_without_scenes_shows_all_its_trees),
        cmocka_unit_test(gpu_instances_are_placed_inside_their_node_and_instead_of_it),
        cmocka_unit_test(a_hidden_node_hides_the_meshes_and_lights_below_it_but_not_the_cameras),
        cmocka_unit_test(cameras_keep_the_files_order_and_further_placements_follow),
        cmocka_unit_test(a_light_shines_along_minus_z_whatever_the_scale),
        cmocka_unit_test(an_unusable_camera_or_light_is_named_and_the_model_still_loads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
