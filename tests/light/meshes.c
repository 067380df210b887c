// Vertex data, textures and placements, sound and otherwise.
#include <string.h>

#include "light/floor.h"
#include "light/showroom.h"

static const uint8_t SLOPES[4][4] = {
    {200, 128, 230, 255}, {128, 200, 230, 255}, {70, 90, 235, 255}, {128, 128, 255, 255}};
static const uint8_t COLORS[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
static const dvec3 TOWARD_SUN = {2.0 / 7, 3.0 / 7, 6.0 / 7};

static dvec3 texel_color(const uint8_t texel[static 4]) { return xyz(texel[0], texel[1], texel[2]) / 255; }

static firn_primitive bumpy_quad(firn_scene *scene, const Shape *shape) {
    firn_material material = matte(grey(1));
    material.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 2, 2, (const uint8_t *)COLORS);
    material.textures[FIRN_TEXTURE_NORMAL] = add_texture(scene, 2, 2, (const uint8_t *)SLOPES);
    add_sun(scene, TOWARD_SUN, grey(M_PI));
    return shape_primitive(scene, shape, material);
}

// In glTF a normal map's red points right in the picture, and its green up.
static void check_bumps(const firn_scene *scene, bool mirrored) {
    const firn_image *image = RENDER(scene, FRONT_VIEW "--spp 1 --bounces 1");
    for (uint32_t i = 0; i < 4; i++) {
        dvec3 normal = dvec3_normalize(2 * texel_color(SLOPES[i]) - 1) * xyz(mirrored ? -1 : 1, 1, 1);
        assert_color(block_mean(image, 4, (i % 2) ^ mirrored, i / 2),
                     texel_color(COLORS[i]) * dvec3_dot(normal, TOWARD_SUN), 1e-3);
    }
}

TEST(a_mirrored_normal_mapped_quad_is_the_mirror_image) {
    Shape shape = quad_shape(wall(grey(0), 1));
    for (int variant = 0; variant < 8; variant++) {
        bool mirrored = variant & 1, instanced = variant & 2, flat = variant & 4;
        firn_scene *scene = rigs_scene();
        firn_primitive quad = bumpy_quad(scene, &shape);
        if (flat) quad.normals = nullptr;
        firn_mesh_id mesh = add_mesh(scene, quad);
        add_instance(scene, mesh, placed(grey(0), grey(0), xyz(mirrored ? -1 : 1, 1, 1)));
        if (instanced) add_instance(scene, mesh, placed(xyz(0, 0, -5), grey(0), grey(1)));
        check_bumps(scene, mirrored);
    }
}

TEST(zero_tangents_and_zero_or_nan_normals_shade_as_sound_ones) {
    const float faults[] = {1, 0, NAN}, zero_tangents[4][4] = {};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Shape shape = quad_shape(wall(grey(0), 1));
        for (int corner = 0; corner < 4; corner++) shape.normals[corner][2] = faults[i];
        firn_scene *scene = rigs_scene();
        firn_primitive quad = bumpy_quad(scene, &shape);
        if (i == 0) quad.tangents = (const float *)zero_tangents;
        add_instance(scene, add_mesh(scene, quad), firn_transform_identity());
        check_bumps(scene, false);
    }
}

TEST(equal_uvs_shade_as_their_one_texel) {
    Shape shape = quad_shape(wall(grey(0), 1));
    for (int corner = 0; corner < 4; corner++) shape.uvs[corner][0] = shape.uvs[corner][1] = 0.75f;
    for (int flat = 0; flat < 2; flat++) {
        firn_scene *scene = rigs_scene();
        firn_primitive quad = bumpy_quad(scene, &shape);
        if (flat) quad.normals = nullptr;
        add_instance(scene, add_mesh(scene, quad), firn_transform_identity());
        assert_flat(RENDER(scene, FRONT_VIEW "--spp 1"), grey(TOWARD_SUN.z), 0.005);
    }
}

TEST(a_texel_is_srgb_and_a_vertex_colour_is_linear) {
    firn_scene *scene = rigs_scene();
    firn_material textured = matte(grey(1));
    textured.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 1, 1, (uint8_t[]){128, 128, 128, 255});
    add_quad(scene, textured, wall(xyz(-1, 0, 0), 1));
    float colors[16];
    for (int i = 0; i < 16; i++) colors[i] = i % 4 == 3 ? 1 : 0.2159f;
    Shape shape = quad_shape(wall(xyz(1, 0, 0), 1));
    firn_primitive painted = shape_primitive(scene, &shape, matte(grey(1)));
    painted.colors = colors;
    add_instance(scene, add_mesh(scene, painted), firn_transform_identity());
    assert_flat(RENDER(scene, FRONT_VIEW "--env 1,1,1 --spp 1"), grey(0.2159), 5e-4);
}

// A black sheet at y = 1 whose alpha is 0.2 where x is negative, and 0.8 elsewhere.
static firn_scene *sheet_over_floor(firn_alpha_mode mode, bool instanced) {
    firn_scene *scene = floor_scene();
    firn_material material = matte(grey(0));
    material.alpha_mode = mode;
    material.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 2, 1, (uint8_t[]){0, 0, 0, 51, 0, 0, 0, 204});
    Shape sheet = quad_shape(ground(xyz(0, 1, 0), 4));
    firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &sheet, material));
    add_instance(scene, mesh, firn_transform_identity());
    if (instanced) add_instance(scene, mesh, placed(xyz(0, -5, 0), grey(0), grey(1)));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    return scene;
}

TEST(alpha_is_ignored_cut_or_coverage_in_shadows_too) {
    const double open[3][2] = {
        [FIRN_ALPHA_OPAQUE] = {0, 0}, [FIRN_ALPHA_MASK] = {1, 0}, [FIRN_ALPHA_BLEND] = {0.8, 0.2}};
    for (int variant = 0; variant < 6; variant++) {
        firn_alpha_mode mode = variant / 2;
        firn_scene *scene = sheet_over_floor(mode, variant % 2);
        const firn_image *below = RENDER(scene, FLOOR_AREA "--size 16x16 --spp 32");
        const firn_image *above = RENDER(scene, FLOOR_AREA "--size 16x16 --spp 32 --eye 0,2,0");
        double tolerance = mode == FIRN_ALPHA_BLEND ? 0.04 : 1e-5; // Four standard errors.
        for (uint32_t side = 0; side < 2; side++) {
            assert_near(block_mean(below, 8, side, 0).x, open[mode][side], tolerance);
            assert_near(block_mean(above, 8, side, 0).x, pow(open[mode][side], 2), tolerance);
        }
    }
}

static const firn_image *show_texture(firn_scene *scene, firn_texture_use use, const float *second_uvs) {
    firn_material material = glowing(grey(1));
    material.textures[FIRN_TEXTURE_EMISSION] = use;
    Shape shape = quad_shape(wall(grey(0), 1));
    firn_primitive quad = shape_primitive(scene, &shape, material);
    quad.uvs[1] = second_uvs;
    add_instance(scene, add_mesh(scene, quad), firn_transform_identity());
    return RENDER(scene, FRONT_VIEW "--bounces 0");
}

// KHR_texture_transform scales, then turns, then offsets. A quarter turn takes (u, v) to (v, -u).
TEST(the_second_uv_set_takes_a_texture_transform) {
    firn_scene *scene = rigs_scene();
    firn_texture_use use = add_texture(scene, 2, 2, (const uint8_t *)COLORS);
    use.uv_set = 1;
    use.scale[0] = 0.5f;
    use.scale[1] = 0.25f;
    use.rotation = (float)(M_PI / 2);
    use.offset[0] = 0.5f;
    const firn_image *image = show_texture(scene, use, (float[]){0, 4, 2, 4, 2, 0, 0, 0});
    const uint32_t texels[] = {3, 1, 2, 0};
    for (uint32_t i = 0; i < 4; i++)
        assert_color(block_mean(image, 4, i % 2, i / 2), texel_color(COLORS[texels[i]]), 1e-5);
}

TEST(textures_repeat_clamp_mirror_and_interpolate) {
    // The picture spans u from -1 to 1. A black and a white texel have their centres at 0.25 and 0.75.
    const double rows[3][8] = {[FIRN_WRAP_REPEAT] = {0.25, 0.25, 0.75, 0.75, 0.25, 0.25, 0.75, 0.75},
                               [FIRN_WRAP_CLAMP] = {0, 0, 0, 0, 0, 0.25, 0.75, 1},
                               [FIRN_WRAP_MIRROR] = {1, 0.75, 0.25, 0, 0, 0.25, 0.75, 1}};
    for (firn_wrap wrap = FIRN_WRAP_REPEAT; wrap <= FIRN_WRAP_MIRROR; wrap++) {
        firn_scene *scene = rigs_scene();
        firn_texture_id texture = add_texture(scene, 2, 1, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255}).texture;
        firn_texture_use use = {texture, .wrap = {wrap}, .offset = {-1, 0}, .scale = {2, 1}};
        const firn_image *image = show_texture(scene, use, nullptr);
        for (uint32_t x = 0; x < 8; x++) assert_near(pixel_at(image, x, 3).x, rows[wrap][x], 0.016);
    }
}

TEST(a_texture_wider_than_any_device_allows_is_rendered) {
    enum { WIDTH = 70'000 };
    static uint8_t texels[WIDTH][4];
    for (int i = 0; i < WIDTH; i++) memcpy(texels[i], COLORS[i >= WIDTH / 2], sizeof *texels);
    firn_scene *scene = rigs_scene();
    const firn_image *image = show_texture(scene, add_texture(scene, WIDTH, 1, (const uint8_t *)texels), nullptr);
    for (uint32_t side = 0; side < 2; side++)
        assert_color(block_mean(image, 4, side, 0), texel_color(COLORS[side]), 0.005);
}

static const firn_image *render_showroom(Showroom room) {
    return rigs_render(showroom_scene(room), showroom_settings(room));
}

// The samples are the same, so the pictures differ only where rounding changes a path.
TEST(instances_scale_and_distance_from_the_origin_change_nothing) {
    const firn_image *plain = render_showroom((Showroom){1, .instanced = false});
    const Showroom rooms[] = {{1, .instanced = true},     {1e-4, .instanced = true}, {1e-4, .instanced = false},
                              {1e4, .instanced = true},   {1e4, .instanced = false}, {1, {2000, -2000, 2000}, true},
                              {1e-4, {2000, 0, 0}, false}};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) assert_alike(render_showroom(rooms[i]), plain, 4, 0.02);
}

TEST(a_floor_two_kilometres_from_the_camera_has_no_acne) {
    for (int instanced = 0; instanced < 2; instanced++) {
        firn_scene *scene = rigs_scene();
        Shape shape = quad_shape(wall(grey(0), 1));
        firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &shape, matte(grey(1))));
        add_instance(scene, mesh, placed(xyz(0, 0, -2000), xyz(0, M_PI / 3, 0), grey(4)));
        if (instanced) add_instance(scene, mesh, placed(xyz(0, 50, -2000), grey(0), grey(1)));
        add_sphere(scene, matte(grey(0)), xyz(0, -50, 5), 0.01); // The scene reaches the camera.
        add_sun(scene, xyz(0, 0, 1), grey(2 * M_PI));
        assert_flat(RENDER(scene, FRONT_VIEW "--bounces 1"), grey(1), 1e-3);
    }
}

SUITE(MESH_TESTS, RIG_TEST(a_mirrored_normal_mapped_quad_is_the_mirror_image),
      RIG_TEST(zero_tangents_and_zero_or_nan_normals_shade_as_sound_ones), RIG_TEST(equal_uvs_shade_as_their_one_texel),
      RIG_TEST(a_texel_is_srgb_and_a_vertex_colour_is_linear),
      RIG_TEST(alpha_is_ignored_cut_or_coverage_in_shadows_too), RIG_TEST(the_second_uv_set_takes_a_texture_transform),
      RIG_TEST(textures_repeat_clamp_mirror_and_interpolate),
      RIG_TEST(a_texture_wider_than_any_device_allows_is_rendered),
      RIG_TEST(instances_scale_and_distance_from_the_origin_change_nothing),
      RIG_TEST(a_floor_two_kilometres_from_the_camera_has_no_acne));
