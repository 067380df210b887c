#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "production/files.h"
#include "support/gltf_builder.h"

#define BATCH_WORDS(...) WORDS("batch", "list.txt", SMALL, "--spp=2", __VA_ARGS__)
#define BATCH(...) program_wait(program_start(BATCH_WORDS(__VA_ARGS__), -1))

static int set_up(void **) {
    write_square("a.glb");
    write_square("b/a.glb");
    write_square("c.glb");
    write_text("bad.glb", "glTF and no more");
    return 0;
}

// A member of the row for the input at `index`, or "". The text lasts until the next call.
static const char *member(const char *report, json_int_t index, const char *key) {
    static char text[2048];
    text[0] = 0;
    for (const char *line = report; *line; line = strchr(line, '\n') + 1) {
        json_t *row = json_loadb(line, strcspn(line, "\n"), 0, nullptr), *value = json_object_get(row, key);
        assert_non_null(row);
        if (json_is_array(value)) value = json_array_get(value, 0);
        if (value && json_integer_value(json_object_get(row, "index")) == index)
            snprintf(text, sizeof text, "%s", json_string_value(value));
        json_decref(row);
    }
    return text;
}

static size_t line_count(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

TEST(bad_files_are_reported_the_rest_go_on_and_a_rerun_skips_what_is_done) {
    write_text("list.txt", "\357\273\277a.glb\r\nbad.glb \n\t\n\nabsent.obj\nc.glb");
    Outcome first = assert_status(BATCH("-o", "out/{name}.png", "--workers=3"), 1);
    assert_string_equal(names_in("out"), "a.png c.png ");
    assert_int_equal(line_count(first.out), 4);
    assert_string_equal(member(first.out, 0, "status"), "done");
    assert_string_equal(member(first.out, 3, "output"), "out/c.png");
    assert_string_equal(member(first.out, 1, "status"), "failed");
    assert_contains(member(first.out, 2, "error"), "absent.obj: cannot read");
    assert_contains(first.err, "2 failed, 2 done, 0 skipped");

    write_square("bad.glb");
    Outcome second = assert_status(BATCH("-o", "out/{name}.png"), 1);
    assert_string_equal(member(second.out, 0, "status"), "skipped");
    assert_string_equal(member(second.out, 1, "status"), "done");
    assert_status(FIRN("render", "c.glb", SMALL, "--spp=2", "-o", "single.png"), 0);
    assert_same_files("single.png", "out/c.png");
}

TEST(inputs_that_would_share_an_output_are_refused_before_any_work) {
    write_text("list.txt", "c.glb\na.glb\nb/a.glb\n");
    assert_contains(assert_status(BATCH("-o", "twins/{name}.png"), 1).err,
                    "a.glb and b/a.glb would both write twins/a.png");
    assert_false(is_there("twins"));
    assert_status(BATCH("-o", "twins/{path}.png"), 0);
    assert_string_equal(names_in("twins"), "a.png b_a.png c.png ");
    assert_contains(assert_status(FIRN("batch", "a.glb", "-o", "%d.png"), 1).err, "a list is text");
    assert_contains(assert_status(FIRN("batch", "/dev/null", "-o", "%d.png"), 1).err, "the list is empty");
    assert_contains(assert_status(BATCH("-o", "{index}%d.png", "--turntable=11"), 2).err, "set apart");
}

TEST(shards_divide_the_list_and_each_input_may_have_a_sequence) {
    write_text("list.txt", "c.glb\na.glb\nb/a.glb\n");
    Outcome outcome = assert_status(BATCH("-o", "sets/{index}/%d.png", "--turntable=2", "--shard=0/2", "--transforms",
                                          "sets/{index}/transforms.json", "--report=logs/{shard}.jsonl"),
                                    0);
    assert_string_equal(outcome.out, "");
    assert_true(is_there("logs/0.jsonl"));
    assert_string_equal(names_in("sets"), "0 2 ");
    assert_string_equal(names_in("sets/2"), "0.png 1.png transforms.json ");
}

static pid_t only_child(pid_t parent) {
    Listing processes;
    firn_error error;
    assert_ok(folder_list("/proc", &processes, &error), error);
    char wanted[32], path[PATH_SIZE], line[128];
    snprintf(wanted, sizeof wanted, "PPid:\t%d\n", parent);
    pid_t child = 0;
    for (size_t i = 0; i < processes.count; i++) {
        snprintf(path, sizeof path, "/proc/%s/status", processes.names[i]);
        FILE *status = fopen(path, "r");
        while (status && fgets(line, sizeof line, status))
            if (strcmp(line, wanted) == 0) child = (pid_t)strtol(processes.names[i], nullptr, 10);
        if (status) fclose(status);
    }
    listing_free(&processes);
    assert_true(child > 1);
    return child;
}

// The first input's own settings make it endless. Its folder appears when its worker has loaded it.
static pid_t start_endless_batch(const char *output, const char *folder) {
    write_text("endless.json", "{\"firn\": 1, \"settings\": {\"spp\": 16000000, \"size\": [512, 512]}}");
    write_text("quick.json", "{\"firn\": 1, \"settings\": {\"spp\": 1, \"size\": [4, 4], \"denoise\": \"off\"}}");
    write_text("list.txt", "endless.json\nquick.json\n");
    pid_t batch = program_start(WORDS("batch", "list.txt", "--device=cpu", "--workers=1", "-o", output), -1);
    wait_for_file(folder);
    return batch;
}

TEST(a_worker_that_dies_fails_only_its_input) {
    pid_t batch = start_endless_batch("crash/{name}.pfm", "crash");
    kill(only_child(batch), SIGKILL);
    Outcome outcome = assert_status(program_wait(batch), 1);
    assert_contains(member(outcome.out, 0, "error"), "endless.json: its worker died: Killed");
    assert_string_equal(member(outcome.out, 1, "status"), "done");
}

TEST(an_interrupted_batch_ends_its_workers_and_leaves_no_unfinished_picture) {
    pid_t batch = start_endless_batch("cut/{name}.pfm", "cut"), worker = only_child(batch);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    kill(batch, SIGINT);
    assert_status(program_wait(batch), 130);
    assert_int_equal(waitpid(worker, nullptr, 0), worker);
    assert_string_equal(names_in("cut"), "");
}

TEST(an_input_that_loads_for_too_long_is_given_up) {
    static char text[4 << 20];
    for (size_t i = 0; i + 1 < sizeof text; i++) text[i] = "v 0 0 0\n"[i % 8];
    write_text("slow.obj", text);
    write_text("list.txt", "slow.obj\n");
    assert_contains(member(assert_status(BATCH("-o", "slow%d.png", "--load-time=0.001"), 1).out, 0, "error"),
                    "slow.obj: loading took more than the 0.001 s");
}

static void assert_harmless(const char *text) {
    for (const char *at = text; *at; at++) assert_true((unsigned char)*at >= ' ' || *at == '\n');
    assert_null(strpbrk(text, "\x7f\x9b\xff"));
}

// An escape sequence, its one-character form, quotes and a byte that is not UTF-8.
TEST(names_from_files_and_lists_stay_text_in_terminals_json_and_paths) {
#define NAME "-\033[2J\xc2\x9b\"\\%n\xff{index}"
    Model model = model_quad();
    model_add_texture(&model, "{'uri':'\\u001b]0;title\\u0007\\u009b\\\".png'}");
    model_set(&model, "cameras/0",
              "{'name':'\\u001b[31m\\u009b\\n','type':'perspective','perspective':{'yfov':1,'znear':1}}");
    model_set(&model, "nodes/0/camera", "0");
    model_save(&model, "names/" NAME ".glb");
    write_square("names/...glb");
    write_text("list.txt", "names/" NAME ".glb\nnames/...glb\n\033[2Jabsent\n");
    Outcome outcome = assert_status(BATCH("-o", "safe/{name}/a.png"), 1);
    assert_harmless(outcome.out);
    assert_harmless(outcome.err);
    assert_contains(member(outcome.out, 0, "input"), "-\033[2J\xc2\x9b\"\\%n?{index}");
    assert_contains(member(outcome.out, 0, "warnings"), "title");
    assert_string_equal(names_in("safe"), "_. __[2J__\"\\%n_{index} ");

    const char *input = "names/" NAME ".glb";
    outcome = assert_status(FIRN("info", input), 0);
    assert_contains(outcome.out, "[31m");
    assert_harmless(outcome.out);
    assert_harmless(outcome.err);
    assert_harmless(assert_status(FIRN("info", input, "--json"), 0).out);
    assert_harmless(assert_status(FIRN("render", input, "--camera=none", "-o", "a.png", SMALL), 1).err);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_files_are_reported_the_rest_go_on_and_a_rerun_skips_what_is_done),
        cmocka_unit_test(inputs_that_would_share_an_output_are_refused_before_any_work),
        cmocka_unit_test(shards_divide_the_list_and_each_input_may_have_a_sequence),
        cmocka_unit_test(a_worker_that_dies_fails_only_its_input),
        cmocka_unit_test(an_interrupted_batch_ends_its_workers_and_leaves_no_unfinished_picture),
        cmocka_unit_test(an_input_that_loads_for_too_long_is_given_up),
        cmocka_unit_test(names_from_files_and_lists_stay_text_in_terminals_json_and_paths),
    };
    return cmocka_run_group_tests(tests, set_up, nullptr);
}
