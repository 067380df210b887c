// Each kind of light on a plane.
#include "light/floor.h"

static const dvec3 LAMP = {0.3, 1.5, -0.4};
static const Quad PANEL = {{-0.5, 1.2, 0.3}, {0.6, 0.2, 0}, {0, 0, 0.4}}; // It faces down, aslant.
static const double BULB_RADIUS = 0.7, RANGE = 2.5, INNER_ANGLE = 0.3, OUTER_ANGLE = 0.8;
static const dvec3 SPOT_AXIS = {-0.28, -0.96, 0};

TEST(a_white_floor_under_pi_lux_gives_one) {
    firn_scene *scene = floor_scene();
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    assert_flat(RENDER(scene, FLOOR_AREA "--spp 1"), grey(1), 1e-6);
}

TEST(directional_lights_add_by_their_cosines) {
    firn_scene *scene = floor_scene();
    add_sun(scene, xyz(3, 4, 0), xyz(2, 1, 0));
    add_sun(scene, xyz(0, 5, -12), xyz(0, 1, 3));
    add_sun(scene, xyz(0, -1, 0), grey(100));
    dvec3 irradiance = xyz(2, 1, 0) * 4 / 5 + xyz(0, 1, 3) * 5 / 13;
    assert_color(picture_mean(RENDER(scene, FLOOR_AREA "--spp 64")), irradiance / M_PI, 0.002);
}

static firn_light unit_lamp(firn_light_type type) {
    return (firn_light){
        type, {LAMP.x, LAMP.y, LAMP.z}, {SPOT_AXIS.x, SPOT_AXIS.y, SPOT_AXIS.z}, .intensity = {1, 1, 1}};
}

// The two falloffs are those of KHR_lights_punctual.
static double ranged_lamp(dvec3 point) {
    return lamp_irradiance(LAMP, point) * fmax(1 - pow(dvec3_length(point - LAMP) / RANGE, 4), 0);
}

static double spot(dvec3 point) {
    double cosine = dvec3_dot(dvec3_normalize(point - LAMP), SPOT_AXIS);
    double inside = (cosine - cos(OUTER_ANGLE)) / (cos(INNER_ANGLE) - cos(OUTER_ANGLE));
    return lamp_irradiance(LAMP, point) * pow(fmin(fmax(inside, 0), 1), 2);
}

static double panel(dvec3 point) { return quad_irradiance(PANEL, point); }
static double bulb(dvec3 point) { return sphere_irradiance(LAMP, BULB_RADIUS, point); }

TEST(a_point_light_falls_off_to_its_range) {
    firn_scene *scene = floor_scene();
    firn_light light = unit_lamp(FIRN_LIGHT_POINT);
    light.range = (float)RANGE;
    add_light(scene, light);
    assert_floor_lit(RENDER(scene, FLOOR_AREA "--spp 64"), ranged_lamp, 1, 0.005);
}

TEST(a_spot_fades_between_its_angles) {
    firn_scene *scene = floor_scene();
    firn_light light = unit_lamp(FIRN_LIGHT_SPOT);
    light.inner_angle = (float)INNER_ANGLE;
    light.outer_angle = (float)OUTER_ANGLE;
    add_light(scene, light);
    assert_floor_lit(RENDER(scene, FLOOR_AREA "--spp 64"), spot, 1, 0.02);
}

TEST(a_glowing_quad_gives_what_lambert_found) {
    firn_scene *scene = floor_scene();
    add_quad(scene, glowing(grey(1)), PANEL);
    assert_floor_lit(RENDER(scene, FLOOR_AREA "--spp 256"), panel, 4, 0.01);
}

TEST(a_glowing_sphere_lights_as_a_point_does) {
    firn_scene *scene = floor_scene();
    add_sphere(scene, glowing(grey(1)), LAMP, BULB_RADIUS);
    assert_floor_lit(RENDER(scene, FLOOR_AREA "--spp 256"), bulb, 4, 0.01);
}

// Half of each side is there, and the far side shows through the gaps of the near one.
TEST(both_sides_of_a_see_through_sphere_shine) {
    firn_material material = glowing(grey(1));
    material.double_sided = true;
    material.alpha_mode = FIRN_ALPHA_BLEND;
    material.base_color[3] = 0.5f;
    firn_scene *scene = floor_scene();
    add_sphere(scene, material, xyz(0, 1, 0), 0.9);
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 256")), grey(0.75 * 0.9 * 0.9), 0.015);
}

TEST(many_lights_of_all_kinds_add_up) {
    firn_scene *scene = floor_scene();
    const Quad side = {{3, 1, 0}, {0, 0, 1}, {0, 0.5, 0}};
    const dvec3 center = {-3, 1, 0};
    add_quad(scene, glowing(xyz(9, 0, 0)), side);
    add_sphere(scene, glowing(xyz(0, 9, 0)), center, 0.5);
    add_sun(scene, xyz(0, 1, 0), xyz(0, 0, 0.5));
    dvec3 irradiance = {9 * quad_irradiance(side, grey(0)), 9 * sphere_irradiance(center, 0.5, grey(0)), 0.5};
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        dvec3 position = xyz((double)random_float(&seed) - 0.5, 1 + i % 5, 0.2 * i - 6);
        dvec3 candela = grey(0.2 * (double)random_float(&seed));
        add_lamp(scene, position, candela);
        irradiance += candela * lamp_irradiance(position, grey(0));
    }
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 256")), irradiance / M_PI, 0.005);
}

TEST(a_single_sided_emitter_shines_from_its_front) {
    const Quad away = ground(xyz(0, 1, 0), 1);
    firn_material material = glowing(grey(1));
    firn_scene *one_side = floor_scene(), *both_sides = floor_scene();
    add_quad(one_side, material, away);
    material.double_sided = true;
    add_quad(both_sides, material, away);
    assert_flat(RENDER(one_side, FLOOR_MIDDLE), grey(0), 0);
    assert_color(picture_mean(RENDER(both_sides, FLOOR_MIDDLE "--spp 64")),
                 grey(quad_irradiance(ceiling(away.center, 1), grey(0)) / M_PI), 0.005);
}

TEST(a_mirrored_emitter_keeps_its_front_whether_sampled_or_not) {
    const Quad quad = ceiling(xyz(0.5, 1, 0), 1);
    const dvec3 expected = grey(quad_irradiance(quad, grey(0)) / M_PI);
    Shape shape = quad_shape(quad);
    for (int instanced = 0; instanced < 2; instanced++) {
        firn_scene *scene = floor_scene();
        firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &shape, glowing(grey(1))));
        add_instance(scene, mesh, placed(grey(0), grey(0), xyz(-1, 1, 1)));
        if (instanced) add_instance(scene, mesh, placed(xyz(0, -5, 0), grey(0), grey(1)));
        rigs_adjust(nullptr);
        assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 64")), expected, 0.005);
        rigs_adjust(without_light_sampling);
        assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 64")), expected, 0.01);
    }
}

TEST(an_emitter_shines_where_its_texture_does) {
    firn_scene *scene = floor_scene();
    firn_material material = glowing(grey(1));
    material.textures[FIRN_TEXTURE_EMISSION] = add_texture(scene, 2, 1, (uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255});
    add_quad(scene, material, ceiling(xyz(1, 1, 0), 1));
    Quad left = {{0.5, 1, 0}, {0.5, 0, 0}, {0, 0, 1}}, right = {{1.5, 1, 0}, left.right, left.up};
    dvec3 irradiance = {quad_irradiance(left, grey(0)), 0, quad_irradiance(right, grey(0))};
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE "--spp 128")), irradiance / M_PI, 0.01);
}

TEST(direct_light_from_one_centimetre_is_clean_at_16_samples) {
    const Quad chip = ceiling(xyz(0.5, 2.9, 0.2), 0.005);
    firn_scene *room = rigs_scene();
    add_box(room, matte(grey(1)), xyz(4, 3, 4), xyz(-4, 0, -4));
    add_quad(room, glowing(grey(1e5)), chip);
    assert_flat(RENDER(room, FLOOR_MIDDLE "--spp 16"), grey(1e5 * quad_irradiance(chip, grey(0)) / M_PI), 0.002);
}

// The film drops a sample that is not finite, so it would show as a dark pixel in the furnace.
TEST(a_sliver_of_light_in_the_plane_of_rough_glass_spoils_no_pixel) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, thin_glass(0.3f), wall(grey(0), 1));
    add_quad(scene, glowing(grey(1)), (Quad){{0, 0, 1e-7}, {3, 0, 1e-7}, {0, 1e-7, 0}});
    add_quad(scene, glowing(grey(1)), (Quad){{0, 1.1, 0}, {3, 0, 0}, {0, -1e-9, 1e-9}});
    const firn_image *image = RENDER(scene, FRONT_VIEW "--env 1,1,1 --spp 64");
    assert_flat(image, grey(1), 0.05);
    assert_color(picture_mean(image), grey(1), 0.003);
}

SUITE(SOURCE_TESTS, RIG_TEST(a_white_floor_under_pi_lux_gives_one), RIG_TEST(directional_lights_add_by_their_cosines),
      RIG_TEST(a_point_light_falls_off_to_its_range), RIG_TEST(a_spot_fades_between_its_angles),
      RIG_TEST(a_glowing_quad_gives_what_lambert_found), RIG_TEST(a_glowing_sphere_lights_as_a_point_does),
      RIG_TEST(both_sides_of_a_see_through_sphere_shine), RIG_TEST(many_lights_of_all_kinds_add_up),
      RIG_TEST(a_single_sided_emitter_shines_from_its_front),
      RIG_TEST(a_mirrored_emitter_keeps_its_front_whether_sampled_or_not),
      RIG_TEST(an_emitter_shines_where_its_texture_does),
      RIG_TEST(direct_light_from_one_centimetre_is_clean_at_16_samples),
      RIG_TEST(a_sliver_of_light_in_the_plane_of_rough_glass_spoils_no_pixel));
