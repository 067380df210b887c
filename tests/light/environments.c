// Light from far away: colours, maps and the sun.
#include "light/floor.h"
#include "render/lighting.h"
#include "render/sky.h"

#define THROUGH_A_STRAW "--eye 0,0,0 --fov 0.01 --spp 1 "

TEST(an_empty_scene_shows_its_environment) {
    assert_flat(RENDER(rigs_scene(), "--env 0.25,0.5,2 --env-strength 2"), xyz(0.5, 1, 4), 1e-6);
    assert_flat(RENDER(rigs_scene(), "--env none"), grey(0), 0);
}

// A map whose colour is 1 plus the direction, laid out as three.js's equirectUv has it.
static const char *compass_map(void) {
    enum { WIDTH = 64, HEIGHT = 32 };
    static float rgb[HEIGHT][WIDTH][3];
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++) {
            double down = M_PI * (row + 0.5) / HEIGHT, around = 2 * M_PI * ((column + 0.5) / WIDTH - 0.5);
            floats_store(rgb[row][column], 1 + xyz(sin(down) * cos(around), cos(down), sin(down) * sin(around)));
        }
    return environment_file(WIDTH, HEIGHT, (const float *)rgb);
}

TEST(a_map_has_its_top_at_y_and_its_centre_at_x) {
    const char *map = compass_map();
    const dvec3 directions[] = {{1, 0, 0}, {0, 0.96, 0.28}, {-0.6, 0, -0.8}};
    for (const dvec3 *to = directions; to < directions + COUNT_OF(directions); to++)
        assert_flat(RENDER(rigs_scene(), THROUGH_A_STRAW "--env %s --target %g,%g,%g", map, to->x, to->y, to->z),
                    1 + *to, 0.005);
}

TEST(a_map_turns_counter_clockwise_seen_from_above) {
    const firn_image *image =
        RENDER(rigs_scene(), THROUGH_A_STRAW "--env %s --env-rotate 90 --target 0,0,-1", compass_map());
    assert_flat(image, 1 + xyz(1, 0, 0), 0.005);
}

TEST(a_panorama_has_the_view_in_its_middle_and_the_right_to_its_right) {
    const firn_image *image =
        RENDER(rigs_scene(), "--env %s --eye 0,0,0 --target 0,0,-1 --panorama on --size 32x16", compass_map());
    for (uint32_t y = 1; y < 15; y++)
        for (uint32_t x = 0; x < 32; x++) {
            double right = 2 * M_PI * ((x + 0.5) / 32 - 0.5), up = M_PI * (0.5 - (y + 0.5) / 16);
            assert_color(pixel_at(image, x, y), 1 + xyz(sin(right) * cos(up), sin(up), -cos(right) * cos(up)), 0.02);
        }
}

// The cosine-weighted mean of the direction is two thirds of the normal.
TEST(a_smooth_map_lights_a_floor_by_its_integral) {
    assert_color(picture_mean(RENDER(floor_scene(), FLOOR_MIDDLE "--env %s --spp 64", compass_map())),
                 xyz(1, 1 + 2.0 / 3, 1), 0.002);
}

TEST(a_sun_of_one_texel_gives_its_irradiance_without_fireflies) {
    enum { WIDTH = 256, HEIGHT = 128, ROW = 40, COLUMN = 150 };
    static float rgb[HEIGHT][WIDTH][3];
    const double sun = 100'000, sky = 0.25, down = M_PI * (ROW + 0.5) / HEIGHT;
    for (int i = 0; i < WIDTH * HEIGHT; i++) floats_store(rgb[i / WIDTH][i % WIDTH], grey(sky));
    floats_store(rgb[ROW][COLUMN], grey(sky + sun));
    double solid_angle = 2 * M_PI / WIDTH * M_PI / HEIGHT * sin(down);
    dvec3 expected = grey(sky + sun * solid_angle * cos(down) / M_PI);
    const firn_image *image = RENDER(floor_scene(), FLOOR_MIDDLE "--env %s --env-rotate 70 --spp 256",
                                     environment_file(WIDTH, HEIGHT, (const float *)rgb));
    assert_color(picture_mean(image), expected, 0.003);
    assert_flat(image, expected, 0.2); // One bounce that found the sun unweighed would add 40 times as much.
}

TEST(negative_texels_are_black) {
    const char *map = environment_file(1, 2, (float[]){-5, 1, -1, -5, 1, -1});
    assert_flat(RENDER(floor_scene(), FLOOR_MIDDLE "--env %s", map), xyz(0, 1, 0), 1e-5);
}

TEST(the_sun_lights_by_its_height_and_shows_as_a_disc) {
    const double sun = (double)NOON_SUN;
    assert_flat(RENDER(floor_scene(), FLOOR_MIDDLE "--sun 90,30"), grey(sun / 2 / M_PI), 0.002);
    // All its irradiance lies within a view of one degree.
    const firn_image *disc = RENDER(rigs_scene(), "--sun 90,45 --eye 0,0,0 --target 1,1,0 --fov 1 --spp 64");
    assert_color(picture_mean(disc) * pow(to_radians(1), 2), grey(sun), 0.01);
    assert_color(pixel_at(disc, 0, 0), grey(0), 0);
}

TEST(the_sky_lights_a_floor_by_its_map_and_its_sun) {
    firn_scene *scene = floor_scene();
    firn_settings settings = rigs_settings(FLOOR_MIDDLE "--env sky --sun 200,15 --spp 128");
    firn_error error;
    Environment sky;
    assert_ok(lighting_choose(&(Lighting){}, scene, &settings, &(View){}, &sky, &error), error);
    dvec3 irradiance = dvec3_widen(sky.sun_irradiance) * sin(to_radians(15));
    for (uint32_t i = 0; i < sky.map.width * (sky.map.height / 2); i++) {
        uint32_t row = i / sky.map.width;
        double top = M_PI * row / sky.map.height, bottom = top + M_PI / sky.map.height;
        double weight = M_PI / sky.map.width * (pow(sin(bottom), 2) - pow(sin(top), 2));
        irradiance += dvec3_widen(&sky.map.rgb[3 * i]) * (weight * (double)sky.strength);
    }
    free(sky.map.rgb);
    assert_color(picture_mean(rigs_render(scene, settings)), irradiance / M_PI, 0.01);
}

SUITE(ENVIRONMENT_TESTS, RIG_TEST(an_empty_scene_shows_its_environment),
      RIG_TEST(a_map_has_its_top_at_y_and_its_centre_at_x), RIG_TEST(a_map_turns_counter_clockwise_seen_from_above),
      RIG_TEST(a_panorama_has_the_view_in_its_middle_and_the_right_to_its_right),
      RIG_TEST(a_smooth_map_lights_a_floor_by_its_integral),
      RIG_TEST(a_sun_of_one_texel_gives_its_irradiance_without_fireflies), RIG_TEST(negative_texels_are_black),
      RIG_TEST(the_sun_lights_by_its_height_and_shows_as_a_disc),
      RIG_TEST(the_sky_lights_a_floor_by_its_map_and_its_sun));
