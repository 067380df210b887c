// Sheen, anisotropy, films, diffuse transmission, dispersion and unlit surfaces, with their textures.
#include "light/floor.h"

static const dvec3 COLOR = {0.8, 0.4, 0.2};

static firn_texture_use texel(firn_scene *scene, uint8_t r, uint8_t g, uint8_t b, uint8_t a) {
    return add_texture(scene, 1, 1, (uint8_t[]){r, g, b, a});
}

static firn_scene *wall_of(firn_scene *scene, firn_material material) {
    add_quad(scene, material, wall(grey(0), 2));
    return scene;
}

// What a wall reflects of a sun, both seen and lit from a slant.
static dvec3 glint(firn_scene *scene, firn_material material) {
    add_sun(wall_of(scene, material), xyz(1, 2, 2), grey(1));
    return picture_mean(RENDER(scene, "--eye -3,-1,2 --target 0,0,0 --ortho 0.5 --spp 1 --bounces 1"));
}

static firn_material layered(void) {
    firn_material material = matte(COLOR);
    material.specular = material.sheen_roughness = material.anisotropy = material.iridescence = 1;
    material.diffuse_transmission = 0.5f;
    material.roughness = 0.25f;
    floats_store(material.sheen_color, grey(0.5));
    return material;
}

// 51 is a fifth, and 128 in sRGB is 0.21586.
TEST(each_texture_acts_as_its_factor_does) {
    firn_scene *scene = rigs_scene();
    firn_material mapped = layered(), plain = layered();
    mapped.textures[FIRN_TEXTURE_SHEEN_COLOR] = texel(scene, 128, 255, 0, 9);
    floats_store(plain.sheen_color, 0.5 * xyz(0.21586, 1, 0));
    mapped.textures[FIRN_TEXTURE_SHEEN_ROUGHNESS] = texel(scene, 9, 9, 9, 153);
    plain.sheen_roughness = 0.6f;
    mapped.textures[FIRN_TEXTURE_ANISOTROPY] = texel(scene, 255, 255, 153, 9);
    mapped.anisotropy_rotation = 0.2f;
    plain.anisotropy_rotation = 0.2f + PI / 4;
    plain.anisotropy = 0.6f;
    mapped.textures[FIRN_TEXTURE_IRIDESCENCE] = texel(scene, 204, 9, 9, 9);
    plain.iridescence = 0.8f;
    mapped.textures[FIRN_TEXTURE_IRIDESCENCE_THICKNESS] = texel(scene, 9, 102, 9, 9);
    plain.iridescence_thickness[1] = 220;
    mapped.textures[FIRN_TEXTURE_DIFFUSE_TRANSMISSION] = texel(scene, 9, 9, 9, 51);
    plain.diffuse_transmission = 0.1f;
    mapped.textures[FIRN_TEXTURE_GLOSSINESS] = texel(scene, 9, 9, 9, 204);
    plain.roughness = 1 - 0.75f * 0.8f;
    assert_color(glint(scene, mapped), glint(rigs_scene(), plain), 1e-4);
}

// A sun lies 45 degrees from the normal toward the diagonal. A grain along it gives GGX with one alpha in the slope,
// and a grain across it with the other.
TEST(a_grain_turns_counter_clockwise_from_the_tangent) {
    const double slope = tan(M_PI / 8), narrow = 0.25, wide = narrow + (1 - narrow) * 0.64, dim = 0.001;
    for (int across = 0; across < 2; across++) {
        firn_material material = metal(0.5f);
        floats_store(material.base_color, grey(dim));
        material.anisotropy = 0.8f;
        material.anisotropy_rotation = across ? -PI / 4 : PI / 4;
        firn_scene *scene = wall_of(rigs_scene(), material);
        add_sun(scene, xyz(1, 1, M_SQRT2), grey(1 / dim));
        double alpha = across ? narrow : wide;
        double d = 1 / (M_PI * wide * narrow * pow(cos(M_PI / 8), 4) * pow(1 + pow(slope / alpha, 2), 2));
        assert_flat(RENDER(scene, FRONT_VIEW "--spp 1"), grey(d * 0.5 / (1 + sqrt(1 + alpha * alpha))), 0.005);
    }
}

// A quarter of a wave of the index sqrt(n) cancels the reflection of green, and half a wave brings it back.
TEST(a_quarter_wave_film_stops_reflection_and_a_half_wave_film_does_not) {
    for (int quarters = 1; quarters <= 2; quarters++) {
        firn_material material = matte(grey(0));
        material.roughness = 0;
        material.specular = material.iridescence = 1;
        material.iridescence_ior = sqrtf(1.5f);
        material.iridescence_thickness[1] = (float)quarters * 545 / 4 / sqrtf(1.5f);
        const firn_image *image = RENDER(wall_of(rigs_scene(), material), FRONT_VIEW "--env 1,1,1");
        assert_near(picture_mean(image).y, quarters == 1 ? 0 : 0.04, 0.001);
    }
}

TEST(a_leaf_shows_one_colour_lit_from_the_front_and_another_from_behind) {
    firn_scene *scene = rigs_scene();
    firn_material leaf = matte(COLOR);
    leaf.diffuse_transmission = 0.25f;
    leaf.textures[FIRN_TEXTURE_DIFFUSE_TRANSMISSION_COLOR] = texel(scene, 128, 255, 0, 9);
    add_sun(wall_of(scene, leaf), xyz(0, 3, -4), grey(M_PI));
    const dvec3 passed = 0.25 * xyz(0.21586, 1, 0);
    assert_flat(RENDER(scene, FRONT_VIEW), 0.8 * passed, 1e-4);
    assert_flat(RENDER(scene, FRONT_VIEW "--eye 0,0,-5"), 0.8 * 0.75 * COLOR, 1e-4);
    assert_color(picture_mean(RENDER(scene, FRONT_VIEW "--env 1,1,1")), 1.8 * passed + 0.75 * COLOR, 0.01);
}

TEST(an_unlit_surface_shows_its_colour_in_any_light_and_casts_a_shadow) {
    firn_scene *scene = rigs_scene();
    firn_material material = glowing(grey(5));
    floats_store(material.base_color, COLOR);
    material.textures[FIRN_TEXTURE_BASE_COLOR] = texel(scene, 255, 128, 255, 9);
    material.unlit = true;
    material.transmission = 1;
    add_sun(wall_of(scene, material), xyz(0, 0, 1), grey(100));
    add_quad(scene, matte(grey(1)), wall(xyz(0, 0, -1), 2));
    const dvec3 shown = COLOR * xyz(1, 0.21586, 1);
    assert_flat(RENDER(scene, FRONT_VIEW "--env 7,7,7"), shown, 1e-4);
    assert_flat(RENDER(scene, FRONT_VIEW "--bounces 0"), shown, 1e-4);
    assert_color(picture_mean(RENDER(scene, "--eye 0,0,-0.5 --target 0,0,-1 --ortho 0.001 --bounces 1 --spp 64")),
                 shown * quad_irradiance(ceiling(xyz(0, 1, 0), 2), grey(0)) / M_PI, 0.01);
}

TEST(the_denoiser_is_guided_by_a_glowing_texture) {
    firn_scene *scene = rigs_scene();
    firn_material screen = glowing(xyz(0.5, 1, 9));
    screen.textures[FIRN_TEXTURE_EMISSION] = texel(scene, 255, 128, 255, 9);
    const firn_image *image = RENDER(wall_of(scene, screen), FRONT_VIEW "--aov albedo");
    assert_color(dvec3_widen(&image->guides[GUIDE_ALBEDO]), xyz(0.5, 0.21586, 1), 1e-4);
}

// A light under the glass ends where Snell's law sends one wavelength, and so is reached by the shorter ones alone:
// those up to 466.7 nm are half of blue, and those up to 540 nm all of blue and half of green.
TEST(a_prism_bends_each_wavelength_by_its_own_index) {
    const struct {
        double nm;
        dvec3 color;
    } edges[] = {{1400.0 / 3, {0, 0, 0.5}}, {540, {0, 0.5, 1}}};
    firn_material flint = solid_glass(0);
    flint.dispersion = 0.5f;
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        double ior = 1.5 + 0.5 / 40 * (pow(edges[i].nm, -2) - pow(587.56, -2)) / (pow(486.13, -2) - pow(656.27, -2));
        firn_scene *scene = rigs_scene();
        add_box(scene, flint, xyz(-4, -2, -4), xyz(4, 0, 4));
        add_quad(scene, glowing(grey(1)), ground(xyz(tan(asin(M_SQRT1_2 / ior)) - 0.1, -1, 0), 0.1));
        assert_color(picture_mean(RENDER(scene, "--eye -1,1,0 --target 0,0,0 --ortho 0.00001 --spp 64 --bounces 1")),
                     edges[i].color * fresnel_passes(ior, M_SQRT1_2) / (ior * ior), 0.025);
    }
}

SUITE(LAYER_TESTS, RIG_TEST(each_texture_acts_as_its_factor_does),
      RIG_TEST(a_grain_turns_counter_clockwise_from_the_tangent),
      RIG_TEST(a_quarter_wave_film_stops_reflection_and_a_half_wave_film_does_not),
      RIG_TEST(a_leaf_shows_one_colour_lit_from_the_front_and_another_from_behind),
      RIG_TEST(an_unlit_surface_shows_its_colour_in_any_light_and_casts_a_shadow),
      RIG_TEST(the_denoiser_is_guided_by_a_glowing_texture), RIG_TEST(a_prism_bends_each_wavelength_by_its_own_index));
