// Skins, morph targets and animation, against values worked out by hand from the glTF specification.
#include "scene/scene.h"
#include "scene/view.h"
#include "support/gltf_builder.h"

#define HALF_ROOT 0.70710678f
#define FLOATS(...) (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__})

typedef struct {
    int animation, node;
    const char *path, *interpolation;
} Channel;

// An animation of one channel, with keys at 1 and 3 seconds.
static void animate(Model *model, Channel channel, const float *values, size_t size) {
    size_t width = channel.path[0] == 'r' ? 4 : channel.path[0] == 'w' ? 1 : 3;
    char place[64], members[64];
    snprintf(place, sizeof place, "animations/%d", channel.animation);
    model_set(model, place,
              "{'name': 'take %d', 'samplers': [{'interpolation': '%s'}],"
              " 'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}]}",
              channel.animation, channel.interpolation, channel.node, channel.path);
    snprintf(place, sizeof place, "animations/%d/samplers/0/input", channel.animation);
    model_add_accessor(model, place, GLTF_FLOAT, "'type': 'SCALAR', 'count': 2", FLOATS(1, 3));
    snprintf(place, sizeof place, "animations/%d/samplers/0/output", channel.animation);
    const char *type = width == 4 ? "VEC4" : width == 3 ? "VEC3" : "SCALAR";
    snprintf(members, sizeof members, "'type': '%s', 'count': %zu", type, size / sizeof(float) / width);
    model_add_accessor(model, place, GLTF_FLOAT, members, values, size);
}

static void pose(firn_scene *scene, const char *animation, double seconds) {
    firn_error error = {};
    assert_ok(firn_scene_pose(scene, animation, seconds, &error), error);
}

static void assert_vector(dvec3 v, double x, double y, double z) {
    assert_near(dvec3_length(v - (dvec3){x, y, z}), 0, 1e-5);
}

static const firn_primitive *shown(const firn_scene *scene, size_t instance) {
    return scene->meshes.at[scene->instances.at[instance].mesh].primitives;
}

// The quad's corner 2, which is at (1, 1, 0) at rest.
static dvec3 corner(const firn_scene *scene, size_t instance) {
    return transform_point(&scene->instances.at[instance].transform,
                           dvec3_widen(&shown(scene, instance)->positions[6]));
}

TEST(each_interpolation_gives_the_value_of_its_formula_and_time_clamps) {
    // A quarter of the way, the Hermite weights of p0, b0, p1 and a1 are 27/32, 9/64, 5/32 and -3/64, and slopes count
    // twice for keys 2 s apart: 27/32 * 2 + 9/64 * 2 * 8 + 5/32 * 10 - 3/64 * 2 * 16 = 4.
    static const struct {
        const char *interpolation;
        float values[18];
        size_t count;
        double quarter;
    } CASES[] = {{"STEP", {2, 0, 0, 6, 0, 0}, 6, 2},
                 {"LINEAR", {2, 0, 0, 6, 0, 0}, 6, 3},
                 {"CUBICSPLINE", {[0] = 99, [3] = 2, [6] = 8, [9] = 16, [12] = 10, [15] = 99}, 18, 4}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Model model = model_quad();
        animate(&model, (Channel){0, 0, "translation", CASES[i].interpolation}, CASES[i].values, 4 * CASES[i].count);
        firn_scene *scene = model_load(&model);
        const double last = CASES[i].count == 6 ? 6 : 10;
        const double due[][2] = {{-5, 2}, {1.5, CASES[i].quarter}, {3, last}, {1e9, last}, {(double)NAN, 0}};
        for (size_t k = 0; k < COUNT_OF(due); k++) {
            pose(scene, nullptr, due[k][0]);
            assert_vector(corner(scene, 0), 1 + due[k][1], 1, 0);
        }
        firn_scene_free(scene);
    }
}

TEST(a_rotation_turns_evenly_along_the_shorter_arc_and_keeps_the_other_parts) {
    Model model = model_quad();
    model_set(&model, "nodes/0/scale", "[2, 0, 1]");
    animate(&model, (Channel){0, 0, "rotation", "LINEAR"}, FLOATS(0, 0, 0, 1, 0, 0, -HALF_ROOT, -HALF_ROOT));
    firn_scene *scene = model_load(&model);
    pose(scene, "0", 1.5);
    assert_vector(corner(scene, 0), 2 * cos(M_PI / 8), 2 * sin(M_PI / 8), 0);
    firn_scene_free(scene);
}

TEST(cameras_and_lights_follow_their_nodes) {
    Model model = model_quad();
    model_set(&model, "nodes/0/children", "[1]");
    model_set(&model, "nodes/1",
              "{'camera': 0, 'translation': [0, 0, 5], 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    model_set(&model, "cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}");
    model_set(&model, "extensions/KHR_lights_punctual/lights/0/type", "'spot'");
    animate(&model, (Channel){0, 0, "rotation", "LINEAR"}, FLOATS(0, 0, 0, 1, 0, HALF_ROOT, 0, HALF_ROOT));
    firn_scene *scene = model_load(&model);
    pose(scene, "take 0", 3);
    assert_vector(transform_column(&firn_scene_camera(scene, 0)->transform, 3), 5, 0, 0);
    assert_vector(dvec3_load(firn_scene_light(scene, 0)->position), 5, 0, 0);
    assert_vector(dvec3_load(firn_scene_light(scene, 0)->direction), -1, 0, 0);
    firn_scene_free(scene);
}

// Its first target lifts corner 2 by 1 in Z, and its second moves it by 1 in X.
static Model morphing_quad(void) {
    Model model = model_quad();
    model_add_accessor(&model, PRIMITIVE "targets/0/POSITION", GLTF_FLOAT, "'type': 'VEC3', 'count': 4",
                       FLOATS([8] = 1, [11] = 0));
    model_add_accessor(&model, PRIMITIVE "targets/1/POSITION", GLTF_FLOAT, "'type': 'VEC3', 'count': 4",
                       FLOATS([6] = 1, [11] = 0));
    model_set(&model, "meshes/0/weights", "[0.5, 0]");
    return model;
}

TEST(weights_come_from_the_animation_then_the_node_then_the_mesh) {
    Model model = morphing_quad();
    model_set(&model, "nodes", "[{'mesh': 0}, {'mesh': 0, 'weights': [0, 2]}, {'mesh': 0}, {'mesh': 0}]");
    model_set(&model, "scenes/0/nodes", "[0, 1, 2, 3]");
    animate(&model, (Channel){0, 2, "weights", "LINEAR"}, FLOATS(0, 0, 1, -1));
    firn_scene *scene = model_load(&model);
    assert_vector(corner(scene, 2), 1, 1, 0.5);
    assert_int_equal(scene->instances.at[3].mesh, scene->instances.at[0].mesh);

    const float *still = shown(scene, 1)->positions;
    pose(scene, nullptr, 1.5);
    assert_vector(corner(scene, 0), 1, 1, 0.5);
    assert_vector(corner(scene, 1), 3, 1, 0);
    assert_vector(corner(scene, 2), 0.75, 1, 0.25);
    assert_ptr_equal(shown(scene, 1)->positions, still); // What did not move is not made anew.
    firn_scene_free(scene);
}

// Nodes 1 and 2 are the joints. Corner 2 hangs on both, a quarter and three quarters; the others on the first.
static void add_skin(Model *model) {
    model_set(model, "nodes", "[{'mesh': 0, 'skin': 0, 'translation': [50, 50, 50]}, {}, {}]");
    model_set(model, "scenes/0/nodes", "[0, 1, 2]");
    model_set(model, "skins/0/joints", "[1, 2]");
    model_add_accessor(model, PRIMITIVE "attributes/JOINTS_0", GLTF_U8, "'type': 'VEC4', 'count': 4",
                       (uint8_t[16]){[9] = 1, [10] = 200}, 16);
    model_add_accessor(model, PRIMITIVE "attributes/WEIGHTS_0", GLTF_FLOAT, "'type': 'VEC4', 'count': 4",
                       FLOATS(1, 0, 0, 0, 1, 0, 0, 0, 0.25f, 0.75f, 0, 0, 1, 0, 0, 0));
}

TEST(a_skin_blends_its_joints_after_morphing_and_ignores_its_own_node) {
    Model model = morphing_quad();
    add_skin(&model);
    model_add_accessor(&model, "skins/0/inverseBindMatrices", GLTF_FLOAT, "'type': 'MAT4', 'count': 2",
                       FLOATS([0] = 1, [5] = 1, [10] = 1, [15] = 1, [16] = 1, [21] = 1, [26] = 1, [29] = -1, [31] = 1));
    model_set(&model, "nodes/2/translation", "[0, 1, 0]");
    animate(&model, (Channel){0, 2, "rotation", "STEP"}, FLOATS(0, 0, 0, 1, HALF_ROOT, 0, 0, HALF_ROOT));
    firn_scene *scene = model_load(&model);
    assert_vector(corner(scene, 0), 1, 1, 0.5);

    pose(scene, nullptr, 3); // The second joint alone would take the corner to (1, 0.5, 0), and its normal to -Y.
    assert_vector(corner(scene, 0), 1, 0.625, 0.125);
    assert_vector(dvec3_widen(&shown(scene, 0)->normals[6]), 0, -3 / sqrt(10), 1 / sqrt(10));
    firn_scene_free(scene);
}

TEST(the_fitted_camera_shows_all_of_a_skin_whose_joints_scale_by_100) {
    Model model = model_quad();
    add_skin(&model);
    model_set(&model, "nodes/1/scale", "[100, 100, 100]");
    model_set(&model, "nodes/2/scale", "[100, 100, 100]");
    firn_scene *scene = model_load(&model);
    firn_settings settings = firn_settings_default();
    firn_error error;
    View view;
    assert_ok(view_choose(scene, &settings, &view, &error), error);
    firn_transform to_camera = transform_inverse(&view.transform);
    double widest = 0;
    for (size_t i = 0; i < 4; i++) {
        dvec3 seen = transform_point(&to_camera, 100 * dvec3_widen(&QUAD_POSITIONS[3 * i]));
        assert_true(-seen.z > view.near && -seen.z < view.far);
        for (int axis = 0; axis < 2; axis++) widest = fmax(widest, fabs(seen[axis] / seen.z) / view.half_extent[axis]);
    }
    assert_true(widest > 0.5 && widest < 1);
    firn_scene_free(scene);
}

TEST(a_mirrored_skin_keeps_its_front) {
    Model model = model_quad();
    add_skin(&model);
    model_set(&model, "nodes/3", "{'children': [0, 1, 2], 'scale': [1, -1, 1]}");
    model_set(&model, "scenes/0/nodes", "[3]");
    firn_scene *scene = model_load(&model);
    assert_vector(corner(scene, 0), 1, -1, 0);
    assert_true(transform_determinant(&scene->instances.at[0].transform) < 0);
    firn_scene_free(scene);
}

TEST(a_time_alone_plays_the_animations_that_do_not_compete) {
    Model model = model_quad();
    animate(&model, (Channel){0, 0, "translation", "STEP"}, FLOATS(1, 0, 0, 1, 0, 0));
    animate(&model, (Channel){1, 0, "translation", "STEP"}, FLOATS(7, 0, 0, 7, 0, 0));
    animate(&model, (Channel){2, 0, "scale", "STEP"}, FLOATS(1, 3, 1, 1, 3, 1));
    firn_scene *scene = model_load(&model);
    pose(scene, nullptr, 0);
    assert_vector(corner(scene, 0), 2, 3, 0);
    pose(scene, "take 1", (double)NAN);
    assert_vector(corner(scene, 0), 8, 1, 0);

    firn_animation about;
    assert_true(firn_scene_animation(scene, 2, &about) && about.seconds == 3 &&
                !firn_scene_animation(scene, 3, &about));
    firn_error error;
    assert_false(firn_scene_pose(scene, "tkae 2", 0, &error));
    assert_contains(error.message, "did you mean 'take 2'");
    firn_scene_free(scene);
}

TEST(a_sampler_that_lacks_values_is_left_out_with_a_warning) {
    Model model = model_quad();
    animate(&model, (Channel){0, 0, "translation", "CUBICSPLINE"}, FLOATS(1, 0, 0, 1, 0, 0));
    const char *warnings = capture_warnings();
    firn_scene *scene = model_load(&model);
    assert_contains(warnings, "animations[0].samplers[0]");
    pose(scene, nullptr, 2);
    assert_vector(corner(scene, 0), 1, 1, 0);
    firn_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_gives_the_value_of_its_formula_and_time_clamps),
        cmocka_unit_test(a_rotation_turns_evenly_along_the_shorter_arc_and_keeps_the_other_parts),
        cmocka_unit_test(cameras_and_lights_follow_their_nodes),
        cmocka_unit_test(weights_come_from_the_animation_then_the_node_then_the_mesh),
        cmocka_unit_test(a_skin_blends_its_joints_after_morphing_and_ignores_its_own_node),
        cmocka_unit_test(the_fitted_camera_shows_all_of_a_skin_whose_joints_scale_by_100),
        cmocka_unit_test(a_mirrored_skin_keeps_its_front),
        cmocka_unit_test(a_time_alone_plays_the_animations_that_do_not_compete),
        cmocka_unit_test(a_sampler_that_lacks_values_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
