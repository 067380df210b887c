// The modes that show what the camera's rays met. On Vulkan they always take the loop schedule.
#include "light/blocks.h"
#include "light/floor.h"

#define LOOP_RIGS "!(*-wavefront)"

TEST(albedo_normal_and_depth_describe_each_kind_of_shape) {
    rigs_only(LOOP_RIGS);
    const dvec3 albedos[] = {{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}, {}};
    const dvec3 normals[] = {{0.6, 0, 0.8}, {0, -0.6, 0.8}, {-0.8, 0, 0.6}, {}};
    const double depths[] = {6, 4.2, 5, 0};
    firn_scene *scene = rigs_scene();
    add_quad(scene, matte(albedos[0]), (Quad){{0, 0, -1}, {0.8, 0, -0.6}, {0, 1, 0}});
    add_sphere(scene, matte(albedos[1]), xyz(10, 0.6, 0), 1);
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(albedos[2]), ivec3(-1, -1, -1), ivec3(0, 0, -1));
    blocks_place(scene, volume, placed(xyz(20, 0, 0), xyz(0, -acos(0.6), 0), grey(1)));
    for (int i = 0; i < 4; i++) {
        const char *const modes[] = {"albedo", "normal", "depth"};
        const dvec3 expected[] = {albedos[i], normals[i], grey(depths[i])};
        for (int k = 0; k < 3; k++)
            assert_flat(RENDER(scene, "--eye %d,0,5 --target %d,0,0 --ortho 0.0001 --spp 1 --mode %s", 10 * i, 10 * i,
                               modes[k]),
                        expected[k], 2e-4);
    }
}

// A solid slab to the left and a loose lattice to the right, in a view of x and y from -16 to 16.
static firn_scene *slab_and_lattice(void) {
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(grey(0.5)), ivec3(-16, -16, -32), ivec3(-1, -1, 31));
    for (int i = 0; i < 16 * 4; i++) {
        ivec3 cell = ivec3(4 * (i % 4), 4 * (i / 4 % 4) - 16, 16 * (i / 16) - 30);
        blocks_fill(volume, matte_block(grey(0.5)), cell, cell);
    }
    blocks_place(scene, volume, firn_transform_identity());
    return scene;
}

static double heat(const firn_image *image, uint32_t column, uint32_t row) {
    return dvec3_dot(block_mean(image, 4, column, row), grey(1));
}

TEST(steps_are_hotter_where_rays_visit_more_nodes) {
    rigs_only("@(cpu|bvh-loop)");
    const firn_image *voxels = RENDER(slab_and_lattice(), "--eye 0,0,99 --target 0,0,0 --ortho 32 --mode steps");
    assert_true(heat(voxels, 1, 1) > heat(voxels, 0, 1) && heat(voxels, 0, 1) > heat(voxels, 0, 0));

    firn_scene *scene = rigs_scene();
    add_shape(scene, matte(grey(1)), ball_shape(), placed(xyz(1, 0, 0), grey(0), grey(0.9)));
    const firn_image *mesh = RENDER(scene, FRONT_VIEW "--mode steps");
    assert_true(heat(mesh, 1, 0) > heat(mesh, 0, 0));
}

TEST(a_slice_shows_a_hidden_cave) {
    rigs_only(LOOP_RIGS);
    firn_error error;
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(grey(0.5)), ivec3(-4), ivec3(3));
    assert_ok(firn_volume_fill_box(volume, (int32_t[]){-3, 1, -1}, (int32_t[]){-2, 2, 0}, 0, &error), error);
    blocks_place(scene, volume, firn_transform_identity());
    const firn_image *image = RENDER(scene, "--eye 0,0,20 --target 0,0,0 --ortho 8 --mode slice");
    for (uint32_t y = 0; y < 8; y++)
        for (uint32_t x = 0; x < 8; x++) {
            bool dark = dvec3_dot(pixel_at(image, x, y), grey(1)) < 0.25;
            assert_int_equal(dark, x >= 1 && x <= 2 && y >= 1 && y <= 2);
        }
}

SUITE(DATA_MODE_TESTS, RIG_TEST(albedo_normal_and_depth_describe_each_kind_of_shape),
      RIG_TEST(steps_are_hotter_where_rays_visit_more_nodes), RIG_TEST(a_slice_shows_a_hidden_cave));
