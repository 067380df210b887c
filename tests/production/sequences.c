#include "production/suites.h"
#include "support/gltf_builder.h"

static firn_job *begin(firn_scene *scene, firn_settings settings, firn_job_options options) {
    firn_error error;
    firn_job *job = firn_job_begin(rigs_device(), scene, &settings, &options, &error);
    assert_ok(job, error);
    return job;
}

static const firn_image *picture(firn_job *job, uint32_t index) {
    firn_error error;
    return rigs_keep(firn_job_render(job, index, &error), &error);
}

static dvec3 eye_of(firn_job *job, uint32_t index) {
    firn_camera camera;
    firn_error error;
    assert_ok(firn_job_camera(job, index, &camera, (uint32_t[2]){}, &error), error);
    return transform_column(&camera.transform, 3);
}

// Something shows, and nothing touches the picture's edge.
static void assert_framed(const firn_image *image) {
    double inside = 0;
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            inside += alpha_at(image, x, y);
            if (x == 0 || y == 0 || x + 1 == image->width || y + 1 == image->height)
                assert_near(alpha_at(image, x, y), 0, 0);
        }
    assert_true(inside > 1);
}

TEST(a_turntable_shows_what_single_views_do_and_no_later_scene_compiles) {
    firn_scene *scene = still_life();
    const char *const EYES[] = {"0,1.5,4", "4,1.5,0", "0,1.5,-4", "-4,1.5,0"};
    const firn_image *views[4];
    firn_job *job = begin(scene, rigs_settings(STILL_LIFE "--spp 4 --exposure 0"), (firn_job_options){.turntable = 4});
    for (uint32_t i = 0; i < 4; i++) views[i] = picture(job, i);
    firn_job_end(job);
    for (uint32_t i = 0; i < 4; i++) {
        const firn_image *single = RENDER(scene, STILL_LIFE "--spp 4 --eye %s", EYES[i]);
        assert_alike(views[i], single, 4, 0.02);
        assert_true(single->stats.seconds.compile == 0); // The device has kept its pipelines.
    }
}

TEST(a_fitted_turntable_keeps_its_distance_and_holds_a_long_model_from_every_side) {
    rigs_only("cpu");
    firn_scene *scene = rigs_scene();
    add_box(scene, matte(grey(0.5)), xyz(9, 0, -4), xyz(11, 1, 4));
    firn_job *job = begin(scene, rigs_settings("--size 40x40 --spp 2 --orbit 0,10 --transparent on --exposure 0"),
                          (firn_job_options){.turntable = 50});
    dvec3 center = xyz(10, 0.5, 0);
    double distance = dvec3_length(eye_of(job, 0) - center);
    for (uint32_t i = 0; i < 50; i++) {
        assert_framed(picture(job, i));
        dvec3 expected = center + distance * compass_direction(2 * M_PI * i / 50, to_radians(10));
        assert_near(dvec3_length(eye_of(job, i) - expected), 0, 1e-9);
    }
    firn_job_end(job);
    job = begin(scene, rigs_settings("--size 40x40 --spp 2 --orbit 0,10 --isometric on --transparent on --exposure 0"),
                (firn_job_options){.turntable = 8});
    for (uint32_t i = 0; i < 8; i++) assert_framed(picture(job, i));
    firn_job_end(job);
}

// The sun lights one side of the box sixteen times as much as the sky does the others.
TEST(exposure_is_steady_and_does_not_depend_on_which_picture_comes_first) {
    rigs_only("cpu");
    firn_scene *scene = rigs_scene();
    add_box(scene, matte(grey(0.5)), grey(-1), grey(1));
    add_sun(scene, xyz(0, 0, 1), grey(1600 * M_PI));
    firn_settings settings = rigs_settings("--size 48x48 --spp 1 --env 100,100,100 --orbit 0,0 --transparent on");
    firn_job *job = begin(scene, settings, (firn_job_options){.turntable = 4});
    double exposure = picture(job, 0)->exposure;
    assert_true(exposure < -log2(100) && exposure > -log2(1700) - 1);
    assert_near(picture(job, 2)->exposure, exposure, 0);
    firn_job_end(job);
    job = begin(scene, settings, (firn_job_options){.turntable = 4});
    assert_near(picture(job, 3)->exposure, exposure, 0);
    firn_job_end(job);
}

TEST(the_studio_turns_with_the_camera_unless_the_light_is_fixed) {
    rigs_only("cpu");
    firn_scene *scene = rigs_scene();
    add_sphere(scene, matte(grey(0.5)), grey(0), 1);
    firn_settings settings = rigs_settings("--size 16x16 --spp 256 --env studio --transparent on --exposure 0");
    firn_job *job = begin(scene, settings, (firn_job_options){.turntable = 2});
    assert_alike(picture(job, 1), picture(job, 0), 8, 0.03);
    firn_job_end(job);
    job = begin(scene, settings, (firn_job_options){.turntable = 2, .fixed_light = true});
    assert_true(picture_mean(picture(job, 1)).y < 0.9 * picture_mean(picture(job, 0)).y);
    firn_job_end(job);
}

TEST(all_cameras_are_each_camera_even_where_names_are_numbers) {
    rigs_only("cpu");
    firn_scene *scene = still_life();
    firn_error error;
    assert_null(firn_job_begin(rigs_device(), scene, nullptr, &(firn_job_options){.all_cameras = true}, &error));
    assert_contains(error.message, "no camera");
    for (int i = 0; i < 2; i++) {
        firn_camera camera = {.name = i ? "0" : "1", .fov = 0.6 + 0.3 * i};
        camera.transform = firn_transform_look_at((double[]){3 * i, 1, 4}, (double[]){0, 0.5, 0}, (double[]){0, 1, 0});
        assert_ok(firn_scene_add_camera(scene, &camera, &error), error);
    }
    firn_job *job = begin(scene, rigs_settings("--size 16x16"), (firn_job_options){.all_cameras = true});
    assert_alike(picture(job, 0), RENDER(scene, "--size 16x16 --camera 1"), 4, 0.02);
    assert_alike(picture(job, 1), RENDER(scene, "--size 16x16 --camera 0"), 4, 0.02);
    assert_null(firn_job_render(job, 2, &error));
    firn_job_end(job);
}

// The unit square slides from x = 0 to x = 6 in two seconds.
static firn_scene *sliding_square(void) {
    Model model = model_quad();
    model_add_accessor(&model, "animations/0/samplers/0/input", GLTF_FLOAT, "'type':'SCALAR','count':2",
                       (float[]){0, 2}, 8);
    model_add_accessor(&model, "animations/0/samplers/0/output", GLTF_FLOAT, "'type':'VEC3','count':2",
                       (float[]){0, 0, 0, 6, 0, 0}, 24);
    model_set(&model, "animations/0/channels/0", "{'sampler':0,'target':{'node':0,'path':'translation'}}");
    return model_load(&model);
}

TEST(frames_are_at_their_times) {
    firn_scene *scene = sliding_square();
    firn_job *job =
        begin(scene, rigs_settings("--size 8x1 --ortho 1 --eye 4,0.5,5 --target 4,0.5,0 --transparent on --exposure 0"),
              (firn_job_options){.frames = 3, .first_frame = 1, .fps = 1.5});
    for (uint32_t i = 0; i < 3; i++) {
        const firn_image *image = picture(job, i);
        for (uint32_t x = 0; x < 8; x++) assert_near(alpha_at(image, x, 0), x == 2 * (i + 1), 0.07);
    }
    firn_job_end(job);
    firn_scene_free(scene);
}

TEST(a_fitted_view_stands_still_and_holds_the_whole_movement) {
    rigs_only("cpu");
    firn_scene *scene = sliding_square();
    firn_job *job =
        begin(scene, rigs_settings("--size 48x32 --spp 2 --transparent on"), (firn_job_options){.frames = 49});
    for (uint32_t i = 0; i < 49; i += 8) {
        assert_framed(picture(job, i));
        assert_near(dvec3_length(eye_of(job, i) - eye_of(job, 0)), 0, 0);
    }
    firn_job_end(job);
    firn_scene_free(scene);
}

SUITE(SEQUENCES, RIG_TEST(a_turntable_shows_what_single_views_do_and_no_later_scene_compiles),
      RIG_TEST(a_fitted_turntable_keeps_its_distance_and_holds_a_long_model_from_every_side),
      RIG_TEST(exposure_is_steady_and_does_not_depend_on_which_picture_comes_first),
      RIG_TEST(the_studio_turns_with_the_camera_unless_the_light_is_fixed),
      RIG_TEST(all_cameras_are_each_camera_even_where_names_are_numbers), RIG_TEST(frames_are_at_their_times),
      RIG_TEST(a_fitted_view_stands_still_and_holds_the_whole_movement));
