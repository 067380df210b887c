#include "render/props.h"
#include "scene/view.h"

static View choose(const firn_scene *scene, firn_settings settings) {
    firn_error error;
    View view;
    assert_ok(view_choose(scene, &settings, &view, &error), error);
    return view;
}

// The picture spans -1 to 1 in x and y; z is the distance ahead.
static inline dvec3 project(const View *view, dvec3 point) {
    firn_transform inverse = transform_inverse(&view->transform);
    dvec3 local = transform_point(&inverse, point);
    return (dvec3){local.x / -local.z / view->half_extent[0], local.y / -local.z / view->half_extent[1], -local.z};
}

static firn_scene *scene_with_cameras(void) {
    firn_scene *scene = props_scene();
    props_add_square(scene, firn_transform_identity(), 0);
    props_add_camera(scene, (firn_camera){.name = "wide", .fov = M_PI / 2, .aspect = 2, .near = 0.5},
                     (double[]){0, 0, 5});
    props_add_camera(scene, (firn_camera){.name = "side", .projection = FIRN_ORTHOGRAPHIC, .height = 6},
                     (double[]){7, 0, 0});
    return scene;
}

TEST(a_camera_is_found_by_name_or_index) {
    firn_scene *scene = scene_with_cameras();
    assert_near(choose(scene, SETTINGS()).transform.rows[2][3], 5, 0);
    assert_near(choose(scene, SETTINGS("camera", "side")).transform.rows[0][3], 7, 0);
    assert_near(choose(scene, SETTINGS("camera", "1")).half_extent[1], 3, 0);
    firn_error error;
    firn_settings settings = SETTINGS("camera", "sied");
    assert_false(view_choose(scene, &settings, &(View){}, &error));
    assert_contains(error.message, "did you mean 'side'");
    settings.camera = "2";
    assert_false(view_choose(scene, &settings, &(View){}, &error));
    firn_scene_free(scene);
}

TEST(a_camera_is_neither_cropped_nor_stretched) {
    firn_scene *scene = scene_with_cameras();
    const struct {
        View view;
        uint32_t width, height;
        double half_width, half_height;
    } cases[] = {{choose(scene, SETTINGS()), 1280, 640, 2, 1},
                 {choose(scene, SETTINGS("size", "100x100")), 100, 100, 2, 2},
                 {choose(scene, SETTINGS("size", "400x100")), 400, 100, 4, 1},
                 {choose(scene, SETTINGS("size", "100x100", "fov", "90")), 100, 100, 1, 1},
                 {choose(scene, SETTINGS("zoom", "4")), 1280, 640, 0.5, 0.25},
                 {choose(scene, SETTINGS("orbit", "0,0", "ortho", "18")), 1280, 720, 16, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(cases[i].view.width == cases[i].width && cases[i].view.height == cases[i].height);
        assert_near(cases[i].view.half_extent[0], cases[i].half_width, 1e-12);
        assert_near(cases[i].view.half_extent[1], cases[i].half_height, 1e-12);
    }
    firn_scene_free(scene);
}

TEST(orbit_counts_from_z_toward_x) {
    firn_scene *scene = scene_with_cameras();
    View view = choose(scene, SETTINGS("orbit", "90,30"));
    assert_near(dvec3_length(transform_column(&view.transform, 2) - (dvec3){sqrt(0.75), 0.5, 0}), 0, 1e-12);
    view = choose(scene, SETTINGS("orbit", "0,90"));
    assert_near(dvec3_length(transform_column(&view.transform, 1) - (dvec3){0, 0, -1}), 0, 1e-12);
    firn_scene_free(scene);
}

TEST(a_fitted_view_fills_the_frame_with_the_front_of_any_sheet) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        double size = pow(10, 8 * (double)random_float(&seed) - 4), turn[4];
        for (int i = 0; i < 4; i++) turn[i] = (double)random_float(&seed) - 0.5;
        double stretch[3] = {trial % 2 ? size : -size, size * (0.01 + (double)random_float(&seed)), size};
        firn_transform place = transform_from_parts((double[]){1000 * size, 0, 0}, turn, stretch);
        firn_scene *scene = props_scene();
        props_add_square(scene, place, 0);
        View view = choose(scene, SETTINGS("size", trial % 3 ? "16x9" : "1x2"));
        double widest = 0;
        for (int corner = 0; corner < 4; corner++) {
            dvec3 seen = project(&view, transform_point(&place, (dvec3){corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 0}));
            assert_true(seen.z > 0);
            widest = fmax(widest, fmax(fabs(seen.x), fabs(seen.y)));
        }
        assert_true(widest > 0.8 && widest < 1);
        assert_true(dvec3_dot(transform_column(&place, 2), transform_column(&view.transform, 2)) > 0.2 * size);
        firn_scene_free(scene);
    }
}

TEST(a_sheet_that_faces_down_is_seen_from_above_if_it_shows_from_there) {
    firn_scene *scene = props_scene();
    props_add_square(scene, (firn_transform){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}}, 0);
    assert_true(choose(scene, SETTINGS()).transform.rows[1][3] < 0);
    scene->materials.at[0].double_sided = true;
    assert_true(choose(scene, SETTINGS()).transform.rows[1][3] > 0);
    firn_scene_free(scene);
}

TEST(a_volume_is_fitted_by_its_voxels_and_not_by_their_box) {
    firn_error error = {};
    firn_voxel_material stone = firn_voxel_material_default();
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel voxel = firn_volume_add_material(volume, "stone", &stone, &error);
    firn_scene *scene = props_scene();
    assert_ok(firn_volume_fill_sphere(volume, (double[]){500, 0, 0}, 40, voxel, &error) &&
                  firn_scene_add_volume(scene, volume, nullptr, &error),
              error);
    View view = choose(scene, SETTINGS());
    double distance = project(&view, (dvec3){500, 0, 0}).z;
    assert_near(tan(asin(40 / distance)) / view.half_extent[1], 0.87, 0.07);
    firn_volume_free(volume);
    firn_scene_free(scene);
}

TEST(a_lens_focuses_on_the_target_or_on_what_is_ahead) {
    firn_scene *scene = scene_with_cameras();
    props_add_square(scene, (firn_transform){{{1, 0, 0, 0.5}, {0, 1, 0, 0}, {0, 0, 1, 2}}}, 0);
    assert_near(choose(scene, SETTINGS("aperture", "0.1")).focus_distance, 3, 1e-12);
    assert_near(choose(scene, SETTINGS("aperture", "0.1", "target", "0,0,-4")).focus_distance, 9, 1e-12);
    assert_near(choose(scene, SETTINGS("aperture", "0.1", "focus", "2")).focus_distance, 2, 0);
    firn_scene_free(scene);
}

TEST(a_view_stays_finite_with_nothing_to_go_by) {
    firn_scene *scene = props_scene();
    const View views[] = {choose(scene, SETTINGS()), choose(scene, SETTINGS("eye", "0,0,0", "aperture", "1")),
                          choose(scene, SETTINGS("eye", "0,5,0", "target", "0,0,0")),
                          choose(scene, SETTINGS("panorama", "on"))};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        assert_near(transform_determinant(&views[i].transform), 1, 1e-12);
        assert_true(transform_is_finite(&views[i].transform) && isfinite(views[i].focus_distance));
    }
    firn_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_is_found_by_name_or_index),
        cmocka_unit_test(a_camera_is_neither_cropped_nor_stretched),
        cmocka_unit_test(orbit_counts_from_z_toward_x),
        cmocka_unit_test(a_fitted_view_fills_the_frame_with_the_front_of_any_sheet),
        cmocka_unit_test(a_sheet_that_faces_down_is_seen_from_above_if_it_shows_from_there),
        cmocka_unit_test(a_volume_is_fitted_by_its_voxels_and_not_by_their_box),
        cmocka_unit_test(a_lens_focuses_on_the_target_or_on_what_is_ahead),
        cmocka_unit_test(a_view_stays_finite_with_nothing_to_go_by),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
