// Minecraft's blocks with their models, on every rig.
#include "blocks/diorama.h"
#include "kernel/lights.h"
#include "light/floor.h"

static const uint32_t WHITE = 0xffffffff;

static firn_scene *scene_of(const char *path, const char *pack) {
    firn_scene *scene = rigs_scene();
    firn_error error;
    assert_ok(
        firn_scene_add_file(scene, path, &(firn_load_options){.packs = {pack}, .pack_count = pack != nullptr}, &error),
        error);
    return scene;
}

static const char *white_pack(void) {
    const char *pack = pack_begin();
    pack_png("minecraft/textures/block/stone.png", 1, 1, &WHITE);
    return pack;
}

#define ASLANT "--size 16x16 --eye 4,4,6 --target 1.5,0.5,0.5 --fov 35"

TEST(stairs_and_slabs_look_as_their_boxes_do) {
    firn_scene *blocks = scene_of(
        DIORAMA({"stone_stairs[facing=west]"}, {"stone_slab", {1}}, {"stone_slab[type=top]", {2}}), white_pack());
    firn_scene *boxes = rigs_scene();
    add_box(boxes, matte(grey(1)), xyz(0, 0, 0), xyz(2, 0.5, 1));
    add_box(boxes, matte(grey(1)), xyz(0, 0.5, 0), xyz(0.5, 1, 1));
    add_box(boxes, matte(grey(1)), xyz(2, 0.5, 0), xyz(3, 1, 1));
    add_sun(blocks, xyz(-1, 3, 2), grey(3));
    add_sun(boxes, xyz(-1, 3, 2), grey(3));
    assert_alike(RENDER(blocks, ASLANT), RENDER(boxes, ASLANT), 4, 0.02);
    if (rigs_options().tracer != FIRN_TRACER_BVH || rigs_options().schedule != FIRN_SCHEDULE_WAVEFRONT) return;
    const firn_image *expected = RENDER(boxes, ASLANT);
    rigs_specialise(); // A lone volume is then walked a step at a time.
    assert_alike(RENDER(blocks, ASLANT), expected, 4, 0.02);
}

// A ray that met the face that it had just left, or slipped into a box, would lose its light.
TEST(white_shapes_turned_or_not_vanish_in_a_furnace) {
    const char *pack = white_pack();
    pack_png("minecraft/textures/block/poppy.png", 2, 2, (uint32_t[]){WHITE, 0, WHITE, WHITE});
    pack_png("minecraft/textures/block/oak_planks.png", 1, 1, &WHITE);
    firn_scene *scene = scene_of(DIORAMA({"stone", {}, {2}}, {"poppy", {0, 1}}, {"oak_sign[rotation=3]", {1, 1}},
                                         {"oak_fence[west=true]", {2, 1}}),
                                 pack);
    assert_flat(RENDER(scene, ASLANT " --env 1,1,1 --bounces 200 --spp 64"), grey(1), 0.02);
}

// There are enough of the fires to be one cluster, and the others are lights one by one.
TEST(glowing_shapes_light_alike_whether_sampled_or_not) {
    firn_scene *scene =
        scene_of(DIORAMA({"stone", {}, {9, 0, 9}}, {"fire", {0, 1, 0}, {6, 1, 1}}, {"lava[level=2]", {2, 1, 7}},
                         {"lantern[hanging=true]", {6, 2, 5}}, {"furnace[lit=true,facing=east]", {1, 1, 5}}),
                 white_pack());
    const char *view = "--size 8x8 --eye 4.5,9,5 --target 4.5,0,5 --up 0,0,-1 --ortho 3 --bounces 1";
    const firn_image *sampled = RENDER(scene, "%s --spp 256", view);
    rigs_adjust(without_light_sampling);
    assert_color(picture_mean(sampled), picture_mean(RENDER(scene, "%s --spp 4096", view)), 0.03);
}

// Without FEATURE_TEXTURES, skins are read by other code.
TEST(flames_and_stained_glass_look_the_same_to_shaders_made_for_them_alone) {
    rigs_only("bvh-wavefront");
    firn_scene *scene = scene_of(DIORAMA({"stone", {}, {2, 0, 1}}, {"torch", {0, 1}}, {"red_stained_glass", {1, 1}},
                                         {"glass", {1, 1, 1}}, {"furnace[lit=true,facing=south]", {2, 1}}),
                                 nullptr);
    firn_settings settings = rigs_settings(ASLANT);
    const firn_image *expected = rigs_render_on(rigs_cpu(), scene, settings);
    rigs_specialise();
    assert_alike(rigs_render(scene, settings), expected, 4, 0.02);
    assert_false(rigs_shot(scene, settings)->packed->features[FEATURE_TEXTURES]);
}

// Of the lava in the rock only the open square, in four tiles, can light anything.
TEST(no_light_sample_goes_to_buried_lava_or_to_a_face_that_looks_away) {
    rigs_only("cpu");
    firn_scene *scene = scene_of(DIORAMA({"stone", {}, {31, 3, 31}}, {"lava", {1, 1, 1}, {30, 2, 30}},
                                         {"air", {6, 3, 6}, {9, 3, 9}}, {"glowstone", {8, 6, 8}}),
                                 nullptr);
    world = rigs_shot(scene, rigs_settings("--eye 0,0,0 --target 0,0,1"))->packed->world;
    assert_int_equal(world.emitter_count, 4 + 6);
    Receiver beside = {{7.9f, 5.9f, 8.5f}, {1, 0, 0}, true};
    int chosen = 0;
    for (uint32_t i = 0; i < world.emitter_count; i++) chosen += light_tree_odds(i, beside) > 0;
    assert_int_equal(chosen, 4 + 2); // The glowstone shows its west side and its bottom.
}

// Each torch is a thousandth of the sky over the floor, which bounces alone would hardly find.
TEST(a_floor_among_thousands_of_torches_is_clean_at_few_samples) {
    rigs_only("@(cpu|bvh-wavefront)");
    firn_scene *scene = scene_of(DIORAMA({"stone", {}, {63, 0, 63}}, {"torch", {0, 6, 0}, {63, 6, 63}}), white_pack());
    const firn_image *image =
        RENDER(scene, "--eye 32,3,32 --target 32,0,32 --up 0,0,-1 --ortho 4 --bounces 1 --spp 256");
    assert_true(picture_mean(image).x > 0.1);
    assert_flat(image, picture_mean(image), 0.25);
}

TEST(a_lamp_is_seen_in_its_colours_unless_its_glare_is_asked_for) {
    firn_scene *scene = scene_of(DIORAMA({"sea_lantern"}), nullptr);
    const char *view = "--eye 0.5,3,0.5 --target 0.5,0,0.5 --up 0,0,-1 --ortho 1";
    double glaring = picture_mean(RENDER(scene, "%s --glare on", view)).y,
           seen = picture_mean(RENDER(scene, "%s", view)).y;
    assert_near(glaring, 3.3, 0.4); // Light level 15 is a radiance of 4, and its glow has 0.83 of white's luminance.
    assert_true(seen > 0.5 && seen < 1.4);
}

TEST(sunlight_reaches_the_floor_under_water_and_glass_without_noise) {
    firn_scene *scene =
        scene_of(DIORAMA({"stone", {}, {8, 0, 8}}, {"water", {0, 1, 0}, {8, 2, 8}}, {"glass", {0, 4, 0}, {8, 5, 8}}),
                 white_pack());
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    const firn_image *image =
        RENDER(scene, "--eye 4.5,1.001,4.5 --target 4.5,0,4.5 --up 0,0,-1 --ortho 0.5 --bounces 1 --spp 1");
    // Six blocks of water leave 7cc4ec of white light. It is 1.89 deep, and reflects 2%; the glass reflects 2.8%,
    // once.
    dvec3 left = {0.2016, 0.5520, 0.8388};
    for (int i = 0; i < 3; i++) left[i] = pow(left[i], 1.89 / 6) * 0.98 * 0.972;
    assert_flat(image, left, 0.01);
}

TEST(voxels_too_large_for_a_gpu_are_drawn_on_the_cpu_with_a_warning) {
    rigs_only("!(cpu)");
    firn_scene *scene = scene_of(DIORAMA({"stone"}), white_pack());
    uint64_t memory = rigs_device()->memory;
    rigs_device()->memory = 1024;
    const char *warnings = capture_warnings();
    const firn_image *image = RENDER(scene, "--eye 0.5,3,0.5 --target 0.5,0,0.5 --up 0,0,-1 --ortho 0.5 --env 1,1,1");
    rigs_device()->memory = memory;
    assert_contains(warnings, "rendering on the CPU, because the voxels take");
    capture_warnings();
    assert_string_equal(firn_image_stats(image).tracer, "bvh16");
    assert_flat(image, grey(1), 0.01);
}

// Under a plane of radiance L, a white floor has the radiance L.
TEST(a_plain_of_thousands_of_glowstone_blocks_costs_the_rays_of_a_few) {
    rigs_only("@(cpu|bvh-wavefront)");
    const char *pack = white_pack(),
               *view = "--eye 32,1.1,32 --target 32,0,32 --up 0,0,-1 --ortho 1 --bounces 1 --spp 64";
    pack_png("minecraft/textures/block/glowstone.png", 1, 1, &WHITE);
    firn_scene *plain = scene_of(DIORAMA({"stone", {}, {63, 0, 63}}, {"glowstone", {0, 2, 0}, {63, 2, 63}}), pack);
    firn_scene *few = scene_of(DIORAMA({"stone", {}, {63, 0, 63}}, {"glowstone", {31, 2, 31}, {33, 2, 33}}), pack);
    const firn_image *image = RENDER(plain, "%s", view);
    assert_true(firn_image_stats(image).rays < 1.2 * (double)firn_image_stats(RENDER(few, "%s", view)).rays);
    assert_flat(image, picture_mean(RENDER(plain, "--eye 32,5,32 --target 32,0,32 --up 0,0,-1 --ortho 1 --glare on")),
                0.2);
}

TEST(a_roof_that_is_taken_off_neither_shows_nor_shines) {
    rigs_only("@(cpu|query-wavefront)");
    Blob *region = region_new();
    region_add(region, 0, 0, chunk_with("stone", 4, "full"), AS_ZLIB);
    region_add(region, 1, 0, chunk_with("glowstone", 5, "full"), AS_ZLIB);
    blob_save(region, "roofed/DIM-1/region/r.0.0.mca");
    firn_scene *scene = rigs_scene();
    firn_error error;
    assert_ok(firn_scene_add_file(scene, scratch_path("roofed"), &(firn_load_options){.dimension = "nether"}, &error),
              error);
    const char *down = "--up 0,0,-1 --ortho 0.5 --target";
    assert_true(picture_mean(RENDER(scene, "--eye 0.5,100,0.5 %s 0.5,0,0.5", down)).x > 0);
    assert_true(picture_mean(RENDER(scene, "--eye 0.5,200,0.5 %s 0.5,0,0.5", down)).x == 0);
    assert_true(picture_mean(RENDER(scene, "--eye 16.5,200,0.5 %s 16.5,0,0.5", down)).x == 0);
}

static firn_pick pick_middle(firn_session *session) {
    firn_pick pick;
    firn_error error;
    assert_ok(firn_session_pick(session, 0.5, 0.5, &pick, &error), error);
    return pick;
}

TEST(a_session_picks_shapes_and_follows_edits_among_them) {
    rigs_only("@(cpu|bvh-wavefront)");
    firn_scene *scene = scene_of(DIORAMA({"stone_slab", {1, 1, 1}}, {"torch"}, {"water", {2}}), nullptr);
    firn_settings settings = rigs_settings("--eye 1.5,5,1.5 --target 1.5,0,1.5 --up 0,0,-1 --ortho 1");
    firn_error error;
    firn_session *session = firn_session_begin(rigs_device(), scene, &settings, &error);
    firn_volume *volume = firn_volume_snapshot(firn_scene_volume(scene, 0), &error);
    const struct {
        int32_t source[3];
        double height;
    } EDITS[] = {{{1, 1, 1}, 1.5}, {{0, 0, 0}, 1.625}, {{2, 0, 0}, 1 + 57.0 / 64}};
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        firn_voxel voxel = firn_volume_get(volume, EDITS[i].source);
        assert_ok(firn_volume_set(volume, (int32_t[]){1, 1, 1}, voxel, &error) &&
                      firn_scene_set_volume(scene, 0, volume, &error),
                  error);
        firn_pick pick = pick_middle(session);
        assert_int_equal(pick.voxel, voxel);
        assert_memory_equal(pick.cell, ((int32_t[]){1, 1, 1}), sizeof pick.cell);
        assert_memory_equal(pick.normal, ((int32_t[]){0, 1, 0}), sizeof pick.normal);
        assert_near(pick.position[1], EDITS[i].height, 1e-5);
    }
    firn_session_end(session);
    firn_volume_free(volume);
}

SUITE(MODEL_TESTS, RIG_TEST(stairs_and_slabs_look_as_their_boxes_do),
      RIG_TEST(white_shapes_turned_or_not_vanish_in_a_furnace),
      RIG_TEST(glowing_shapes_light_alike_whether_sampled_or_not),
      RIG_TEST(flames_and_stained_glass_look_the_same_to_shaders_made_for_them_alone),
      RIG_TEST(no_light_sample_goes_to_buried_lava_or_to_a_face_that_looks_away),
      RIG_TEST(a_floor_among_thousands_of_torches_is_clean_at_few_samples),
      RIG_TEST(a_lamp_is_seen_in_its_colours_unless_its_glare_is_asked_for),
      RIG_TEST(sunlight_reaches_the_floor_under_water_and_glass_without_noise),
      RIG_TEST(voxels_too_large_for_a_gpu_are_drawn_on_the_cpu_with_a_warning),
      RIG_TEST(a_plain_of_thousands_of_glowstone_blocks_costs_the_rays_of_a_few),
      RIG_TEST(a_roof_that_is_taken_off_neither_shows_nor_shines),
      RIG_TEST(a_session_picks_shapes_and_follows_edits_among_them));
