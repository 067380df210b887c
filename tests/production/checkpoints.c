#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "production/suites.h"
#include "render/job/checkpoint.h"
#include "worlds/writer.h"

static bool stop_at_once(double, uint32_t, void *) { return false; }

static Bytes contents(const char *path) {
    Bytes bytes;
    firn_error error;
    assert_ok(file_read(path, &bytes, &error), error);
    return bytes;
}

static void assert_contents(const char *path, Bytes expected) {
    Bytes found = contents(path);
    assert_int_equal(found.size, expected.size);
    assert_memory_equal(found.data, expected.data, found.size);
    bytes_free(&found);
}

// Each run takes one batch, which at this size ends in the middle of a round, and has tiles of another height.
TEST(a_render_that_is_stopped_after_every_batch_ends_with_the_same_bits) {
    firn_scene *scene = still_life();
    firn_settings settings = rigs_settings(STILL_LIFE "--size 96x72 --spp 4 --bounces 2"), stopping = settings;
    stopping.progress = stop_at_once;
    firn_job_options options = {.checkpoint = fresh_path("stopped.checkpoint")};
    const firn_image *image;
    uint32_t runs = 0;
    do {
        options.tile_pixels = runs % 3 == 2 ? 96 * 40 : 0;
        image = job_render(scene, stopping, options);
    } while (image->stats.stopped && ++runs < 100);
    assert_uint_in_range(runs, 4, 99);
    assert_int_equal(image->stats.rays, 0);
    assert_true(same_bits(image, rigs_render(scene, settings)));
}

TEST(a_finished_render_goes_on_to_more_samples) {
    firn_scene *scene = still_life();
    firn_job_options options = {.checkpoint = fresh_path("more.checkpoint")};
    const firn_image *start = job_render(scene, rigs_settings(STILL_LIFE "--spp 5"), options);
    const firn_image *rest = job_render(scene, rigs_settings(STILL_LIFE "--spp 12 --tonemap agx"), options);
    const firn_image *whole = RENDER(scene, STILL_LIFE "--spp 12");
    assert_true(same_bits(rest, whole));
    assert_int_equal(rest->stats.spp, 12);
    assert_int_equal(start->stats.rays + rest->stats.rays, whole->stats.rays);
}

TEST(tiles_that_were_clean_enough_go_on_toward_a_harder_goal) {
    rigs_only("cpu");
    firn_scene *scene = still_life();
    firn_job_options options = {.checkpoint = fresh_path("noise.checkpoint")};
    firn_settings adaptive = rigs_settings(STILL_LIFE "--spp 96 --noise 0.03");
    const firn_image *first = job_render(scene, adaptive, options);
    assert_true(same_bits(first, rigs_render(scene, adaptive)));
    assert_uint_in_range(first->stats.spp, 17, 80);
    assert_int_equal(job_render(scene, adaptive, options)->stats.rays, 0);
    assert_true(job_render(scene, rigs_settings(STILL_LIFE "--spp 96 --noise 0.02"), options)->stats.spp >
                first->stats.spp);
    firn_settings even = rigs_settings(STILL_LIFE "--spp 96");
    assert_true(same_bits(job_render(scene, even, options), rigs_render(scene, even)));
}

TEST(time_counts_across_runs) {
    rigs_only("cpu");
    firn_scene *scene = still_life();
    firn_job_options options = {.checkpoint = fresh_path("time.checkpoint")};
    job_render(scene, rigs_settings(STILL_LIFE "--spp 64"), options);
    const firn_image *image = job_render(scene, rigs_settings(STILL_LIFE "--spp 9999 --time 0.001"), options);
    assert_true(image->stats.spp == 64 && image->stats.rays == 0);
}

static void assert_refused(firn_scene *scene, firn_settings settings, firn_job_options options, const char *cause) {
    Bytes before = contents(options.checkpoint);
    firn_error error;
    assert_null(job_picture(scene, settings, options, 0, &error));
    assert_contains(error.message, cause);
    assert_contents(options.checkpoint, before);
    bytes_free(&before);
}

static firn_scene *keepsake(uint8_t texel, int32_t voxel_height) {
    firn_scene *scene = still_life();
    firn_material painted = matte(grey(1));
    painted.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 1, 1, (uint8_t[]){texel, 0, 0, 255});
    add_quad(scene, painted, wall(xyz(0, 1, -1), 1));
    firn_error error;
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel_material stone = firn_voxel_material_default();
    firn_voxel voxel = firn_volume_add_material(volume, "stone", &stone, &error);
    assert_ok(firn_volume_fill_box(volume, (int32_t[]){0, 0, 0}, (int32_t[]){0, 3, 0}, voxel, &error) &&
                  firn_volume_set(volume, (int32_t[]){0, voxel_height, 0}, 0, &error) &&
                  firn_scene_add_volume(scene, volume, nullptr, &error),
              error);
    firn_volume_free(volume);
    return scene;
}

TEST(a_checkpoint_of_anything_else_is_refused_and_left_alone) {
    rigs_only("cpu");
    firn_job_options options = {.checkpoint = fresh_path("other.checkpoint")}, shard = options;
    job_render(keepsake(200, 1), rigs_settings("--spp 4"), options);
    firn_scene *same = keepsake(200, 1);
    assert_int_equal(job_render(same, rigs_settings("--spp 4"), options)->stats.rays, 0);
    assert_refused(keepsake(201, 1), rigs_settings("--spp 4"), options, "another scene");
    assert_refused(keepsake(200, 2), rigs_settings("--spp 4"), options, "another scene");
    assert_refused(same, rigs_settings("--spp 4 --bounces 5"), options, "made with --bounces 4, not --bounces 5");
    assert_refused(same, rigs_settings("--spp 4 --zoom 2"), options, "made with no --zoom, not --zoom 2");
    assert_refused(same, rigs_settings("--spp 3"), options, "4 samples a pixel, more than the 3");
    shard.shard = 1;
    shard.shards = 2;
    assert_refused(same, rigs_settings("--spp 8"), shard, "another shard");
}

TEST(glare_counts_only_where_blocks_would_show_it) {
    rigs_only("cpu");
    firn_job_options options = {.checkpoint = fresh_path("glare.checkpoint")};
    firn_scene *model = still_life(), *blocks = rigs_scene();
    job_render(model, rigs_settings("--spp 4"), options);
    assert_int_equal(job_render(model, rigs_settings("--spp 4 --glare on"), options)->stats.rays, 0);
    firn_error error;
    assert_ok(firn_scene_add_file(blocks, blob_save(chunk_with("torch", 0, "full"), "torch.chunk"), nullptr, &error),
              error);
    remove(options.checkpoint);
    job_render(blocks, rigs_settings("--spp 4"), options);
    assert_refused(blocks, rigs_settings("--spp 4 --glare on"), options, "made with --glare off");
}

TEST(an_environment_map_counts_by_its_contents) {
    rigs_only("cpu");
    firn_scene *scene = still_life();
    firn_job_options options = {.checkpoint = fresh_path("map.checkpoint")};
    job_render(scene, rigs_settings("--env %s", environment_file(1, 1, (float[]){1, 1, 1})), options);
    assert_refused(scene, rigs_settings("--env %s", environment_file(1, 1, (float[]){1, 2, 1})), options,
                   "another scene");
}

TEST(a_damaged_or_newer_checkpoint_is_refused) {
    rigs_only("cpu");
    firn_scene *scene = still_life();
    firn_job_options options = {.checkpoint = fresh_path("damaged.checkpoint")};
    job_render(scene, rigs_settings("--spp 2"), options);
    Bytes good = contents(options.checkpoint);
    const struct {
        size_t flipped, size;
        const char *cause;
    } CASES[] = {{0, good.size, "not a checkpoint"},
                 {offsetof(CheckpointHeader, version), good.size, "version 3, and this firn reads version 1"},
                 {good.size - 100, good.size, "checksum"},
                 {good.size - 1, good.size - 1, "ends early"},
                 {good.size - 1, 100, "damaged"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ((uint8_t *)good.data)[CASES[i].flipped] ^= 2;
        scratch_file("damaged.checkpoint", good.data, CASES[i].size);
        ((uint8_t *)good.data)[CASES[i].flipped] ^= 2;
        assert_refused(scene, rigs_settings("--spp 2"), options, CASES[i].cause);
    }
    bytes_free(&good);
}

// A limit on the size of files fails a write halfway, as a full disk does.
TEST(a_full_disk_loses_neither_the_picture_nor_the_last_checkpoint) {
    rigs_only("cpu");
    firn_scene *scene = still_life();
    firn_job_options options = {.checkpoint = scratch_path("full/disk.checkpoint")};
    job_render(scene, rigs_settings(STILL_LIFE "--spp 2"), options);
    Bytes before = contents(options.checkpoint);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){before.size / 2, usual.rlim_max});
    const char *warnings = capture_warnings();
    firn_error error;
    firn_image *image = job_picture(scene, rigs_settings(STILL_LIFE "--spp 4"), options, 0, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(rigs_keep(image, &error)->stats.spp, 4);
    assert_contains(warnings, "disk.checkpoint: cannot write");
    capture_warnings();
    assert_contents(options.checkpoint, before);
    bytes_free(&before);
    Listing files;
    assert_ok(folder_list(scratch_path("full"), &files, &error), error);
    assert_int_equal(files.count, 1);
    listing_free(&files);
}

SUITE(CHECKPOINTS, RIG_TEST(a_render_that_is_stopped_after_every_batch_ends_with_the_same_bits),
      RIG_TEST(a_finished_render_goes_on_to_more_samples),
      RIG_TEST(tiles_that_were_clean_enough_go_on_toward_a_harder_goal), RIG_TEST(time_counts_across_runs),
      RIG_TEST(a_checkpoint_of_anything_else_is_refused_and_left_alone),
      RIG_TEST(glare_counts_only_where_blocks_would_show_it), RIG_TEST(an_environment_map_counts_by_its_contents),
      RIG_TEST(a_damaged_or_newer_checkpoint_is_refused),
      RIG_TEST(a_full_disk_loses_neither_the_picture_nor_the_last_checkpoint));
