// Textures that are finer or coarser than the pixels. Under a white sky, a matt wall shows its texture as it is read.
#include <string.h>

#include "light/floor.h"

enum { MOST_SIDE = 258 };

static dvec3 quarter_color(uint32_t quarter) { return xyz(quarter != 1, quarter != 2, quarter != 3); }

// A checker of single texels, in `dark` and a colour for each quarter of the image.
static firn_material checkered(firn_scene *scene, uint32_t side, const uint8_t dark[static 4]) {
    static uint8_t texels[MOST_SIDE * MOST_SIDE][4];
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++) {
            dvec3 color = 255 * quarter_color((2 * x >= side) + 2 * (2 * y >= side));
            memcpy(texels[y * side + x], (x + y) % 2 ? dark : (uint8_t[]){color.x, color.y, color.z, 255}, 4);
        }
    firn_material material = matte(grey(1));
    firn_texture_use *use = &material.textures[FIRN_TEXTURE_BASE_COLOR];
    *use = add_texture(scene, side, side, (const uint8_t *)texels);
    use->nearest = false;
    return material;
}

static const uint8_t BLACK[4] = {0, 0, 0, 255};

// It fills FRONT_VIEW. An instance is scaled to that size.
static firn_scene *checkered_wall(uint32_t side, bool instanced) {
    firn_scene *scene = rigs_scene();
    Shape shape = quad_shape(wall(grey(0), 0.01));
    firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &shape, checkered(scene, side, BLACK)));
    add_instance(scene, mesh, placed(grey(0), grey(0), grey(100)));
    if (instanced) add_instance(scene, mesh, placed(xyz(0, 0, -1), grey(0), grey(1)));
    return scene;
}

// The mean is of light: that of sRGB's bytes would be 0.21. A byte holds 0.5 within 0.005.
static void check_means(const firn_image *image, double brightness) {
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t x = 1 + i % 2 + 4 * (i / 2 % 2), y = 1 + i / 4 % 2 + 4 * (i / 8);
        assert_color(pixel_at(image, x, y), brightness * quarter_color(x / 4 + 2 * (y / 4)), 0.01);
    }
}

TEST(a_fine_checker_far_away_gives_its_mean_in_one_sample) {
    check_means(RENDER(checkered_wall(256, false), FRONT_VIEW "--env 1,1,1 --spp 1"), 0.5);
    check_means(RENDER(checkered_wall(257, true), FRONT_VIEW "--env 1,1,1 --spp 1"), 0.5);
    check_means(RENDER(checkered_wall(258, false), "--eye 0,0,100 --target 0,0,0 --fov 1.1459 --env 1,1,1 --spp 1"),
                0.5);
}

// With a texel for each pixel, interpolation and the box filter together halve the contrast along each axis.
TEST(a_checker_as_coarse_as_the_pixels_stays_sharp) {
    for (int instanced = 0; instanced < 2; instanced++) {
        const firn_image *image = RENDER(checkered_wall(256, instanced),
                                         "--eye -0.5,0.5,5 --target -0.5,0.5,0 --ortho 0.0625 --env 1,1,1 --spp 64");
        for (uint32_t i = 0; i < 64; i++)
            assert_near(pixel_at(image, i % 8, i / 8).x, (i % 8 + i / 8) % 2 ? 0.375 : 0.625, 0.01);
    }
}

TEST(the_colour_of_cut_texels_does_not_bleed_into_far_ones) {
    firn_scene *scene = rigs_scene();
    firn_material material = checkered(scene, 256, (uint8_t[]){0, 0, 0, 0});
    material.alpha_mode = FIRN_ALPHA_MASK;
    material.alpha_cutoff = 0;
    add_quad(scene, material, wall(grey(0), 1));
    check_means(RENDER(scene, FRONT_VIEW "--env 1,1,1 --spp 1"), 1);
}

SUITE(MIP_TESTS, RIG_TEST(a_fine_checker_far_away_gives_its_mean_in_one_sample),
      RIG_TEST(a_checker_as_coarse_as_the_pixels_stays_sharp),
      RIG_TEST(the_colour_of_cut_texels_does_not_bleed_into_far_ones));
