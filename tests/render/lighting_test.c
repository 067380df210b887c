#include "render/color.h"
#include "render/lighting.h"
#include "render/props.h"

static const firn_transform FLOOR = {{{10, 0, 0, 0}, {0, 0, 10, 0}, {0, -10, 0, 0}}};

// Frees the scene.
static Environment choose(firn_scene *scene, firn_settings settings) {
    firn_error error;
    View view;
    Environment environment = {};
    assert_ok(view_choose(scene, &settings, &view, &error) &&
                  lighting_choose(&(Lighting){}, scene, &settings, &view, &environment, &error),
              error);
    firn_scene_free(scene);
    return environment;
}

// What a white Lambertian surface shows under the map alone, by the layout that environment.h states.
static inline Color white_under(const Environment *environment, dvec3 normal) {
    const RadianceMap *map = &environment->map;
    Color sum = {};
    for (uint32_t y = 0; y < map->height; y++) {
        for (uint32_t x = 0; x < map->width; x++) {
            double polar = M_PI * (y + 0.5) / map->height;
            double turn = 2 * M_PI * ((x + 0.5) / map->width - 0.5) - environment->rotation;
            dvec3 direction = {sin(polar) * cos(turn), cos(polar), sin(polar) * sin(turn)};
            Color texel = color_load(&map->rgb[3 * (y * map->width + x)]);
            assert_true(texel.r >= 0 && texel.g >= 0 && texel.b >= 0 && isfinite(color_peak(texel)));
            double solid_angle = sin(polar) * 2 * M_PI * M_PI / (map->width * map->height);
            sum += texel * (float)(fmax(dvec3_dot(direction, normal), 0) * solid_angle / M_PI);
        }
    }
    return sum * environment->strength;
}

// The same for a floor, as luminance. Frees the map.
static float floor_level(Environment environment) {
    float level = color_luminance(white_under(&environment, (dvec3){0, 1, 0}));
    free(environment.map.rgb);
    return level;
}

static firn_scene *staged_scene(const double eye[static 3]) {
    firn_scene *scene = props_scene();
    props_add_square(scene, FLOOR, 0);
    props_add_camera(scene, (firn_camera){.fov = 1}, eye);
    return scene;
}

static firn_scene *with_light(firn_scene *scene, firn_light_type type, float intensity) {
    firn_error error;
    firn_light light = {type, {0, 5, 0}, {0, -1, -1}, .intensity = {intensity, intensity, intensity}};
    assert_ok(firn_scene_add_light(scene, &light, &error), error);
    return scene;
}

static firn_scene *with_emitter(firn_scene *scene, float radiance) {
    props_add_square(scene, firn_transform_identity(), radiance);
    return scene;
}

TEST(the_studio_shows_white_near_one_and_its_key_follows_the_view) {
    Environment front = choose(props_scene(), SETTINGS("orbit", "0,20"));
    Environment side = choose(props_scene(), SETTINGS("orbit", "90,20"));
    float key = color_luminance(white_under(&front, dvec3_normalize((dvec3){-1, 1, 1})));
    assert_near(key, 0.95, 0.2);
    assert_true(color_luminance(white_under(&front, dvec3_normalize((dvec3){1, 1, -1}))) < 0.8f * key);
    assert_near(color_luminance(white_under(&side, dvec3_normalize((dvec3){1, 1, 1}))), key, 0.01);
    free(front.map.rgb);
    free(side.map.rgb);
}

TEST(a_scene_without_real_lights_gets_the_whole_studio) {
    const double amid[] = {0, 2, 5};
    assert_true(floor_level(choose(staged_scene(amid), SETTINGS())) > 0.7f);
    assert_true(floor_level(choose(with_emitter(staged_scene(amid), 1), SETTINGS())) > 0.7f);
}

TEST(a_scene_lit_by_its_author_is_not_washed_out) {
    const double amid[] = {0, 2, 5}, outside[] = {0, 5, 30};
    assert_near(floor_level(choose(with_emitter(staged_scene(amid), 30), SETTINGS())), 0, 0);
    for (int power = 0; power < 6; power++) {
        float candela = powf(10, (float)power), beneath_lamp = candela / (25 * (float)M_PI);
        float fill = floor_level(choose(with_light(staged_scene(outside), FIRN_LIGHT_POINT, candela), SETTINGS()));
        assert_true(fill > 0.001f * beneath_lamp && fill < 0.1f * beneath_lamp);
    }
}

TEST(a_files_sun_gets_a_sky_to_match_and_no_second_sun) {
    Environment sky = choose(with_light(staged_scene((double[]){0, 2, 5}), FIRN_LIGHT_DIRECTIONAL, 30), SETTINGS());
    assert_near(color_peak(color_load(sky.sun_irradiance)), 0, 0);
    assert_near((double)floor_level(sky) / (30 * M_SQRT1_2 / M_PI), 0.2,
                0.12); // A clear sky's share of a sun at 45 degrees.
}

TEST(a_given_environment_replaces_the_default_and_a_sun_adds_to_it) {
    Environment none = choose(props_scene(), SETTINGS("env", "none", "sun", "90,30"));
    assert_null(none.map.rgb);
    assert_near(dvec3_length(dvec3_load(none.sun_direction) - (dvec3){sqrt(0.75), 0.5, 0}), 0, 1e-12);
    assert_true(none.sun_irradiance[1] > 0);
    Environment plain = choose(props_scene(), SETTINGS("env", "0.25,0.5,2", "env-strength", "3"));
    assert_true(plain.map.width == 1 && plain.map.rgb[2] == 2 && plain.strength == 3 && plain.sun_irradiance[1] == 0);
    free(plain.map.rgb);
}

// Rayleigh's optical depths at the zenith are 0.063 at 630 nm and 0.242 at 450 nm. Ozone adds 0.030 and 0.002,
// and aerosols are grey.
TEST(the_sun_reddens_by_beers_law) {
    Environment noon = choose(props_scene(), SETTINGS("env", "sky", "sun", "0,90"));
    Environment low = choose(props_scene(), SETTINGS("env", "sky", "sun", "0,30"));
    assert_near(noon.sun_irradiance[1], 4, 1);
    Color second_air_mass = color_load(low.sun_irradiance) / color_load(noon.sun_irradiance);
    assert_near(logf(second_air_mass.r / second_air_mass.b), 0.244 - 0.093, 0.01);
    assert_true(noon.haze[2] > noon.haze[0] && noon.haze[1] > 1e-5f && noon.haze[1] < 1e-4f);
    free(noon.map.rgb);
    free(low.map.rgb);
}

TEST(the_sky_is_blue_and_brightest_toward_the_sun) {
    Environment sky = choose(props_scene(), SETTINGS("env", "sky", "sun", "200,10"));
    Color overhead = white_under(&sky, (dvec3){0, 1, 0});
    assert_true(overhead.b > overhead.g && overhead.g > overhead.r);
    float left = white_under(&sky, compass_direction(to_radians(110), 0)).r;
    assert_near(white_under(&sky, compass_direction(to_radians(290), 0)).r / left, 1, 0.01);
    assert_true(white_under(&sky, compass_direction(to_radians(200), 0)).r >
                1.2f * white_under(&sky, compass_direction(to_radians(20), 0)).r);
    free(sky.map.rgb);
}

TEST(dusk_falls_steadily_and_never_to_black) {
    static const char *const SUNS[] = {"0,20", "0,3", "0,0", "0,-3", "0,-6", "0,-90"};
    float earlier = INFINITY;
    for (size_t i = 0; i < COUNT_OF(SUNS); i++) {
        Environment sky = choose(props_scene(), SETTINGS("env", "sky", "sun", SUNS[i]));
        assert_int_equal(sky.sun_irradiance[0] > 0, i < 3);
        float level = floor_level(sky);
        assert_true(level > 0 && level < earlier);
        earlier = level;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_studio_shows_white_near_one_and_its_key_follows_the_view),
        cmocka_unit_test(a_scene_without_real_lights_gets_the_whole_studio),
        cmocka_unit_test(a_scene_lit_by_its_author_is_not_washed_out),
        cmocka_unit_test(a_files_sun_gets_a_sky_to_match_and_no_second_sun),
        cmocka_unit_test(a_given_environment_replaces_the_default_and_a_sun_adds_to_it),
        cmocka_unit_test(the_sun_reddens_by_beers_law),
        cmocka_unit_test(the_sky_is_blue_and_brightest_toward_the_sun),
        cmocka_unit_test(dusk_falls_steadily_and_never_to_black),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
