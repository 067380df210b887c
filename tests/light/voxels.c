// Voxel volumes among the other shapes, as glass and as lights.
#include "light/blocks.h"
#include "light/floor.h"
#include "scene/scene.h"
#include "support/greedy_mesh.h"
#include "voxel/volume.h"

static const dvec3 TINT = {0.9, 0.7, 0.5}; // What a block of glass leaves of white light.

static firn_voxel_material glass_block(float ior) {
    firn_voxel_material material = matte_block(grey(1));
    material.roughness = 0;
    material.transmission = material.attenuation_distance = 1;
    material.ior = ior;
    floats_store(material.attenuation_color, TINT);
    return material;
}

// Random blocks of chalk, plastic and metal in a cube of six a side, and glass that floats above them.
static void add_ruin(firn_volume *volume, ivec3 corner) {
    uint64_t seed = 4;
    for (int i = 0; i < 6 * 6 * 4; i++) {
        if (i >= 6 * 6 && random_float(&seed) < 0.7f) continue;
        firn_voxel_material material = matte_block(xyz(0.3 + 0.1 * (i % 7), 0.3 + 0.1 * (i % 5), 0.5));
        material.roughness = i % 3 == 0 ? 1 : 0.6f;
        material.metallic = i % 4 == 0;
        ivec3 cell = corner + ivec3(i % 6, i / 36, i / 6 % 6);
        blocks_fill(volume, material, cell, cell);
    }
    blocks_fill(volume, glass_block(1.5f), corner + ivec3(1, 5, 1), corner + ivec3(3, 5, 2));
}

static const firn_image *show_ruin(firn_scene *scene, dvec3 center) {
    add_sun(scene, xyz(1, 3, 2), grey(2));
    firn_settings settings = rigs_settings("--size 16x16 --spp 32 --fov 40 --env 0.3,0.3,0.4");
    dvec3_store(settings.eye, center + xyz(5, 7, 9));
    dvec3_store(settings.target, center);
    return rigs_render(scene, settings);
}

static firn_scene *ruin_scene(bool as_mesh, firn_transform transform) {
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    add_ruin(volume, ivec3(-3));
    if (!as_mesh) {
        blocks_place(scene, volume, transform);
        return scene;
    }
    firn_error error;
    assert_ok(greedy_mesh_add(scene, volume, &(VoxelBox){{-3, -3, -3}, {2, 2, 2}}, &error), error);
    scene->instances.at[0].transform = transform_compose(&transform, &scene->instances.at[0].transform);
    firn_volume_free(volume);
    return scene;
}

TEST(a_volume_looks_as_its_cubes_do) {
    const firn_image *mesh = show_ruin(ruin_scene(true, firn_transform_identity()), grey(0));
    assert_alike(show_ruin(ruin_scene(false, firn_transform_identity()), grey(0)), mesh, 4, 0.02);
    rigs_specialise();
    if (rigs_options().tracer == FIRN_TRACER_BVH && rigs_options().schedule == FIRN_SCHEDULE_WAVEFRONT)
        assert_alike(show_ruin(ruin_scene(false, firn_transform_identity()), grey(0)), mesh, 4, 0.02);
}

TEST(every_rig_shows_glowing_and_clear_voxels_under_the_sky_as_the_cpu_does) {
    rigs_only("!(cpu)");
    firn_voxel_material lava = matte_block(grey(0.2));
    floats_store(lava.emission, xyz(4, 1, 0.2));
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    add_ruin(volume, ivec3(-3));
    blocks_fill(volume, lava, ivec3(-4, -3, 3), ivec3(3, -3, 4));
    blocks_fill(volume, glass_block(1.33f), ivec3(3, -3, -3), ivec3(4, -1, 3));
    blocks_place(scene, volume, firn_transform_identity());
    firn_settings settings = rigs_settings("--size 16x16 --spp 32 --eye 5,7,9 --target 0,-1,0 --fov 40 --env sky");
    assert_alike(rigs_render(scene, settings), rigs_render_on(rigs_cpu(), scene, settings), 4, 0.02);
}

TEST(a_turned_scaled_and_mirrored_volume_stands_among_meshes_and_spheres) {
    const firn_image *images[2];
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        firn_scene *scene = ruin_scene(as_mesh, placed(xyz(0.5, 0.2, 0), xyz(0.3, 0.8, -0.2), xyz(-0.7, 0.5, 0.9)));
        add_quad(scene, matte(grey(0.6)), ground(xyz(0, -1.3, 0), 6));
        add_sphere(scene, metal(0.2f), xyz(-1.5, 0.2, 2), 1.2);
        images[as_mesh] = show_ruin(scene, grey(0));
    }
    assert_alike(images[0], images[1], 4, 0.02);
}

TEST(a_build_twenty_million_blocks_out_is_as_sharp_as_at_the_origin) {
    const ivec3 far = {20'000'000, 64, -20'000'000};
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    add_ruin(volume, ivec3(-3));
    add_ruin(volume, far - 3);
    blocks_place(scene, volume, firn_transform_identity());
    assert_alike(show_ruin(scene, xyz(far.x, far.y, far.z)),
                 show_ruin(ruin_scene(false, firn_transform_identity()), grey(0)), 2, 0.02);
}

TEST(touching_glass_is_one_medium_and_casts_a_coloured_shadow) {
    firn_scene *scene = floor_scene();
    firn_volume *volume = blocks_create();
    for (int y = 1; y <= 3; y++) blocks_fill(volume, glass_block(1.5f), ivec3(-8, y, -8), ivec3(7, y, 7));
    blocks_place(scene, volume, firn_transform_identity());
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    dvec3 slab = pow(fresnel_passes(1.5, 1), 2) * TINT * TINT * TINT;
    assert_flat(RENDER(scene, FLOOR_AREA "--spp 1"), slab, 1e-4);
    // From above, the view crosses it as well. Inner faces would use up the bounces.
    assert_color(picture_mean(RENDER(scene, FLOOR_AREA "--eye 0,5,0 --bounces 3 --spp 64")), slab * slab, 0.01);
}

TEST(water_absorbs_down_to_the_stone_that_it_touches) {
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(grey(0.5)), ivec3(-8, -1, -8), ivec3(7, -1, 7));
    blocks_fill(volume, glass_block(1.33f), ivec3(-8, 0, -8), ivec3(7, 1, 7));
    blocks_place(scene, volume, firn_transform_identity());
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    dvec3 one_way = fresnel_passes(1.33, 1) * TINT * TINT;
    assert_flat(RENDER(scene, FLOOR_AREA "--eye 0,1,0"), 0.5 * one_way * TINT, 1e-4);
    assert_color(picture_mean(RENDER(scene, FLOOR_AREA "--eye 0,5,0 --bounces 2 --spp 64")),
                 0.5 * one_way * one_way / (1.33 * 1.33), 0.005);
}

// The blocks from (-5, 2, -2) to (4, 3, 0) at half their size, which span several clusters.
static double glowing_bar(dvec3 point) {
    const dvec3 center = {0, 1.5, -0.25}, x = {2.5, 0, 0}, y = {0, 0.5, 0}, z = {0, 0, 0.75};
    return quad_irradiance((Quad){center - y, x, z}, point) + quad_irradiance((Quad){center + z, x, y}, point) +
           quad_irradiance((Quad){center - z, y, x}, point);
}

TEST(glowing_voxels_light_as_their_faces_do_whether_sampled_or_not) {
    firn_voxel_material material = matte_block(grey(0));
    floats_store(material.emission, grey(1));
    firn_scene *scene = floor_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, material, ivec3(-5, 2, -2), ivec3(4, 3, 0));
    blocks_place(scene, volume, placed(grey(0), grey(0), grey(0.5)));
    assert_floor_lit(RENDER(scene, FLOOR_AREA "--spp 256"), glowing_bar, 4, 0.015);
    rigs_adjust(without_light_sampling);
    assert_floor_lit(RENDER(scene, FLOOR_AREA "--spp 256"), glowing_bar, 4, 0.015);
}

// Bounces alone would meet it once in 30,000 samples.
TEST(one_far_glowing_voxel_is_found_by_light_sampling) {
    firn_voxel_material material = matte_block(grey(0));
    floats_store(material.emission, grey(1e4));
    firn_scene *scene = floor_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, material, ivec3(0, 100, 0), ivec3(0, 100, 0));
    blocks_place(scene, volume, placed(xyz(-0.5, 0, -0.5), grey(0), grey(1)));
    assert_color(picture_mean(RENDER(scene, FLOOR_MIDDLE)),
                 grey(1e4 * quad_irradiance(ceiling(xyz(0, 100, 0), 0.5), grey(0)) / M_PI), 0.01);
}

TEST(invisible_voxels_neither_show_nor_shade_nor_shine) {
    firn_voxel_material barrier = matte_block(grey(0));
    floats_store(barrier.emission, grey(5));
    barrier.invisible = true;
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(grey(0.5)), ivec3(-8, -1, -8), ivec3(7, -1, 7));
    blocks_fill(volume, barrier, ivec3(-8, 0, -8), ivec3(0, 4, 7));
    blocks_place(scene, volume, firn_transform_identity());
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    assert_flat(RENDER(scene, FLOOR_AREA "--eye 0,9,0"), grey(0.5), 1e-5);
}

TEST(a_dark_voxel_under_white_light_is_shown_in_its_own_colour) {
    rigs_only("cpu");
    firn_scene *scene = rigs_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(xyz(0.1329, 0.0513, 0.0144)), ivec3(-1), ivec3(0)); // 664020 in sRGB.
    blocks_place(scene, volume, firn_transform_identity());
    uint8_t rgba[4];
    firn_image_display(RENDER(scene, "--size 1x1 --eye 0,0,9 --target 0,0,0 --ortho 1 --env 1,1,1 --exposure 0"), rgba);
    assert_memory_equal(rgba, ((uint8_t[]){0x66, 0x40, 0x20, 0xff}), sizeof rgba);
}

// The words that are skipped are never written or uploaded. Nodes then lie on both sides of a page's end.
TEST(a_volume_is_drawn_from_several_pages) {
    rigs_only("@(cpu|bvh-wavefront)");
    enum { SKIPPED_PAGES = 3 };
    firn_volume *volume = blocks_create();
    VoxelStore *store = volume->store;
    firn_error error;
    uint32_t words = SKIPPED_PAGES * VOXEL_PAGE_WORDS - 100;
    while (store->block_revisions.count * BLOCK_WORDS < words)
        assert_ok(list_push(&store->block_revisions, &error, 0), error);
    store->words = words;
    add_ruin(volume, ivec3(-3));
    firn_scene *scene = rigs_scene();
    blocks_place(scene, volume, firn_transform_identity());
    assert_alike(show_ruin(scene, grey(0)), show_ruin(ruin_scene(false, firn_transform_identity()), grey(0)), 1, 1e-6);
}

SUITE(VOXEL_TESTS, RIG_TEST(a_dark_voxel_under_white_light_is_shown_in_its_own_colour),
      RIG_TEST(a_volume_is_drawn_from_several_pages), RIG_TEST(a_volume_looks_as_its_cubes_do),
      RIG_TEST(every_rig_shows_glowing_and_clear_voxels_under_the_sky_as_the_cpu_does),
      RIG_TEST(a_turned_scaled_and_mirrored_volume_stands_among_meshes_and_spheres),
      RIG_TEST(a_build_twenty_million_blocks_out_is_as_sharp_as_at_the_origin),
      RIG_TEST(touching_glass_is_one_medium_and_casts_a_coloured_shadow),
      RIG_TEST(water_absorbs_down_to_the_stone_that_it_touches),
      RIG_TEST(glowing_voxels_light_as_their_faces_do_whether_sampled_or_not),
      RIG_TEST(one_far_glowing_voxel_is_found_by_light_sampling),
      RIG_TEST(invisible_voxels_neither_show_nor_shade_nor_shine));
