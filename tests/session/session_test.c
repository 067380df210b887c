// A session against firn_render, on each device.
#include <string.h>

#include "render/props.h"
#include "render/session.h"
#include "support/gltf_builder.h"

enum { WIDTH = 40, HEIGHT = 24, PIXELS = WIDTH * HEIGHT, GROUND = 24 };
enum { STONE = 1, LAVA = 2 };
static const firn_material_id BALL = {2};

// The session has one device, and the renders that it is compared with another.
typedef struct {
    firn_device_options options;
    firn_device *device, *witness;
    firn_scene *scene;
    firn_volume *volume;
    firn_settings settings;
    firn_session *session;
    firn_error error;
} Studio;

// Rough ground of many distinct nodes with a glowing voxel far from its middle, a square, a ball and a lamp.
static void build_scene(Studio *studio) {
    firn_error *error = &studio->error;
    firn_voxel_material stone = firn_voxel_material_default(), lava = stone;
    lava.emission[0] = 20;
    studio->volume = firn_volume_create(error);
    assert_int_equal(firn_volume_add_material(studio->volume, "stone", &stone, error), STONE);
    assert_int_equal(firn_volume_add_material(studio->volume, "lava", &lava, error), LAVA);
    uint64_t seed = 1;
    for (int32_t x = -GROUND; x < GROUND; x++)
        for (int32_t z = -GROUND; z < GROUND; z++)
            for (int32_t y = -40; y < 0; y++)
                if (y == -1 || random_float(&seed) < 0.2f)
                    assert_ok(firn_volume_set(studio->volume, (int32_t[]){x, y, z}, STONE, error), *error);
    assert_ok(firn_volume_set(studio->volume, (int32_t[]){-6, 0, -3}, LAVA, error), *error);
    assert_ok(firn_volume_set(studio->volume, (int32_t[]){6, 1, -9}, STONE, error), *error);

    studio->scene = props_scene();
    firn_transform place = firn_transform_identity();
    place.rows[0][3] = 4;
    place.rows[1][3] = 1;
    props_add_square(studio->scene, place, 0);
    firn_material paint = firn_material_default();
    paint.metallic = 0;
    firn_sphere ball = {{-3, 1, 0}, 1, firn_scene_add_material(studio->scene, &paint, error)};
    assert_int_equal(ball.material.id, BALL.id);
    firn_light lamp = {FIRN_LIGHT_POINT, .position = {0, 5, 3}, .intensity = {20, 20, 20}};
    assert_ok(firn_scene_add_sphere(studio->scene, &ball, error) && firn_scene_add_light(studio->scene, &lamp, error) &&
                  firn_scene_add_volume(studio->scene, studio->volume, nullptr, error),
              *error);
}

static int open_studio(void **state) {
    Studio *studio = *state;
    build_scene(studio);
    studio->settings = SETTINGS("size", "40x24", "spp", "3", "bounces", "2", "eye", "0.5,1.5,12", "target", "0.5,1.5,0",
                                "fov", "40", "env", "studio");
    studio->device = firn_device_open(&studio->options, &studio->error);
    studio->witness = firn_device_open(&studio->options, &studio->error);
    studio->session = firn_session_begin(studio->device, studio->scene, &studio->settings, &studio->error);
    assert_ok(studio->witness && studio->session, studio->error);
    return 0;
}

static int close_studio(void **state) {
    Studio *studio = *state;
    firn_session_end(studio->session);
    firn_device_close(studio->device);
    firn_device_close(studio->witness);
    firn_scene_free(studio->scene);
    firn_volume_free(studio->volume);
    return 0;
}

static firn_frame run_to_end(Studio *studio) {
    firn_frame frame = {};
    while (!frame.finished)
        assert_ok(firn_session_advance(studio->session, 0.02, &studio->error) &&
                      firn_session_frame(studio->session, true, &frame, &studio->error),
                  studio->error);
    return frame;
}

// The number of pixels in which the session's finished picture is further than `tolerance` from firn_render's.
static int pixels_apart(Studio *studio, float tolerance) {
    run_to_end(studio);
    firn_image *got = firn_session_image(studio->session, &studio->error);
    firn_image *expected = firn_render(studio->witness, studio->scene, &studio->settings, &studio->error);
    assert_ok(got && expected, studio->error);
    firn_stats stats = firn_image_stats(expected);
    assert_int_equal(firn_image_stats(got).width, stats.width);
    assert_int_equal(firn_image_stats(got).spp, stats.spp);
    int count = 0;
    for (uint32_t i = 0; i < stats.width * stats.height; i++) {
        bool near = true;
        for (uint32_t c = 4 * i; c < 4 * i + 4; c++)
            near &= fabsf(firn_image_pixels(got)[c] - firn_image_pixels(expected)[c]) <= tolerance;
        count += !near;
    }
    firn_image_free(got);
    firn_image_free(expected);
    return count;
}

#define assert_same_bits(studio) assert_int_equal(pixels_apart(studio, 0), 0)

static void change(Studio *studio, const char *name, const char *text) {
    assert_ok(firn_settings_set(&studio->settings, name, text, &studio->error) &&
                  firn_session_change(studio->session, &studio->settings, &studio->error),
              studio->error);
}

static void edit(Studio *studio, int32_t x, int32_t y, int32_t z, firn_voxel voxel) {
    assert_ok(firn_volume_set(studio->volume, (int32_t[]){x, y, z}, voxel, &studio->error) &&
                  firn_scene_set_volume(studio->scene, 0, studio->volume, &studio->error),
              studio->error);
}

static uint64_t uploaded(Studio *studio) {
    assert_ok(firn_session_advance(studio->session, 0, &studio->error), studio->error);
    return firn_session_describe(studio->session).uploaded_bytes;
}

TEST(after_any_change_of_settings_the_bits_are_a_renders) {
    Studio *studio = *state;
    assert_same_bits(studio);
    const char *const changes[][2] = {
        {"size", "57x31"}, {"target", "3,0,0"}, {"filter", "box"},     {"env", "sky"},       {"sun", "-40,20"},
        {"size", "16x16"}, {"bounces", "4"},    {"env-strength", "2"}, {"env", "0.5,1,0.2"}, {"spp", "5"},
        {"env", "none"},   {"env", "studio"},   {"fog", "0.02"},       {"fog-height", "4"},  {"fog", "0"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        change(studio, changes[i][0], changes[i][1]);
        if (i % 3 != 0) assert_same_bits(studio);
    }
}

TEST(a_moved_camera_uploads_no_scene_and_keeps_its_precision) {
    Studio *studio = *state;
    uint64_t before = uploaded(studio);
    change(studio, "eye", "6,3,9");
    assert_true(uploaded(studio) - before < 4096);
    assert_true(pixels_apart(studio, 0.01f) < PIXELS / 50);
    change(studio, "eye", "0.5,1.5,12");
    assert_same_bits(studio);

    // A floating-point step at this distance is a whole voxel.
    const int32_t far = 20'000'000;
    edit(studio, far, 0, 0, STONE);
    change(studio, "target", "20000000,0,0");
    change(studio, "eye", "20000003,2,4");
    assert_same_bits(studio);
}

TEST(after_a_change_of_material_or_light_the_bits_are_a_renders) {
    Studio *studio = *state;
    uint64_t before = uploaded(studio);
    firn_material paint = *firn_scene_material(studio->scene, BALL);
    firn_light lamp = *firn_scene_light(studio->scene, 0);
    for (int step = 0; step < 4; step++) {
        paint.base_color[1] = 0.2f * (float)step;
        paint.emission[2] = step == 1 || step == 2 ? 5 : 0;
        lamp.position[0] += 1;
        lamp.type = step == 2 ? FIRN_LIGHT_DIRECTIONAL : FIRN_LIGHT_POINT;
        assert_ok(firn_scene_set_material(studio->scene, (firn_material_id){1 + step / 2}, &paint, &studio->error),
                  studio->error);
        assert_same_bits(studio);
        assert_ok(firn_scene_set_light(studio->scene, 0, &lamp, &studio->error), studio->error);
        assert_same_bits(studio);
    }
    assert_true(uploaded(studio) - before <= before / 4);
    assert_ok(firn_scene_add_sphere(studio->scene, &(firn_sphere){{1, 1, 2}, 0.5, BALL}, &studio->error),
              studio->error);
    assert_same_bits(studio);
}

TEST(an_edit_uploads_little_and_shows_in_the_next_frame) {
    Studio *studio = *state;
    firn_volume *original = firn_volume_snapshot(studio->volume, &studio->error);
    edit(studio, 0, 0, 0, STONE);
    uint64_t before = uploaded(studio);
    run_to_end(studio);
    edit(studio, 1, 0, 0, STONE);
    firn_frame frame;
    assert_ok(firn_session_frame(studio->session, true, &frame, &studio->error), studio->error);
    assert_false(frame.current);
    assert_true(uploaded(studio) - before < 16384);
    for (uint64_t stale = frame.number; frame.number == stale;)
        assert_ok(firn_session_frame(studio->session, true, &frame, &studio->error) &&
                      firn_session_advance(studio->session, 0, &studio->error),
                  studio->error);
    assert_true(frame.current);
    assert_same_bits(studio);

    edit(studio, -6, 0, -2, STONE); // Covers a glowing face.
    assert_same_bits(studio);
    edit(studio, 2, 0, 3, LAVA);
    assert_same_bits(studio);
    edit(studio, 1, 3, 1, STONE); // Above the volume's box.
    assert_same_bits(studio);
    firn_voxel_material moss = {.color = {0.1f, 0.6f, 0.1f}, .roughness = 1, .ior = 1.5f, .attenuation_distance = 1};
    edit(studio, 0, 1, 2, firn_volume_add_material(studio->volume, "moss", &moss, &studio->error));
    assert_same_bits(studio);
    assert_ok(firn_scene_set_volume(studio->scene, 0, original, &studio->error), studio->error);
    assert_same_bits(studio);
    firn_volume_free(original);
}

TEST(the_bounds_follow_edits_inside_and_at_the_edge) {
    Studio *studio = *state;
    const struct {
        int32_t y;
        firn_voxel voxel;
        double top;
    } edits[] = {{9, STONE, 10}, {8, STONE, 10}, {9, 0, 9}, {5, STONE, 9}, {8, 0, 6}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        edit(studio, 0, edits[i].y, 0, edits[i].voxel);
        assert_near(firn_scene_describe(studio->scene).max[1], edits[i].top, 0);
    }
}

TEST(a_finished_frame_is_the_picture_that_a_file_would_hold) {
    Studio *studio = *state;
    const char *const changes[][2] = {
        {"env-strength", "30"}, {"tonemap", "agx"}, {"transparent", "on"}, {"exposure", "-3"}, {"tonemap", "aces"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        change(studio, changes[i][0], changes[i][1]);
        uint8_t shown[4 * PIXELS], expected[4 * PIXELS];
        memcpy(shown, run_to_end(studio).rgba, sizeof shown);
        firn_image *image = firn_session_image(studio->session, &studio->error);
        assert_ok(image, studio->error);
        firn_image_display(image, expected);
        firn_image_free(image);
        for (size_t k = 0; k < sizeof shown; k++) assert_near(shown[k], expected[k], 1);
    }
}

static firn_pick pick(Studio *studio, double x, double y) {
    firn_pick found;
    assert_ok(firn_session_pick(studio->session, x, y, &found, &studio->error), studio->error);
    return found;
}

TEST(a_pick_names_what_is_there) {
    Studio *studio = *state;
    assert_false(pick(studio, 0.5, 0.5).found);
    edit(studio, 0, 1, 1, LAVA);
    firn_pick voxel = pick(studio, 0.5, 0.5);
    assert_int_equal(voxel.voxel, LAVA);
    assert_memory_equal(voxel.cell, ((int32_t[]){0, 1, 1}), sizeof voxel.cell);
    assert_memory_equal(voxel.normal, ((int32_t[]){0, 0, 1}), sizeof voxel.normal);
    assert_near(voxel.depth, 10, 1e-4);

    // The front of the ball is at -3, 1, 1.
    double half_height = 11 * tan(20 * M_PI / 180), half_width = half_height * WIDTH / HEIGHT;
    firn_pick ball = pick(studio, 0.5 - 3.5 / half_width / 2, 0.5 + 0.5 / half_height / 2);
    assert_int_equal(ball.material.id, BALL.id);
    assert_near(ball.depth, 11, 1e-3);
    for (int i = 0; i < 3; i++) assert_near(ball.position[i], ((double[]){-3, 1, 1})[i], 1e-3);
}

TEST(a_change_that_fails_leaves_the_earlier_settings) {
    Studio *studio = *state;
    firn_settings bad = studio->settings;
    bad.env = "absent.hdr";
    bad.eye[0] = 5;
    assert_false(firn_session_change(studio->session, &bad, &studio->error));
    assert_contains(studio->error.message, "absent.hdr");
    assert_same_bits(studio);
}

TEST(a_busy_vulkan_device_refuses_a_second_render) {
    Studio *studio = *state;
    assert_null(firn_render(studio->device, studio->scene, &studio->settings, &studio->error));
    assert_contains(studio->error.message, "busy");
    assert_same_bits(studio);
}

TEST(data_modes_and_light_take_turns) {
    Studio *studio = *state;
    const char *const modes[] = {"depth", "steps", "realtime", "path"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        change(studio, "mode", modes[i]);
        assert_same_bits(studio);
    }
}

TEST(the_ground_comes_and_goes_and_outlasts_other_changes) {
    Studio *studio = *state;
    change(studio, "target", "0,-40,0");
    change(studio, "eye", "0,-20,100");
    change(studio, "ground", "on");
    firn_pick floor = pick(studio, 0.5, 1);
    assert_true(floor.found && floor.material.id == 0 && floor.voxel == 0);
    assert_near(floor.position[1], -40, 0.01);
    assert_same_bits(studio);
    assert_ok(firn_scene_set_material(studio->scene, BALL, &(firn_material){.ior = 1.5f, .attenuation_distance = 1},
                                      &studio->error),
              studio->error);
    assert_same_bits(studio);
    edit(studio, 0, -50, 0, STONE);
    assert_same_bits(studio);
    change(studio, "ground", "off");
    assert_same_bits(studio);
}

TEST(real_time_frames_follow_light_and_edits) {
    Studio *studio = *state;
    const char *const changes[][2] = {{"mode", "realtime"}, {"env", "sky"}, {"env-strength", "3"}, {"size", "48x32"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        change(studio, changes[i][0], changes[i][1]);
        assert_same_bits(studio);
    }
    edit(studio, 0, 0, 0, STONE);
    assert_same_bits(studio);
    change(studio, "mode", "path");
    assert_same_bits(studio);
}

// In two seconds, one quad glides and grows from nothing, and a glowing one bends a corner.
static void add_actors(Studio *studio) {
    Model model = model_quad();
    model_add_accessor(&model, PRIMITIVE "targets/0/POSITION", GLTF_FLOAT, "'type': 'VEC3', 'count': 4",
                       (float[12]){[6] = 2, [7] = 2, [8] = 1}, 48);
    model_set(&model, "materials/0/emissiveFactor", "[1, 0.5, 0]");
    model_set(&model, PRIMITIVE "material", "0");
    model_set(&model, "meshes/1", "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 3}]}");
    model_set(&model, "nodes", "[{'mesh': 0, 'translation': [0, 1, 3]}, {'mesh': 1}]");
    model_set(&model, "scenes/0/nodes", "[0, 1]");
    model_set(&model, "animations/0",
              "{'samplers': [{}, {}], 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}},"
              " {'sampler': 1, 'target': {'node': 1, 'path': 'translation'}}, {'sampler': 1, 'target': {'node': 1, "
              "'path': 'scale'}}]}");
    const char *scalars = "'type': 'SCALAR', 'count': 2";
    model_add_accessor(&model, "animations/0/samplers/0/input", GLTF_FLOAT, scalars, (float[]){0, 2}, 8);
    model_add_accessor(&model, "animations/0/samplers/1/input", GLTF_FLOAT, scalars, (float[]){0, 2}, 8);
    model_add_accessor(&model, "animations/0/samplers/0/output", GLTF_FLOAT, scalars, (float[]){0, 1}, 8);
    model_add_accessor(&model, "animations/0/samplers/1/output", GLTF_FLOAT, "'type': 'VEC3', 'count': 2",
                       (float[]){0, 0, 0, -2, 2, 2}, 24);
    // The ceiling keeps the scene's box, and so the origin, the same in every pose.
    edit(studio, 0, 9, 0, STONE);
    assert_ok(firn_scene_add_file(studio->scene, model_save(&model, "actors.glb"), nullptr, &studio->error),
              studio->error);
}

TEST(a_pose_keeps_the_stage_and_gives_a_renders_bits) {
    Studio *studio = *state;
    add_actors(studio);
    const struct {
        double seconds;
        bool in_place; // Not where the quad appears or vanishes.
    } poses[] = {{0, false}, {0.5, false}, {2, true}, {1, true}, {0, false}};
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        uint64_t before = uploaded(studio), stages = studio->session->shot.stages;
        assert_ok(firn_scene_pose(studio->scene, nullptr, poses[i].seconds, &studio->error), studio->error);
        assert_same_bits(studio);
        if (poses[i].in_place) assert_true(studio->session->shot.stages == stages && uploaded(studio) - before < 16384);
    }
}

#define ON(studio, test) {#test " on " #studio, test, open_studio, close_studio, &studio}
#define ON_BOTH(test) ON(cpu, test), ON(bvh, test)

int main(void) {
    static Studio cpu = {.options.type = FIRN_DEVICE_CPU},
                  bvh = {.options = {.type = FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_BVH}},
                  query = {.options = {.type = FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_QUERY}};
    const struct CMUnitTest tests[] = {
        ON_BOTH(after_any_change_of_settings_the_bits_are_a_renders),
        ON_BOTH(a_moved_camera_uploads_no_scene_and_keeps_its_precision),
        ON_BOTH(after_a_change_of_material_or_light_the_bits_are_a_renders),
        ON_BOTH(an_edit_uploads_little_and_shows_in_the_next_frame),
        ON(query, an_edit_uploads_little_and_shows_in_the_next_frame),
        ON_BOTH(a_finished_frame_is_the_picture_that_a_file_would_hold),
        ON_BOTH(a_pick_names_what_is_there),
        ON(cpu, a_change_that_fails_leaves_the_earlier_settings),
        ON(cpu, data_modes_and_light_take_turns),
        ON(cpu, the_ground_comes_and_goes_and_outlasts_other_changes),
        ON_BOTH(real_time_frames_follow_light_and_edits),
        ON_BOTH(a_pose_keeps_the_stage_and_gives_a_renders_bits),
        ON(query, a_pose_keeps_the_stage_and_gives_a_renders_bits),
        ON(cpu, the_bounds_follow_edits_inside_and_at_the_edge),
        ON(bvh, a_busy_vulkan_device_refuses_a_second_render),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
