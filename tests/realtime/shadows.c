// The shapes of shadows, and their filters.
#include "realtime/overhead.h"

TEST(a_hard_shadow_ends_where_geometry_says) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), roof(0.5, 2));
    add_sun(scene, xyz(3, 4, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0");
    for (uint32_t x = 0; x < SIDE; x++) assert_near(column_mean(image, x), pixel_centre(x) > -1 ? 0.8 : 0, 1e-5);
}

TEST(a_lamp_projects_an_edge_from_where_it_stands) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), roof(0.25, 2));
    add_lamp(scene, xyz(0, 3, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0");
    for (uint32_t x = 0; x < SIDE; x++) {
        double distance = dvec3_length(xyz(pixel_centre(x), 3, pixel_centre(5)));
        assert_near(pixel_at(image, x, 5).x, pixel_centre(x) > 0.75 ? 3 / pow(distance, 3) : 0, 1e-5);
    }
}

TEST(a_slanted_sun_leaves_no_acne_at_any_scale) {
    for (int power = -3; power <= 3; power += 3) {
        double scale = pow(10, power);
        firn_scene *scene = rigs_scene();
        add_quad(scene, matte(grey(1)), (Quad){{}, xyz(40, 30, 0) * scale, xyz(0, 0, -50) * scale});
        add_sun(scene, xyz(5, 12, 0), grey(M_PI));
        const firn_image *image = RENDER(scene, FROM_ABOVE "--eye 0,%g,0 --ortho %g", 10 * scale, 4 * scale);
        assert_flat(image, grey((-3 * 5 + 4 * 12) / (5 * 13.0)), 1e-3);
    }
}

// A straight edge hides a segment of the light's disc.
static void assert_penumbra(const firn_image *image, double half_width, double tolerance) {
    for (uint32_t x = 0; x < SIDE; x++)
        assert_near(column_mean(image, x), disc_share(pixel_centre(x) / half_width), tolerance);
}

TEST(a_sun_has_a_penumbra_of_its_radius_times_the_height) {
    firn_scene *scene = half_shaded_floor(matte(grey(1)));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0.75 --shadow-samples 16 --shadow-filter none");
    assert_penumbra(image, 0.75, 0.02);
    assert_near(column_mean(image, SIDE / 2 - 7), 0, 0);
    assert_near(column_mean(image, SIDE / 2 + 6), 1, 1e-5);
}

TEST(a_lamp_has_a_penumbra_by_similar_triangles) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), roof(0, 25));
    add_lamp(scene, xyz(0, 100, 0), grey(M_PI * 100 * 100));
    assert_penumbra(RENDER(scene, FROM_ABOVE "--light-radius 3 --shadow-samples 16 --shadow-filter none"), 1, 0.02);
}

TEST(the_denoiser_settles_on_the_true_penumbra) {
    const firn_image *image = RENDER(half_shaded_floor(matte(grey(1))), FROM_ABOVE "--light-radius 1 --spp 32");
    assert_penumbra(image, 1, 0.05);
    for (uint32_t y = 0; y < SIDE; y++) assert_near(pixel_at(image, SIDE / 2, y).x, disc_share(PIXEL / 2), 0.1);
}

// Its first two passes reach 3 pixels, and by then the rays agree.
TEST(the_first_frame_keeps_a_narrow_penumbra_narrow) {
    const firn_image *image = RENDER(half_shaded_floor(matte(grey(1))), FROM_ABOVE "--light-radius 0.01");
    for (uint32_t x = 0; x < SIDE; x++)
        if (fabs(pixel_centre(x)) > 3 * PIXEL) assert_near(column_mean(image, x), x >= SIDE / 2, 1e-4);
}

TEST(the_blur_is_a_3x3_gaussian) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), ceiling(xyz(pixel_centre(10), 1, pixel_centre(20)), PIXEL / 2));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0 --shadow-filter blur");
    const double weights[5] = {0, 0.25, 0.5, 0.25, 0};
    for (uint32_t y = 0; y < 5; y++)
        for (uint32_t x = 0; x < 5; x++)
            assert_near(pixel_at(image, 8 + x, 18 + y).x, 1 - weights[x] * weights[y], 1e-4);
}

// The floor on the right lies under a wide roof, and the parallel shelf on the left above it.
TEST(the_denoiser_does_not_bleed_across_a_depth_edge) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), roof(50, 0.5));
    add_quad(scene, matte(grey(1)), ground(xyz(-10, 1, 0), 10));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0.5");
    for (uint32_t x = 0; x < SIDE; x++) assert_near(column_mean(image, x), x < SIDE / 2, 1e-5);
}

TEST(a_masked_roof_casts_a_cut_out_shadow) {
    firn_scene *scene = white_floor();
    firn_material leaves = matte(grey(1));
    leaves.alpha_mode = FIRN_ALPHA_MASK;
    leaves.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 2, 1, (uint8_t[]){9, 9, 9, 255, 9, 9, 9, 0});
    add_quad(scene, leaves, ceiling(xyz(0, 1, 0), 3));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0");
    for (uint32_t x = 0; x < SIDE; x++) assert_near(column_mean(image, x), x >= SIDE / 2, 1e-5);
}

// The pane is behind the camera, and reflects 4% of what falls straight on it.
TEST(stained_glass_casts_a_tinted_shadow) {
    firn_scene *scene = white_floor();
    firn_material pane = thin_glass(0);
    floats_store(pane.base_color, xyz(1, 0.5, 0.25));
    add_quad(scene, pane, roof(50, 20));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    assert_flat(RENDER(scene, FROM_ABOVE), 0.96 * xyz(1, 0.5, 0.25), 1e-3);
}

TEST(a_sphere_casts_a_round_shadow) {
    firn_scene *scene = white_floor();
    add_sphere(scene, matte(grey(1)), xyz(0, 20, 0), 1.5);
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0");
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_near(pixel_at(image, x, y).x, hypot(pixel_centre(x), pixel_centre(y)) > 1.5, 1e-5);
}

// The wall is 1 high, so a sun at 45 degrees shades one voxel of the ground beside it.
TEST(voxels_cast_shadows_on_voxels) {
    firn_error error;
    firn_scene *scene = rigs_scene();
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel_material look = firn_voxel_material_default();
    firn_voxel stone = firn_volume_add_material(volume, "stone", &look, &error);
    bool ok = firn_volume_fill_box(volume, (int32_t[]){-8, -1, -8}, (int32_t[]){8, -1, 8}, stone, &error) &&
              firn_volume_fill_box(volume, (int32_t[]){1, 0, -8}, (int32_t[]){1, 0, 8}, stone, &error) &&
              firn_scene_add_volume(scene, volume, nullptr, &error);
    firn_volume_free(volume);
    assert_ok(ok, error);
    add_sun(scene, xyz(1, 1, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0 --ambient 0.5");
    double lit = column_mean(image, 0);
    assert_true(lit > 0.1);
    for (uint32_t x = 0; x < SIDE; x++)
        assert_near(column_mean(image, x) / lit, floor(pixel_centre(x)) == 0 ? 0.5 : 1, 1e-4);
}

SUITE(SHADOW_TESTS, RIG_TEST(a_hard_shadow_ends_where_geometry_says),
      RIG_TEST(a_lamp_projects_an_edge_from_where_it_stands), RIG_TEST(a_slanted_sun_leaves_no_acne_at_any_scale),
      RIG_TEST(a_sun_has_a_penumbra_of_its_radius_times_the_height),
      RIG_TEST(a_lamp_has_a_penumbra_by_similar_triangles), RIG_TEST(the_denoiser_settles_on_the_true_penumbra),
      RIG_TEST(the_first_frame_keeps_a_narrow_penumbra_narrow), RIG_TEST(the_blur_is_a_3x3_gaussian),
      RIG_TEST(the_denoiser_does_not_bleed_across_a_depth_edge), RIG_TEST(a_masked_roof_casts_a_cut_out_shadow),
      RIG_TEST(stained_glass_casts_a_tinted_shadow), RIG_TEST(a_sphere_casts_a_round_shadow),
      RIG_TEST(voxels_cast_shadows_on_voxels));
