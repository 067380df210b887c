// Solids that lie within each other, overlap or touch.
#include "light/floor.h"

// All pass red, so that no path ends by chance.
static const dvec3 AMBER = {1, 0.6, 0.3}, ROSE = {1, 0.5, 0.8}, CLEAR = {1, 1, 1};

// White light has the colour after one unit.
static firn_material solid(float ior, dvec3 color) {
    firn_material material = solid_glass(0);
    material.ior = ior;
    floats_store(material.attenuation_color, color);
    material.attenuation_distance = 1;
    return material;
}

static void add_slab(firn_scene *scene, firn_material material, double half_side, double low, double high) {
    add_box(scene, material, xyz(-half_side, low, -half_side), xyz(half_side, high, half_side));
}

// The share of a sun that reaches the floor straight down, along the shadow ray.
static dvec3 shadow_of(firn_scene *scene) {
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    return picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 1"));
}

#define DOWN "--eye 0,9,0 --target 0,0,0 --up 0,0,-1 --ortho 0.001 "
#define UP "--eye 0,0.1,0 --target 0,9,0 --up 0,0,-1 --ortho 0.001 "

// The drink overlaps the glass below, and the ice stands out of the drink above.
static void add_drink(firn_scene *scene, const float iors[static 3]) {
    add_slab(scene, solid(iors[0], CLEAR), 8, 1, 2.25);
    add_slab(scene, solid(iors[1], AMBER), 4, 2, 4);
    add_slab(scene, solid(iors[2], ROSE), 1, 3, 5);
}

TEST(ice_displaces_a_drink_from_whichever_side_a_ray_comes) {
    firn_scene *scene = rigs_scene();
    add_drink(scene, (float[]){1, 1, 1});
    assert_flat(RENDER(scene, DOWN "--env 1,1,1 --bounces 6"), AMBER * ROSE * ROSE, 0.002);
    assert_flat(RENDER(scene, UP "--env 1,1,1 --bounces 6"), AMBER * ROSE * ROSE, 0.002);
}

TEST(each_boundary_reflects_by_the_ratio_of_its_two_indices) {
    firn_scene *scene = floor_scene();
    add_drink(scene, (float[]){2.5f, 1.25f, 2});
    double passed = fresnel_passes(2.5, 1) * fresnel_passes(2, 1) * fresnel_passes(1.6, 1) * fresnel_passes(2, 1);
    assert_color(shadow_of(scene), passed * AMBER * ROSE * ROSE, 0.003);
}

// The sum stands for the light that goes back and forth among the three boundaries (Stokes 1862).
TEST(solids_that_touch_share_one_boundary) {
    for (int flipped = 0; flipped < 2; flipped++) {
        firn_scene *scene = rigs_scene();
        add_slab(scene, solid(2, CLEAR), flipped ? 4 : 8, 1, 2);
        add_slab(scene, solid(2.5f, CLEAR), flipped ? 8 : 4, 2, 3);
        const double passes[] = {fresnel_passes(2, 1), fresnel_passes(1.25, 1), fresnel_passes(2.5, 1)};
        add_quad(scene, glowing(grey(1)), ceiling(xyz(0, 5, 0), 0.1));
        assert_color(picture_mean(RENDER(scene, UP "--bounces 12 --spp 64")),
                     grey(1 / (1 / passes[0] + 1 / passes[1] + 1 / passes[2] - 2)), 0.02);
    }
    firn_scene *scene = floor_scene();
    firn_mesh_id cube =
        add_mesh(scene, shape_primitive(scene, (Shape[]){box_shape(grey(-1), grey(1))}, solid(2, AMBER)));
    for (int i = 0; i < 2; i++) add_instance(scene, cube, placed(xyz(0, 1 + 0.5 * i, 0), grey(0), grey(0.25)));
    assert_color(shadow_of(scene), pow(fresnel_passes(2, 1), 2) * AMBER, 0.003);
}

// A narrow light lies where the ray ends after bending twice.
TEST(a_ray_bends_by_the_ratio_of_the_indices) {
    const double outer = asin(M_SQRT1_2 / 1.5), inner = asin(M_SQRT1_2 / 2);
    firn_scene *scene = rigs_scene();
    add_slab(scene, solid(1.5f, CLEAR), 8, -4, 0);
    add_slab(scene, solid(2, CLEAR), 4, -3, -1);
    add_quad(scene, glowing(grey(1)), ground(xyz(tan(outer) + tan(inner), -2, 0), 0.004));
    assert_color(picture_mean(RENDER(scene, "--eye -1,1,0 --target 0,0,0 --ortho 0.001 --spp 64")),
                 grey(fresnel_passes(1.5, M_SQRT1_2) * fresnel_passes(2 / 1.5, cos(outer)) / 4), 0.003);
}

TEST(a_ball_in_a_liquid_of_its_own_index_cannot_be_seen) {
    firn_scene *scenes[] = {rigs_scene(), rigs_scene()};
    add_sphere(scenes[0], solid(1.5f, CLEAR), xyz(0.2, 0, 0), 0.9);
    for (int i = 0; i < 2; i++) {
        add_box(scenes[i], solid(1.5f, CLEAR), grey(-1.5), grey(1.5));
        add_quad(scenes[i], glowing(AMBER), wall(xyz(2, 2, -2), 2));
    }
    assert_alike(RENDER(scenes[0], FRONT_VIEW "--spp 64"), RENDER(scenes[1], FRONT_VIEW "--spp 64 --bounces 2"), 2,
                 0.03);
}

// It never tells a ray that it has left, so it cannot be remembered.
TEST(an_open_surface_is_a_boundary_with_the_air) {
    firn_scene *scene = floor_scene();
    add_slab(scene, solid(1.5f, CLEAR), 8, 1, 3);
    add_quad(scene, solid(2, CLEAR), ceiling(xyz(0, 2, 0), 1));
    assert_color(shadow_of(scene), grey(pow(fresnel_passes(1.5, 1), 2) * fresnel_passes(2, 1)), 1e-4);
}

TEST(a_white_drink_vanishes_in_a_furnace) {
    firn_scene *scene = rigs_scene();
    firn_material frosted = solid(1.31f, CLEAR), flint = solid(1.6f, CLEAR);
    frosted.roughness = 0.3f;
    flint.dispersion = 1;
    add_box(scene, flint, xyz(-1, -1, -1), xyz(1, -0.5, 1));
    add_box(scene, solid(1.33f, CLEAR), xyz(-0.8, -0.5, -0.8), xyz(0.8, 0.3, 0.8));
    add_shape(scene, frosted, ball_shape(), placed(xyz(0, 0.2, 0), xyz(1, 2, 3), grey(0.6)));
    add_sphere(scene, solid(1, CLEAR), xyz(0, 0.1, 0), 0.3);
    assert_color(picture_mean(RENDER(scene, FRONT_VIEW "--eye 1,2,5 --env 1,1,1 --spp 64 --bounces 128")), grey(1),
                 0.015);
}

SUITE(NESTING_TESTS, RIG_TEST(ice_displaces_a_drink_from_whichever_side_a_ray_comes),
      RIG_TEST(each_boundary_reflects_by_the_ratio_of_its_two_indices), RIG_TEST(solids_that_touch_share_one_boundary),
      RIG_TEST(a_ray_bends_by_the_ratio_of_the_indices), RIG_TEST(a_ball_in_a_liquid_of_its_own_index_cannot_be_seen),
      RIG_TEST(an_open_surface_is_a_boundary_with_the_air), RIG_TEST(a_white_drink_vanishes_in_a_furnace));
