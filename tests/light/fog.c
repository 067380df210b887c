// Fog and clouds: Beer and Lambert's law, white furnaces, and light that turns aside once.
#include "light/blocks.h"
#include "light/floor.h"

#define DOWN "--eye 0,9,0 --target 0,0,0 --up 0,0,-1 --ortho 0.001 "

// Henyey and Greenstein's, for a mean cosine of a half.
static double phase(double cosine) { return 0.75 / (4 * M_PI * pow(1.25 - cosine, 1.5)); }

static firn_scene *black_floor(void) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, matte(grey(0)), ground(grey(0), 20));
    return scene;
}

static firn_scene *cloud(dvec3 color, float scattering, int32_t half_side) {
    firn_voxel_material material = matte_block(grey(1));
    material.transmission = material.ior = material.attenuation_distance = 1;
    material.roughness = 0;
    material.scattering = scattering;
    floats_store(material.attenuation_color, color);
    firn_volume *volume = blocks_create();
    blocks_fill(volume, material, ivec3(-half_side, 1, -half_side), ivec3(half_side - 1, 2, half_side - 1));
    firn_scene *scene = rigs_scene();
    blocks_place(scene, volume, firn_transform_identity());
    return scene;
}

TEST(fog_dims_by_the_distance_below_its_top) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(grey(1)), ground(grey(0), 20));
    add_sphere(scene, matte(grey(0)), xyz(-9, 2, 0), 1);
    assert_flat(RENDER(scene, DOWN "--fog 0.5 --bounces 0"), grey(exp(-1.5)), 1e-4);
    assert_flat(RENDER(scene, DOWN "--fog 0.5 --bounces 0 --fog-height 20"), grey(exp(-4.5)), 1e-4);
    assert_flat(RENDER(scene, DOWN "--fog 0.5 --bounces 0 --fog-height 1 --eye 4,3,0"), grey(exp(-0.5 * 5 / 3)), 1e-4);
    assert_flat(RENDER(scene, DOWN "--fog 0.5 --bounces 0 --fog-height -1"), grey(1), 1e-6);
}

TEST(fog_dims_the_sun_and_lamps) {
    firn_scene *scene = floor_scene();
    add_sun(scene, xyz(3, 4, 0), xyz(M_PI, 0, 0));
    add_lamp(scene, xyz(0, 1, 0), xyz(0, M_PI, 0));
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--eye 0,0.001,0 --fog 0.25 --fog-height 2 --spp 64")),
                 xyz(0.8 * exp(-0.25 * 2 / 0.8), exp(-0.25), 0), 0.004);
}

TEST(fog_covers_a_transparent_picture_by_what_it_turns_aside) {
    const firn_image *image = RENDER(black_floor(), "--eye 0,1,0 --target 0,9,0 --up 0,0,1 --ortho 1 --size 1x1 "
                                                    "--fog 0.1 --fog-height 2 --transparent on --spp 1024");
    assert_near(alpha_at(image, 0, 0), 1 - exp(-0.1), 0.001);
}

TEST(fog_and_a_white_cloud_vanish_in_a_white_furnace) {
    firn_scene *scene = cloud(grey(1), 0.7f, 1);
    add_sphere(scene, solid_glass(0.3f), xyz(2, 2, 0), 0.8);
    const char *view = "--eye 1,4,6 --target 1,2,0 --ortho 3 --spp 64 --bounces 100";
    assert_color(picture_mean(RENDER(scene, "%s --env 1,1,1", view)), grey(1), 0.005);
    assert_color(picture_mean(RENDER(scene, "%s --env 1,1,1 --fog 0.1", view)), grey(1), 0.01);
    // Here the lights are sampled, so the two strategies' weights must add up.
    add_box(scene, glowing(grey(1)), grey(7), grey(-3));
    assert_color(picture_mean(RENDER(scene, "%s --fog 0.2", view)), grey(1), 0.02);
}

// Seen from straight above, light that turns at the depth s has come s / 0.8 from the sun. An awning's shadow takes
// the lower half of the fog.
TEST(the_sun_makes_a_shaft) {
    const double density = 0.3, slant = 1 + 1 / 0.8;
    firn_scene *scene = black_floor();
    add_sun(scene, xyz(3, 4, 0), grey(1));
    for (int depth = 4; depth >= 2; depth -= 2) {
        assert_color(picture_mean(RENDER(scene, DOWN "--fog 0.3 --fog-height 4 --bounces 1 --spp 64")),
                     grey(phase(-0.8) * (1 - exp(-density * depth * slant)) / slant), 0.005);
        add_quad(scene, matte(grey(0)), ground(xyz(1.5 + 4, 4, 0), 4));
    }
}

// From a light of one candela beside the ray.
static double glow_around(double density, double aside) {
    enum { STEPS = 20'000 };
    double sum = 0, step = 4.0 / STEPS;
    for (int i = 0; i < STEPS; i++) {
        double depth = (i + 0.5) * step, reach = hypot(aside, 1 - depth);
        sum += step * density * exp(-density * (depth + reach)) * phase((1 - depth) / reach) / (reach * reach);
    }
    return sum;
}

TEST(a_lamp_and_a_small_glowing_ball_have_a_halo) {
    firn_scene *lamp = black_floor(), *ball = black_floor();
    add_lamp(lamp, xyz(0.02, 3, 0), grey(1));
    add_sphere(ball, glowing(grey(1 / (M_PI * 1e-4))), xyz(0.5, 3, 0), 0.01);
    const char *flags = DOWN "--ortho 0.00001 --fog 0.05 --fog-height 4 --bounces 1 --spp 128";
    assert_color(picture_mean(RENDER(lamp, "%s", flags)), grey(glow_around(0.05, 0.02)), 0.04);
    assert_color(picture_mean(RENDER(ball, "%s", flags)), grey(glow_around(0.05, 0.5)), 0.04);
}

// Going in and coming out count as bounces.
TEST(a_cloud_dims_by_what_it_absorbs_and_turns_aside) {
    const dvec3 color = {1, 0.8, 0.5}, kept = color * color * exp(-0.5 * 2);
    firn_scene *scene = cloud(color, 0.5f, 4);
    add_quad(scene, matte(grey(1)), ground(grey(0), 1));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    assert_flat(RENDER(scene, FLOOR_MIDDLE), kept, 1e-4);

    firn_scene *backlit = cloud(color, 0.5f, 4);
    add_quad(backlit, glowing(grey(1)), ground(xyz(0, -100, 0), 0.001));
    assert_color(picture_mean(RENDER(backlit, DOWN "--bounces 2 --spp 64")), kept, 0.005);
    assert_color(picture_mean(RENDER(backlit, DOWN "--bounces 1 --spp 64 --eye 0,2,0")), color * exp(-0.5), 0.005);
}

TEST(a_cloud_turns_sunlight_aside) {
    const double slant = 1 + 1 / 0.8, scattering = 0.5;
    firn_scene *scene = cloud(xyz(1, exp(-0.25), exp(-1.0)), (float)scattering, 4);
    add_sun(scene, xyz(3, 4, 0), grey(1));
    dvec3 expected, extinction = scattering + xyz(0, 0.25, 1);
    for (int i = 0; i < 3; i++)
        expected[i] = phase(-0.8) * scattering / extinction[i] * (1 - exp(-extinction[i] * 2 * slant)) / slant;
    assert_color(picture_mean(RENDER(scene, DOWN "--bounces 2 --spp 64")), expected, 0.005);
}

SUITE(FOG_TESTS, RIG_TEST(fog_dims_by_the_distance_below_its_top), RIG_TEST(fog_dims_the_sun_and_lamps),
      RIG_TEST(fog_covers_a_transparent_picture_by_what_it_turns_aside),
      RIG_TEST(fog_and_a_white_cloud_vanish_in_a_white_furnace), RIG_TEST(the_sun_makes_a_shaft),
      RIG_TEST(a_lamp_and_a_small_glowing_ball_have_a_halo), RIG_TEST(a_cloud_dims_by_what_it_absorbs_and_turns_aside),
      RIG_TEST(a_cloud_turns_sunlight_aside));
