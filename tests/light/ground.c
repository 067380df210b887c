// --ground, seen from straight above. It mirrors a share of the rays, and is matt for the rest.
#include "kernel/ground.h"
#include "light/floor.h"

#define GROUND_AT "--ground on --up 0,0,-1 --bounces 1 --ortho 0.0001 --eye %d,0.01,0 --target %d,0,0 "

static const dvec3 BALL = {0, 2, 0};

// A speck far aside puts the ground at y = 0.
static firn_scene *ball_over_ground(firn_material material) {
    firn_scene *scene = rigs_scene();
    add_sphere(scene, material, BALL, 1);
    add_sphere(scene, matte(grey(0)), xyz(0, 0.001, 9), 0.001);
    return scene;
}

static double matt_share(void) { return 1 - (double)ground_polish(1); }
static double hidden_sky(int x) { return sphere_irradiance(BALL, 1, xyz(x, 0, 0)) / M_PI; }

static double mean_alpha(const firn_image *image) {
    double alpha = 0;
    for (uint32_t i = 0; i < 64; i++) alpha += alpha_at(image, i % 8, i / 8) / 64;
    return alpha;
}

TEST(where_nothing_is_in_the_way_the_ground_leaves_the_background_clean) {
    firn_scene *scene = rigs_scene();
    add_sphere(scene, matte(grey(1)), xyz(0, 0.001, 0), 0.001);
    add_sphere(scene, matte(grey(1)), xyz(0, 0.001, 9), 0.001);
    firn_settings settings = rigs_settings("--eye 5,2,5 --target 0,0,-20 --env sky --sun 30,40 --spp 4");
    const firn_image *background = rigs_render(scene, settings);
    settings.ground = true;
    assert_alike(rigs_render(scene, settings), background, 1, 1e-4);
}

TEST(the_ground_darkens_by_the_sky_that_is_hidden_and_mirrors_the_scene) {
    firn_scene *scene = ball_over_ground(matte(grey(0)));
    const dvec3 sky = {0.2, 0.5, 1};
    assert_color(picture_mean(RENDER(scene, GROUND_AT "--env 0.2,0.5,1 --spp 256", 2, 2)),
                 sky * (1 - matt_share() * hidden_sky(2)), 0.005);
    assert_color(picture_mean(RENDER(scene, GROUND_AT "--env 0.2,0.5,1 --spp 256", 0, 0)),
                 sky * matt_share() * (1 - hidden_sky(0)), 0.01);
}

// The sun gives the ground three times what the sky does.
TEST(a_shadow_on_the_ground_lacks_the_suns_share_and_is_alpha_where_transparent) {
    firn_scene *scene = ball_over_ground(matte(grey(0)));
    add_sun(scene, xyz(-1, 1, 0), grey(3 * M_PI * M_SQRT2));
    double lost = matt_share() * (3 + hidden_sky(2)) / 4;
    assert_near(picture_mean(RENDER(scene, GROUND_AT "--env 1,1,1 --spp 256", 2, 2)).x, 1 - lost, 0.005);

    const firn_image *veil = RENDER(scene, GROUND_AT "--env 1,1,1 --spp 256 --transparent on", 2, 2);
    assert_near(mean_alpha(veil), lost, 0.005);
    assert_flat(veil, grey(0), 0);
}

TEST(a_lamp_adds_its_shadow_to_alpha_and_erases_no_other) {
    firn_scene *scene = ball_over_ground(matte(grey(0)));
    add_lamp(scene, xyz(-2, 4, 0), grey(300));
    double lit = mean_alpha(RENDER(scene, GROUND_AT "--env 1,1,1 --spp 256 --transparent on", -2, -2));
    assert_near(lit, matt_share() * hidden_sky(2), 0.01);
    assert_true(mean_alpha(RENDER(scene, GROUND_AT "--env 1,1,1 --spp 16 --transparent on", 2, 2)) > lit + 0.2);
}

TEST(in_the_dark_the_ground_is_a_grey_floor) {
    assert_color(picture_mean(RENDER(ball_over_ground(glowing(grey(1))), GROUND_AT "--spp 256", 0, 0)),
                 grey(1 - matt_share() + matt_share() * 0.5 * hidden_sky(0)), 0.01);
}

SUITE(GROUND_TESTS, RIG_TEST(where_nothing_is_in_the_way_the_ground_leaves_the_background_clean),
      RIG_TEST(the_ground_darkens_by_the_sky_that_is_hidden_and_mirrors_the_scene),
      RIG_TEST(a_shadow_on_the_ground_lacks_the_suns_share_and_is_alpha_where_transparent),
      RIG_TEST(a_lamp_adds_its_shadow_to_alpha_and_erases_no_other), RIG_TEST(in_the_dark_the_ground_is_a_grey_floor));
