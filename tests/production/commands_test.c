// Sequences, checkpoints and shards, as a script meets them.
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "production/files.h"

#define RENDER_WORDS(...) WORDS("render", "square.glb", SMALL, "--spp=4", __VA_ARGS__)
#define RENDER(...) program_wait(program_start(RENDER_WORDS(__VA_ARGS__), -1))

static int set_up(void **) {
    write_square("square.glb");
    return 0;
}

static json_t *read_json(const char *name) {
    json_t *root = json_load_file(scratch_path(name), 0, nullptr);
    assert_non_null(root);
    return root;
}

static json_int_t stats_count(const char *key) {
    json_t *stats = read_json("stats.json");
    json_int_t count = json_integer_value(json_object_get(stats, key));
    json_decref(stats);
    return count;
}

TEST(bad_usage_names_the_cause) {
    assert_contains(assert_status(RENDER("-o", "a.png", "--turntable=4"), 2).err, "out_%04d.png");
    assert_contains(assert_status(RENDER("-o", "%d.png", "--turntable=2.5"), 2).err, "whole number");
    assert_contains(assert_status(RENDER("-o", "%d.png", "--frames=5..2"), 2).err, "such as 0..99");
    assert_contains(assert_status(RENDER("-o", "%d.png", "--frames=0..2", "--turntable=2"), 2).err, "only one of");
    assert_contains(assert_status(RENDER("-o", "%d.png", "--frames=0..2"), 1).err, "no animation");
    assert_contains(assert_status(RENDER("-o", "%d.png", "--turntable=2", "--checkpoint=c"), 2).err, "--resume");
    assert_contains(assert_status(RENDER("-o", "a.png", "--checkpoint-every=60"), 2).err, "without --checkpoint");
    assert_contains(assert_status(RENDER("-o", "a.png", "--shard=0/2"), 2).err, ".exr");
    assert_contains(assert_status(RENDER("-o", "a.exr", "--shard=2/2"), 2).err, "count from 0");
    assert_contains(assert_status(RENDER("-o", "a.exr", "--shard=0/5"), 2).err, "at least 5");
    assert_contains(assert_status(RENDER("-o", "a.exr", "--shard=0/2", "--time=9"), 2).err, "--time");
    assert_contains(assert_status(RENDER("-o", "no/%d.png", "--turntable=2"), 1).err, "no/0.png: cannot write");
}

TEST(no_output_replaces_an_input_or_another_output) {
    write_text("scene.json", "{\"firn\": 1}");
    assert_status(RENDER("-o", "map.pfm"), 0);
    assert_contains(assert_status(RENDER("-o", "./map.pfm", "--env=map.pfm"), 2).err, "which is an input");
    assert_contains(assert_status(RENDER("scene.json", "-o", "a.png", "--stats=scene.json"), 2).err, "an input");
    assert_contains(assert_status(RENDER("-o", "new.exr", "--checkpoint=./new.exr"), 2).err, "would both write");
    assert_contains(assert_status(FIRN("batch", "scene.json", "-o", "%d.png", "--report=scene.json"), 2).err,
                    "an input");
    assert_status(RENDER("-o", "a.png", "--stats=/dev/null", "--transforms=/dev/null"), 0);
}

TEST(shards_of_a_sequence_make_its_pictures_and_a_rerun_makes_the_rest) {
    scratch_path("all/");
    scratch_path("part/");
    assert_status(RENDER("-o", "all/%s%02d.png", "--turntable=5"), 0);
    assert_string_equal(names_in("all"), "%s00.png %s01.png %s02.png %s03.png %s04.png ");
    assert_status(RENDER("-o", "part/%d.png", "--turntable=5", "--shard=1/2"), 0);
    assert_string_equal(names_in("part"), "1.png 3.png ");
    assert_status(RENDER("-o", "part/%d.png", "--turntable=5", "--resume", "--stats=stats.json"), 0);
    assert_int_equal(stats_count("pictures"), 3);
    assert_same_files("part/0.png", "all/%s00.png");
    assert_same_files("part/3.png", "all/%s03.png");
}

TEST(transforms_hold_each_cameras_pose_and_lens) {
    scratch_path("set/images/");
    scratch_path("set/poses/");
    assert_status(RENDER("-o", "set/images/%d.png", "--turntable=4", "--eye=0,0,5", "--target=0,0,0", "--fov=90",
                         "--transforms=set/poses/transforms.json"),
                  0);
    json_t *root = read_json("set/poses/transforms.json"), *rows;
    double focal, angle, centre;
    const char *path;
    assert_int_equal(json_unpack(root, "{sf sf sf s[{}{ss so}{}{}!]}", "fl_x", &focal, "camera_angle_x", &angle, "cx",
                                 &centre, "frames", "file_path", &path, "transform_matrix", &rows),
                     0);
    assert_string_equal(path, "../images/1.png");
    assert_near(focal, 6, 1e-9);
    assert_near(centre, 8, 0);
    assert_near(angle, 2 * atan(8.0 / 6), 1e-9);
    const double FROM_PLUS_X[4][4] = {{0, 0, 1, 5}, {0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 0, 1}};
    for (size_t i = 0; i < 16; i++)
        assert_near(json_number_value(json_array_get(json_array_get(rows, i / 4), i % 4)), FROM_PLUS_X[i / 4][i % 4],
                    1e-9);
    json_decref(root);
}

// `variables` is a list of names and values, which ends with NULL.
static Outcome render_as_task(const char *shard, const char *const *variables) {
    for (const char *const *at = variables; *at; at += 2) setenv(at[0], at[1], true);
    Outcome outcome = RENDER("-o", "task_%d.exr", "--spp=6", "--shard", shard);
    for (const char *const *at = variables; *at; at += 2) unsetenv(at[0]);
    return outcome;
}

#define AS_TASK(shard, ...) render_as_task(shard, (const char *const[]){__VA_ARGS__ __VA_OPT__(, ) nullptr})
#define ARRAY_OF(id, least, count)                                                                                     \
    "SLURM_ARRAY_TASK_ID", id, "SLURM_ARRAY_TASK_MIN", least, "SLURM_ARRAY_TASK_COUNT", count
#define STEP_OF(rank, count) "SLURM_PROCID", rank, "SLURM_STEP_NUM_TASKS", count

TEST(each_scheduler_gives_its_shard_and_merging_joins_them) {
    assert_contains(assert_status(AS_TASK("auto"), 2).err, "no Slurm array");
    assert_contains(assert_status(AS_TASK("auto", "JOB_COMPLETION_INDEX", "1"), 2).err, "auto/N");
    assert_status(AS_TASK("auto", ARRAY_OF("1", "1", "6")), 0);
    assert_status(AS_TASK("auto", STEP_OF("1", "6")), 0);
    assert_status(AS_TASK("auto", "OMPI_COMM_WORLD_RANK", "2", "OMPI_COMM_WORLD_SIZE", "6", STEP_OF("0", "2")), 0);
    assert_status(AS_TASK("auto", ARRAY_OF("20", "10", "3"), "SLURM_ARRAY_TASK_STEP", "10", STEP_OF("1", "2")), 0);
    assert_status(AS_TASK("auto/6", "JOB_COMPLETION_INDEX", "4"), 0);
#define MERGE(...) FIRN("merge", "task_0.exr", "task_1.exr", "task_2.exr", "task_3.exr", "task_4.exr", __VA_ARGS__)
    assert_contains(assert_status(MERGE("-o", "merged.png"), 1).err, "the shard 5/6 is missing");
    assert_status(AS_TASK("auto", "PMI_RANK", "5", "PMI_SIZE", "6"), 0);
    assert_status(MERGE("task_5.exr", "-o", "merged.png", "--exposure=-1"), 0);
    assert_status(RENDER("-o", "whole.png", "--spp=6", "--exposure=-1"), 0);
    assert_same_files("merged.png", "whole.png");

    assert_status(MERGE("task_5.exr", "-o", "smooth.png", "--exposure=-1", "--denoise=auto"), 0);
    assert_status(RENDER("-o", "whole.png", "--spp=6", "--exposure=-1", "--denoise=auto"), 0);
    assert_near(largest_difference("smooth.png", "whole.png"), 0, 1);
    assert_true(largest_difference("smooth.png", "merged.png") > 1);
}

#define ENDLESS RENDER_WORDS("-o", "long.pfm", "--spp=16000000", "--checkpoint=long.film", "--checkpoint-every=0.001")

// Ends a render once it has saved a checkpoint, a moment after that.
static Outcome end_by(int signal, useconds_t delay) {
    remove(scratch_path("long.film"));
    remove(scratch_path("long.pfm"));
    pid_t child = program_start(ENDLESS, -1);
    wait_for_file("long.film");
    usleep(delay);
    kill(child, signal);
    return program_wait(child);
}

static void assert_resumes(void) {
    assert_status(
        RENDER("-o", "long.pfm", "--spp=16000000", "--time=0.001", "--checkpoint=long.film", "--stats=stats.json"), 0);
    char spp[32];
    snprintf(spp, sizeof spp, "--spp=%lld", stats_count("spp") + 1100); // Past any round that was under way.
    assert_status(RENDER("-o", "long.pfm", spp, "--checkpoint=long.film", "--stats=stats.json"), 0);
    json_int_t resumed_rays = stats_count("rays");
    assert_status(RENDER("-o", "whole.pfm", spp, "--stats=stats.json"), 0);
    assert_true(resumed_rays < stats_count("rays"));
    assert_same_files("long.pfm", "whole.pfm");
}

TEST(a_render_resumes_after_any_signal) {
    assert_status(end_by(SIGINT, 0), 130);
    assert_true(is_there("long.pfm"));
    assert_resumes();
    assert_status(end_by(SIGTERM, 0), 130);
    assert_false(is_there("long.pfm"));
    assert_resumes();
    for (useconds_t delay = 0; delay < 12'000; delay += 3000) {
        assert_status(end_by(SIGKILL, delay), -SIGKILL);
        assert_resumes();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_names_the_cause),
        cmocka_unit_test(no_output_replaces_an_input_or_another_output),
        cmocka_unit_test(shards_of_a_sequence_make_its_pictures_and_a_rerun_makes_the_rest),
        cmocka_unit_test(transforms_hold_each_cameras_pose_and_lens),
        cmocka_unit_test(each_scheduler_gives_its_shard_and_merging_joins_them),
        cmocka_unit_test(a_render_resumes_after_any_signal),
    };
    return cmocka_run_group_tests(tests, set_up, nullptr);
}
