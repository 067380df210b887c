// How much light a surface gets, and what that costs in rays.
#include "realtime/overhead.h"

static double rays_a_pixel(const firn_image *image) {
    return (double)image->stats.rays / image->stats.spp / image->width / image->height;
}

// The second sun shines in under the roof, as far as x = -0.75.
TEST(each_light_gives_ambient_plus_visibility_times_the_rest) {
    firn_scene *scene = half_shaded_floor(matte(grey(1)));
    add_sun(scene, xyz(3, 4, 0), xyz(M_PI, 0, 2 * M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0 --ambient 0.3 --env 0,5,0 --ao-radius 0");
    for (uint32_t x = 0; x < SIDE; x++) {
        double first = pixel_centre(x) > 0 ? 1 : 0.3, second = pixel_centre(x) > -0.75 ? 1 : 0.3;
        assert_color(pixel_at(image, x, 7), grey(first) + second * xyz(0.8, 0, 1.6) + xyz(0, 5, 0), 1e-5);
    }
}

TEST(no_ray_goes_to_a_light_behind_or_out_of_range) {
    firn_scene *scene = white_floor();
    add_sun(scene, xyz(1, -1, 0), grey(1));
    add_lamp(scene, xyz(0, -1, 0), grey(1));
    add_light(scene, (firn_light){FIRN_LIGHT_POINT, {0, 5, 0}, {0, -1, 0}, .intensity = {1, 1, 1}, .range = 4});
    add_light(scene, (firn_light){FIRN_LIGHT_SPOT, {0, 5, 0}, {0, 1, 0}, .intensity = {1, 1, 1}, .outer_angle = 1});
    const firn_image *image = RENDER(scene, FROM_ABOVE "--ambient 0.5");
    assert_flat(image, grey(0), 0);
    assert_near(rays_a_pixel(image), 1, 0);
}

// The lamps stand in a ring of radius 30 at a height of 40.
TEST(a_thousand_lamps_cost_one_ray_and_give_their_sum) {
    enum { LAMPS = 1000 };
    firn_scene *scene = white_floor();
    for (int i = 0; i < LAMPS; i++)
        add_lamp(scene, xyz(30 * cos(2 * M_PI * i / LAMPS), 40, 30 * sin(2 * M_PI * i / LAMPS)), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--spp 4 --ambient 0.25");
    assert_flat(image, grey(LAMPS * 0.8 / (50 * 50)), 0.05);
    assert_near(rays_a_pixel(image), 2, 0.001);
}

TEST(suns_beyond_the_key_lights_count_too) {
    firn_scene *scene = white_floor();
    for (int i = 1; i <= 7; i++) add_sun(scene, xyz(0, 1, 0), grey(M_PI * i));
    assert_color(picture_mean(RENDER(scene, FROM_ABOVE "--spp 4")), grey(28), 0.005);
}

// The form factor of a square of half side a at the height h is 4 / pi * s * atan(s), where s = a / sqrt(a^2 + h^2).
TEST(a_glowing_panel_lights_the_floor) {
    firn_scene *scene = white_floor();
    add_quad(scene, glowing(xyz(1, 2, 3)), ceiling(xyz(0, 40, 0), 30));
    assert_flat(RENDER(scene, FROM_ABOVE "--spp 16"), xyz(1, 2, 3) * 4 / M_PI * 0.6 * atan(0.6), 0.05);
}

// The ceiling cannot see the panel. The room's six walls have an area of 96, and the panel one of 4.
TEST(a_room_is_filled_with_its_glow_spread_over_its_walls) {
    firn_scene *scene = rigs_scene();
    add_box(scene, matte(grey(1)), xyz(2, 4, 2), xyz(-2, 0, -2));
    add_quad(scene, glowing(xyz(24, 12, 0)), ceiling(xyz(0, 2, 0), 1));
    const firn_image *image = RENDER(scene, "--mode realtime --eye 0,3,0 --target 0,4,0 --up 0,0,1 --spp 1");
    assert_flat(image, xyz(1, 0.5, 0), 1e-4);
}

// Cosine-weighted directions fall evenly on a disc, and a wall cuts a segment off it.
TEST(a_corner_hides_the_environment_within_the_radius) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), (Quad){{-2, 0, 0}, {0, 50, 0}, {0, 0, 50}});
    const firn_image *image = RENDER(scene, FROM_ABOVE "--env 1,1,1 --ao-radius 2 --spp 32 --shadow-filter none");
    const firn_image *denoised = RENDER(scene, FROM_ABOVE "--env 1,1,1 --ao-radius 2 --spp 32");
    for (uint32_t x = 0; x < SIDE; x++) {
        assert_near(column_mean(image, x), disc_share((pixel_centre(x) + 2) / 2), 0.015);
        assert_near(column_mean(denoised, x), disc_share((pixel_centre(x) + 2) / 2), 0.07);
    }
    assert_flat(RENDER(scene, FROM_ABOVE "--env 1,1,1 --ao-radius 0"), grey(1), 1e-5);
}

TEST(white_metal_and_glass_vanish_in_a_white_furnace) {
    const firn_material materials[] = {metal(0), metal(0.5f), thin_glass(0), solid_glass(0)};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        firn_scene *scene = rigs_scene();
        add_sphere(scene, materials[i], xyz(0, 0, 0), 1.5);
        assert_flat(RENDER(scene, FROM_ABOVE "--env 1,1,1"), grey(1), 1e-3);
    }
}

// Under a sky that is white above the horizon, a plane tilted by an angle gets (1 + its cosine) / 2.
TEST(a_map_lights_matte_by_its_cosine_and_metal_by_its_reflection) {
    enum { ROWS = 64 };
    float sky[3 * ROWS] = {};
    for (int i = 0; i < 3 * ROWS / 2; i++) sky[i] = 1;
    const char *map = environment_file(1, ROWS, sky);
    const struct {
        firn_material material;
        double tilt, expected;
    } cases[] = {{matte(grey(1)), M_PI / 3, 0.75}, {metal(0.2f), 0.1, 1}, {metal(0.2f), 1.3, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        firn_scene *scene = rigs_scene();
        add_quad(scene, cases[i].material,
                 (Quad){{}, 50 * xyz(cos(cases[i].tilt), sin(cases[i].tilt), 0), {0, 0, -50}});
        assert_flat(RENDER(scene, FROM_ABOVE "--env %s", map), grey(cases[i].expected), 0.02);
    }
}

// A periscope: the mirror turns the view along +x, to a wall whose lower half lies in the shadow of a screen.
TEST(what_a_mirror_shows_has_its_shadows) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, metal(0), (Quad){{}, {3, -3, 0}, {0, 0, -3}});
    add_quad(scene, matte(grey(0.5)), (Quad){{10, 0, 0}, {0, 0, 3}, {0, 3, 0}});
    add_quad(scene, matte(grey(0)), (Quad){{2, -2, 6}, {0, 0, 2.5}, {0, 2, 0}});
    add_sun(scene, xyz(-4, 0, 3), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0");
    for (uint32_t x = 0; x < SIDE; x++) assert_near(column_mean(image, x), x < SIDE / 2 ? 0.4 : 0, 1e-4);
}

// Light crosses the pane on its way to the floor, and again on its way back.
TEST(what_lies_behind_glass_has_its_shadows) {
    firn_scene *scene = half_shaded_floor(matte(grey(1)));
    add_quad(scene, thin_glass(0), ground(xyz(0, 2, 0), 50));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0");
    for (uint32_t x = 0; x < SIDE; x++) assert_near(column_mean(image, x), x < SIDE / 2 ? 0 : 0.96 * 0.96, 1e-4);
}

// The blocker under the leaf hides the sun from all x below zero.
TEST(a_leaf_is_lit_and_shaded_from_behind) {
    firn_material leaf = matte(grey(1));
    leaf.diffuse_transmission = 0.25f;
    firn_scene *scene = rigs_scene();
    add_quad(scene, leaf, ground(grey(0), 4));
    add_quad(scene, matte(grey(0)), roof(0, -1));
    add_sun(scene, xyz(0, -1, 0), grey(M_PI));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--light-radius 0 --env 0,5,0 --ao-radius 0");
    for (uint32_t x = 0; x < SIDE; x++)
        assert_color(pixel_at(image, x, 7), grey(pixel_centre(x) > 0 ? 0.25 : 0) + xyz(0, 5, 0), 1e-5);
}

TEST(white_layers_vanish_in_a_white_furnace_and_an_unlit_surface_shows_its_colour) {
    firn_material material = metal(0.3f);
    material.metallic = material.anisotropy = material.iridescence = material.sheen_roughness = 0.5f;
    floats_store(material.sheen_color, grey(1));
    for (int unlit = 0; unlit < 2; unlit++) {
        firn_scene *scene = rigs_scene();
        material.unlit = unlit;
        add_sphere(scene, material, grey(0), 2.9);
        assert_flat(RENDER(scene, FROM_ABOVE "--env 3,3,3 --ao-radius 0"), grey(unlit ? 1 : 3), 0.002);
    }
}

TEST(fog_veils_a_surface_with_the_environment) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(xyz(1, 0, 0)), ground(grey(0), 4));
    assert_flat(RENDER(scene, FROM_ABOVE "--env 0,2,0 --fog 0.25 --fog-height 4"),
                xyz(exp(-1.0), 2 * (1 - exp(-1.0)), 0), 1e-4);
}

SUITE(LIGHTING_TESTS, RIG_TEST(fog_veils_a_surface_with_the_environment),
      RIG_TEST(a_leaf_is_lit_and_shaded_from_behind),
      RIG_TEST(white_layers_vanish_in_a_white_furnace_and_an_unlit_surface_shows_its_colour),
      RIG_TEST(each_light_gives_ambient_plus_visibility_times_the_rest),
      RIG_TEST(no_ray_goes_to_a_light_behind_or_out_of_range),
      RIG_TEST(a_thousand_lamps_cost_one_ray_and_give_their_sum), RIG_TEST(suns_beyond_the_key_lights_count_too),
      RIG_TEST(a_glowing_panel_lights_the_floor), RIG_TEST(a_room_is_filled_with_its_glow_spread_over_its_walls),
      RIG_TEST(a_corner_hides_the_environment_within_the_radius),
      RIG_TEST(white_metal_and_glass_vanish_in_a_white_furnace),
      RIG_TEST(a_map_lights_matte_by_its_cosine_and_metal_by_its_reflection),
      RIG_TEST(what_a_mirror_shows_has_its_shadows), RIG_TEST(what_lies_behind_glass_has_its_shadows));
