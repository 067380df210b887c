#include <string.h>

#include "production/suites.h"

static bool same_guides(const firn_image *a, const firn_image *b) {
    return memcmp((const void *)a->guides, (const void *)b->guides, image_pixel_count(a) * sizeof(Guide)) == 0;
}

TEST(tiles_give_the_bits_of_one_piece_in_every_projection) {
    firn_scene *scene = still_life();
    const char *const LENSES[] = {"--fov 40 --aperture 0.1", "--ortho 3", "--panorama on"};
    for (size_t i = 0; i < COUNT_OF(LENSES); i++) {
        firn_settings settings = rigs_settings(STILL_LIFE "--spp 3 --aov albedo,id %s", LENSES[i]);
        const firn_image *whole = rigs_render(scene, settings);
        const firn_image *tiled = job_render(scene, settings, (firn_job_options){.tile_pixels = 40 * 16});
        assert_true(same_bits(tiled, whole) && same_guides(tiled, whole));
        assert_memory_equal(tiled->ids, whole->ids, image_pixel_count(whole) * ID_FLOATS * sizeof(float));
        assert_int_equal(tiled->stats.spp, 3);
        assert_int_equal(tiled->stats.rays, whole->stats.rays);
    }
}

TEST(a_taller_picture_takes_no_more_device_memory) {
    rigs_only("!(cpu)");
    firn_scene *scene = rigs_scene();
    firn_job_options tiled = {.tile_pixels = 256 * 64};
    uint64_t one = job_render(scene, rigs_settings("--size 256x64 --spp 1 --bounces 0"), tiled)->stats.device_bytes;
    firn_settings tall = rigs_settings("--size 256x512 --spp 1 --bounces 0");
    assert_int_equal(job_render(scene, tall, tiled)->stats.device_bytes, one);
    assert_true(rigs_render(scene, tall)->stats.device_bytes > one);
}

static const char *save_shard(firn_scene *scene, firn_settings settings, uint32_t index, uint32_t count) {
    static int serial;
    char name[32];
    snprintf(name, sizeof name, "shard-%d.exr", serial++);
    const char *path = scratch_path(name);
    firn_error error;
    firn_image *image = job_render(scene, settings, (firn_job_options){.shard = index, .shards = count});
    assert_ok(firn_image_save(image, path, &error), error);
    return path;
}

// They hold the very samples of one render, so only the rounding of their sums differs.
TEST(merged_shards_are_the_picture_of_one_render) {
    firn_scene *scene = still_life();
    firn_settings settings = rigs_settings(STILL_LIFE "--spp 10 --transparent on --aov normal,id --exposure 1.5");
    const char *paths[3];
    for (uint32_t i = 0; i < 3; i++) paths[(i + 1) % 3] = save_shard(scene, settings, i, 3);
    firn_error error;
    const firn_image *merged = rigs_keep(firn_merge(paths, 3, nullptr, &error), &error);
    const firn_image *whole = rigs_render(scene, settings);
    assert_alike(merged, whole, 1, 1e-5);
    for (size_t i = 0; i < image_pixel_count(whole); i++)
        assert_near(merged->rgba[4 * i + 3], whole->rgba[4 * i + 3], 1e-6);
    for (size_t i = 0; i < GUIDE_FLOATS * image_pixel_count(whole); i++)
        assert_near(merged->guides[i], whole->guides[i], 1e-5);
    assert_memory_equal(merged->ids, whole->ids, image_pixel_count(whole) * ID_FLOATS * sizeof(float));
    assert_true(merged->stats.spp == 10 && merged->transparent && merged->exposure == 1.5);
}

static void assert_merge_refused(const char *cause, const char *one, const char *other) {
    firn_error error;
    assert_null(firn_merge((const char *[]){one, other}, 2, nullptr, &error));
    assert_contains(error.message, cause);
}

TEST(shards_that_do_not_make_one_picture_are_refused) {
    rigs_only("cpu");
    firn_scene *scene = still_life(), *other = still_life();
    add_lamp(other, xyz(0, 2, 0), grey(1));
    const char *first = save_shard(scene, rigs_settings("--spp 4"), 0, 2), *plain = scratch_path("plain.exr");
    assert_merge_refused("are both shard 0/2", first, save_shard(scene, rigs_settings("--spp 4"), 0, 2));
    assert_merge_refused("another scene", first, save_shard(other, rigs_settings("--spp 4"), 1, 2));
    assert_merge_refused("--seed 7, not --seed 0", first, save_shard(scene, rigs_settings("--spp 4 --seed 7"), 1, 2));
    assert_merge_refused("--size 9x8, not --size 8x8", first,
                         save_shard(scene, rigs_settings("--spp 4 --size 9x8"), 1, 2));
    assert_merge_refused("--spp 6, not --spp 4", first, save_shard(scene, rigs_settings("--spp 6"), 1, 2));
    const char *of_four = save_shard(scene, rigs_settings("--spp 4"), 1, 4);
    assert_merge_refused("one of 4 shards, not of 2", first, of_four);
    assert_merge_refused("the shards 0/4, 3/4 are missing", of_four, save_shard(scene, rigs_settings("--spp 4"), 2, 4));
    firn_error error;
    assert_ok(firn_image_save(job_render(scene, rigs_settings("--spp 4"), (firn_job_options){}), plain, &error), error);
    assert_merge_refused("plain.exr: it is not a shard", first, plain);
}

SUITE(TILES_AND_SHARDS, RIG_TEST(tiles_give_the_bits_of_one_piece_in_every_projection),
      RIG_TEST(a_taller_picture_takes_no_more_device_memory), RIG_TEST(merged_shards_are_the_picture_of_one_render),
      RIG_TEST(shards_that_do_not_make_one_picture_are_refused));
