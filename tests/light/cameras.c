// What the camera's rays see, and how pixels weigh it.
#include "light/floor.h"

static const dvec3 RED = {1, 0, 0}, GREEN = {0, 1, 0}, BLUE = {0, 0, 1};

// A quad that covers exactly pixels 4 to 5 of rows 1 to 3, and no others.
static void check_framing(const firn_image *image) {
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++)
            assert_color(pixel_at(image, x, y), grey(x >= 4 && x <= 5 && y >= 1 && y <= 3), 0.02);
}

TEST(the_angle_and_the_height_of_a_view_are_vertical) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(grey(1)), (Quad){{-0.75, 0.375, 0}, {0.25, 0, 0}, {0, 0.375, 0}});
    check_framing(RENDER(scene, FRONT_VIEW "--size 16x8 --spp 64"));
    check_framing(RENDER(scene, "--eye 0,0,1 --target 0,0,0 --fov 90 --size 16x8 --spp 64"));
}

// Out of focus by as much as it is in front, a disc of half the aperture's radius covers a quarter of the lens.
TEST(a_lens_blurs_what_is_out_of_focus) {
    firn_scene *scene = rigs_scene();
    add_sphere(scene, glowing(grey(1)), xyz(0, 0, -100), 0.25);
    const char *lens = "--eye 0,0,0 --target 0,0,-1 --fov 0.001 --aperture 1 --spp 64";
    assert_color(picture_mean(RENDER(scene, "%s --focus 200", lens)), grey(0.25), 0.02);
    assert_flat(RENDER(scene, "%s --focus 100", lens), grey(1), 1e-6);
}

TEST(the_near_and_far_planes_clip_only_the_cameras_rays) {
    firn_scene *scene = rigs_scene();
    firn_error error;
    firn_camera camera = {.transform = firn_transform_identity(), .fov = M_PI / 2, .near = 1, .far = 2};
    assert_ok(firn_scene_add_camera(scene, &camera, &error), error);
    add_quad(scene, glowing(RED), wall(xyz(0, 0, -0.99), 4));
    add_quad(scene, glowing(RED), wall(xyz(0, 0, -2.01), 4));
    assert_flat(RENDER(scene, "--env 0,0,1"), BLUE, 1e-6);
    // Planes, not spheres: the corners of this mirror are further than 2 from the eye.
    add_quad(scene, metal(0), wall(xyz(0, 0, -1.99), 4));
    add_quad(scene, glowing(GREEN), (Quad){{0, 0, -0.995}, {-4, 0, 0}, {0, 4, 0}});
    assert_flat(RENDER(scene, "--env 0,0,1"), GREEN, 1e-5);
}

// Four backs, left to right: plain, double-sided, of glass, and of a mirrored instance.
TEST(camera_rays_pass_single_sided_backs_that_do_not_transmit) {
    firn_scene *scene = rigs_scene();
    firn_material two_sided = matte(grey(0)), pane = thin_glass(0);
    two_sided.double_sided = true;
    pane.ior = 1;
    pane.base_color[1] = 0.5f;
    Shape back = quad_shape((Quad){grey(0), {-1, 0, 0}, {0, 1, 0}});
    add_shape(scene, matte(grey(0)), back, placed(xyz(-3, 0, 0), grey(0), grey(1)));
    add_shape(scene, two_sided, back, placed(xyz(-1, 0, 0), grey(0), grey(1)));
    add_shape(scene, pane, back, placed(xyz(1, 0, 0), grey(0), grey(1)));
    firn_mesh_id shared = add_mesh(scene, shape_primitive(scene, &back, glowing(RED)));
    add_instance(scene, shared, placed(xyz(3, 0, 0), grey(0), xyz(-1, 1, 1)));
    add_instance(scene, shared, placed(xyz(0, 0, -1), grey(0), xyz(4, 1, -1)));
    add_quad(scene, glowing(GREEN), wall(xyz(0, 0, -0.5), 2));
    add_sphere(scene, matte(grey(0)), xyz(0, 0, 5), 4.5); // Around the camera.
    const firn_image *image = RENDER(scene, FRONT_VIEW "--size 16x4");
    const dvec3 expected[] = {RED, grey(0), GREEN / 2, RED};
    for (uint32_t i = 0; i < 4; i++) assert_color(block_mean(image, 4, i, 0), expected[i], 1e-5);
}

TEST(other_rays_meet_both_sides) {
    firn_scene *scene = floor_scene();
    add_quad(scene, matte(grey(0)), ground(xyz(0, 1, 0), 1e4));
    add_sun(scene, xyz(0, 1, 0), grey(1));
    assert_flat(RENDER(scene, FLOOR_MIDDLE "--env 1,1,1"), grey(0), 0);
}

TEST(a_transparent_background_leaves_coverage_in_alpha_and_still_lights) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, matte(grey(0.5)), wall(xyz(-2 + 0.125, 0, 0), 2));
    const firn_image *image = RENDER(scene, FRONT_VIEW "--env 1,1,1 --transparent on --spp 64");
    const double coverages[] = {1, 0.5, 0};
    for (uint32_t i = 0; i < 3; i++) {
        assert_near(alpha_at(image, 3 + i, 2), coverages[i], 0.02);
        assert_color(pixel_at(image, 3 + i, 2), grey(0.5 * alpha_at(image, 3 + i, 2)), 1e-5);
    }
    assert_near(alpha_at(RENDER(scene, FRONT_VIEW "--env 1,1,1"), 7, 2), 1, 0);
}

TEST(nothing_is_clamped_unless_asked_and_clamping_keeps_the_hue) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(xyz(4e6, 2e6, 1e6)), wall(grey(0), 2));
    assert_flat(RENDER(scene, FRONT_VIEW), xyz(4e6, 2e6, 1e6), 1e-6);
    assert_flat(RENDER(scene, FRONT_VIEW "--clamp 8"), xyz(8, 4, 2), 1e-6);
}

// Column 4 has its centre half a pixel beyond the edge of a light, and so shows the filter's tail.
TEST(an_edge_shows_the_tail_of_each_filter) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(grey(1)), wall(xyz(-4, 0, 0), 4));
    const struct {
        const char *name;
        double tail;
    } filters[] = {{"box", 0}, {"gaussian", 0.158655}, {"blackman-harris", 0.118592}};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        const firn_image *image = RENDER(scene, FRONT_VIEW "--filter %s --spp 128", filters[i].name);
        assert_near(pixel_at(image, 3, 4).x, 1 - filters[i].tail, 0.01);
        assert_near(pixel_at(image, 4, 4).x, filters[i].tail, 0.01);
        assert_near(pixel_at(image, 6, 4).x, 0, 0);
    }
}

// Five unit squares in a row: two meshes placed once, one placed twice, and a sphere. Their edges cut through pixels.
TEST(ids_name_what_the_middle_of_a_pixel_shows) {
    firn_scene *scene = rigs_scene();
    Shape square = quad_shape(wall(grey(0), 0.5));
    add_quad(scene, matte(grey(1)), wall(xyz(-1.7, 0, 0), 0.5));
    firn_mesh_id shared = add_mesh(scene, shape_primitive(scene, &square, matte(grey(1))));
    add_instance(scene, shared, placed(xyz(-0.7, 0, 0), grey(0), grey(1)));
    add_instance(scene, shared, placed(xyz(0.3, 0, 0), grey(0), grey(1)));
    add_quad(scene, matte(grey(1)), wall(xyz(1.3, 0, 0), 0.5));
    add_sphere(scene, matte(grey(1)), xyz(2.3, 0, 0), 0.5);
    const firn_image *image = RENDER(scene, "--size 7x1 --spp 1 --eye 0,0,5 --target 0,0,0 --ortho 1 --aov id");
    static const float IDS[][2] = {{0, 0}, {1, 1}, {2, 2}, {3, 2}, {4, 3}, {5, 4}, {0, 0}};
    assert_memory_equal(image->ids, IDS, sizeof IDS);
}

SUITE(CAMERA_TESTS, RIG_TEST(the_angle_and_the_height_of_a_view_are_vertical),
      RIG_TEST(a_lens_blurs_what_is_out_of_focus), RIG_TEST(the_near_and_far_planes_clip_only_the_cameras_rays),
      RIG_TEST(camera_rays_pass_single_sided_backs_that_do_not_transmit), RIG_TEST(other_rays_meet_both_sides),
      RIG_TEST(a_transparent_background_leaves_coverage_in_alpha_and_still_lights),
      RIG_TEST(nothing_is_clamped_unless_asked_and_clamping_keeps_the_hue),
      RIG_TEST(an_edge_shows_the_tail_of_each_filter), RIG_TEST(ids_name_what_the_middle_of_a_pixel_shows));
