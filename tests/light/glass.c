// Refraction, absorption, and light that reaches through glass.
#include "light/floor.h"
#include "render/sky.h"

static const dvec3 TINT = {0.9, 0.6, 0.3};

static firn_material stained_pane(void) {
    firn_material material = thin_glass(0);
    floats_store(material.base_color, TINT);
    return material;
}

// White light is TINT after half a unit.
static firn_material absorbing(float ior) {
    firn_material material = solid_glass(0);
    floats_store(material.attenuation_color, TINT);
    material.attenuation_distance = 0.5f;
    material.ior = ior;
    return material;
}

static dvec3 kept_over(double span) { return xyz(pow(TINT.x, 2 * span), pow(TINT.y, 2 * span), pow(TINT.z, 2 * span)); }

TEST(a_solid_absorbs_by_distance) {
    firn_scene *scene = rigs_scene();
    add_box(scene, absorbing(1), xyz(-1, -1, -1), xyz(0, 1, 0.5));
    add_sphere(scene, absorbing(1), xyz(3, 0, 0), 2);
    assert_flat(RENDER(scene, "--env 1,1,1 --eye -0.5,0,5 --target -0.5,0,0 --ortho 0.5"), kept_over(1.5), 1e-4);
    assert_flat(RENDER(scene, "--env 1,1,1 --eye 3,0,5 --target 3,0,0 --ortho 0.001"), kept_over(4), 1e-4);
    assert_flat(RENDER(scene, "--env 1,1,1 --eye 3,0,0 --target 3,0,1 --fov 60"), kept_over(2), 1e-4);
}

TEST(a_slab_passes_the_sum_of_its_inner_reflections) {
    firn_scene *scene = rigs_scene();
    add_box(scene, absorbing(2.5f), xyz(-2, -2, 0), xyz(2, 2, 0.25));
    add_quad(scene, glowing(grey(1)), wall(xyz(0, 0, -1), 2));
    double passed = fresnel_passes(2.5, 1);
    dvec3 kept = kept_over(0.25), echo = (1 - passed) * kept;
    assert_color(picture_mean(RENDER(scene, FRONT_VIEW "--spp 128 --bounces 12")),
                 passed * passed * kept / (1 - echo * echo), 0.01);
}

// A narrow light lies where Snell's law sends the ray, and radiance inside is denser by the index squared.
TEST(rays_bend_by_snells_law) {
    const double inside = asin(sin(M_PI / 4) / 1.5);
    firn_scene *scene = rigs_scene();
    add_box(scene, solid_glass(0), xyz(-4, -2, -4), xyz(4, 0, 4));
    add_quad(scene, glowing(grey(1)), ground(xyz(tan(inside), -1, 0), 0.002));
    assert_color(picture_mean(RENDER(scene, "--eye -1,1,0 --target 0,0,0 --ortho 0.001 --spp 64")),
                 grey(fresnel_passes(1.5, cos(M_PI / 4)) / (1.5 * 1.5)), 0.002);
}

TEST(sunlight_crosses_panes_tinted_and_without_noise) {
    firn_scene *scene = floor_scene();
    add_quad(scene, stained_pane(), ground(xyz(0, 1, 0), 8));
    add_quad(scene, stained_pane(), ceiling(xyz(0, 2, 0), 8));
    dvec3 pane = TINT * fresnel_passes(1.5, 0.5);
    assert_flat(RENDER(scene, FLOOR_AREA "--sun 0,30"), pane * pane * (double)NOON_SUN * 0.5 / M_PI, 0.003);
    add_sun(scene, xyz(sqrt(3.0), 1, 0), grey(M_PI));
    assert_flat(RENDER(scene, FLOOR_AREA "--spp 1"), pane * pane * 0.5, 1e-5);
}

TEST(sunlight_crosses_a_slab_straight_and_counts_once) {
    firn_scene *scene = floor_scene();
    add_box(scene, absorbing(1.5f), xyz(-8, 1, -8), xyz(8, 1.25, 8));
    dvec3 slab = pow(fresnel_passes(1.5, 0.5), 2) * kept_over(0.5);
    assert_flat(RENDER(scene, FLOOR_AREA "--sun 0,30"), slab * (double)NOON_SUN * 0.5 / M_PI, 0.004);

    // Three bounces let paths from the floor refract to the sun. A floor this small gets none of its light back.
    firn_scene *speck = rigs_scene();
    add_quad(speck, matte(grey(1)), ground(grey(0), 0.001));
    add_box(speck, solid_glass(0), xyz(-8, 1, -8), xyz(8, 1.25, 8));
    assert_flat(RENDER(speck, FLOOR_MIDDLE "--sun 0,90 --bounces 3 --spp 1024"),
                grey(pow(fresnel_passes(1.5, 1), 2) * (double)NOON_SUN / M_PI), 0.001);
}

TEST(a_lamp_reaches_through_a_glass_ball_and_into_water) {
    firn_scene *ball = floor_scene();
    add_sphere(ball, absorbing(1.5f), xyz(0, 1, 0), 0.5);
    add_lamp(ball, xyz(0, 2, 0), grey(4 * M_PI));
    assert_flat(RENDER(ball, FLOOR_MIDDLE), pow(fresnel_passes(1.5, 1), 2) * kept_over(1), 1e-4);

    // The lamp and the floor are both under water, and the camera is above it.
    firn_scene *pool = floor_scene();
    add_box(pool, absorbing(1), xyz(-4, -1, -4), xyz(4, 1, 4));
    add_lamp(pool, xyz(0, 0.5, 0), grey(M_PI / 4));
    assert_flat(RENDER(pool, FLOOR_MIDDLE "--eye 0,2,0 --bounces 2"), kept_over(1.5), 1e-4);
}

TEST(what_is_opaque_casts_its_shadow_on_either_side_of_a_pane) {
    firn_scene *scene = floor_scene();
    add_quad(scene, stained_pane(), ground(xyz(0, 2, 0), 8));
    add_quad(scene, matte(grey(0)), (Quad){{-2, 1, 0}, {2, 0, 0}, {0, 0, 4}});
    add_quad(scene, matte(grey(0)), (Quad){{2, 3, 0}, {2, 0, 0}, {0, 0, 4}});
    add_sun(scene, xyz(0, 1, 0), grey(1));
    assert_flat(RENDER(scene, FLOOR_AREA), grey(0), 0);
}

// The light that the floor's middle gets through a pane from a square of unit radiance, 1 above it.
static double through_pane(double half_side) {
    enum { STEPS = 400 };
    double sum = 0, step = half_side / STEPS;
    for (int row = 0; row < STEPS; row++)
        for (int column = 0; column < STEPS; column++) {
            double cosine = 1 / dvec3_length(xyz((column + 0.5) * step, 1, (row + 0.5) * step));
            sum += 4 * step * step * pow(cosine, 4) * fresnel_passes(1.5, cosine);
        }
    return sum / M_PI;
}

TEST(an_area_light_behind_a_pane_counts_once) {
    firn_scene *scene = floor_scene();
    add_quad(scene, stained_pane(), ground(xyz(0, 0.5, 0), 8));
    add_quad(scene, glowing(grey(1)), ceiling(xyz(0, 1, 0), 1.5));
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 128")), TINT * through_pane(1.5), 0.01);
    rigs_adjust(without_light_sampling);
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 128")), TINT * through_pane(1.5), 0.015);
}

// Only bounces find it there: shadow rays to an area light do not cross solids.
TEST(an_area_light_behind_a_slab_counts_once) {
    const Quad light = ceiling(xyz(0, 1, 0), 1.5);
    firn_material slab = solid_glass(0);
    slab.ior = 1;
    firn_scene *scene = floor_scene();
    add_box(scene, slab, xyz(-8, 0.4, -8), xyz(8, 0.6, 8));
    add_quad(scene, glowing(grey(1)), light);
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 64 --bounces 3")),
                 grey(quad_irradiance(light, grey(0)) / M_PI), 0.01);
}

SUITE(GLASS_TESTS, RIG_TEST(a_solid_absorbs_by_distance), RIG_TEST(a_slab_passes_the_sum_of_its_inner_reflections),
      RIG_TEST(rays_bend_by_snells_law), RIG_TEST(sunlight_crosses_panes_tinted_and_without_noise),
      RIG_TEST(sunlight_crosses_a_slab_straight_and_counts_once),
      RIG_TEST(a_lamp_reaches_through_a_glass_ball_and_into_water),
      RIG_TEST(what_is_opaque_casts_its_shadow_on_either_side_of_a_pane),
      RIG_TEST(an_area_light_behind_a_pane_counts_once), RIG_TEST(an_area_light_behind_a_slab_counts_once));
