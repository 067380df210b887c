#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "formats/image/image.h"
#include "vulkan/rhi/gpu_instance.h"

#define RENDER(...) FIRN("render", "panel.gltf", "--device", "cpu", "--size=16x8", "--spp", "2", __VA_ARGS__)

// A black triangle, wider than its camera's view, that glows with a radiance of (1, 0.5, 0.25).
static int write_panel([[maybe_unused]] void **state) {
    static const float CORNERS[] = {-9, -9, 0, 9, -9, 0, 0, 9, 0};
    char text[] = "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1]}],"
                  "'nodes':[{'mesh':0},{'camera':0,'translation':[0,0,1]}],"
                  "'cameras':[{'name':'a\\u001b[2J','type':'perspective','perspective':{'yfov':0.5,'znear':0.1}}],"
                  "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
                  "'materials':[{'emissiveFactor':[1,0.5,0.25],'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]}}],"
                  "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
                  "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'uri':'panel.bin','byteLength':36}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    scratch_file("panel.bin", CORNERS, sizeof CORNERS);
    scratch_file("panel.gltf", text, strlen(text));
    scratch_file("cut.gltf", text, strlen(text) / 2);
    return 0;
}

static void assert_picture(const char *name, uint32_t width, float red) {
    firn_error error;
    RadianceMap map;
    assert_ok(radiance_map_read(scratch_path(name), &map, &error), error);
    assert_int_equal(map.width, width);
    for (size_t i = 0; i < (size_t)map.width * map.height; i++) assert_near(map.rgb[3 * i], red, 1e-5);
    free(map.rgb);
}

TEST(help_lists_every_setting_and_succeeds) {
    assert_string_equal(assert_status(FIRN("--version"), 0).out, "firn " FIRN_VERSION "\n");
    const char *help = assert_status(FIRN("render", "--help"), 0).out;
    for (size_t i = 0; firn_setting_at(i); i++) assert_contains(help, firn_setting_at(i)->name);
}

TEST(flags_override_a_scene_files_settings) {
    static const char SCENE[] = "{\"firn\": 1, \"settings\": {\"size\": [6, 4], \"spp\": 1, \"env\": [2, 2, 2]}}";
    scratch_file("bare.json", SCENE, strlen(SCENE));
    assert_status(FIRN("render", "bare.json", "--device", "cpu", "-o", "bare.pfm"), 0);
    assert_picture("bare.pfm", 6, 2);
    assert_status(FIRN("render", "--env", "3,3,3", "bare.json", "--device", "cpu", "-o", "bare.pfm"), 0);
    assert_picture("bare.pfm", 6, 3);
}

TEST(bad_usage_exits_with_2_and_names_the_cause) {
    assert_contains(assert_status(FIRN(), 2).err, "Usage");
    assert_contains(assert_status(FIRN("rendr"), 2).err, "did you mean 'render'");
    assert_contains(assert_status(FIRN("render", "panel.gltf"), 2).err, "-o");
    assert_contains(assert_status(FIRN("render", "-o", "a.png"), 2).err, "input");
    assert_contains(assert_status(FIRN("info", "panel.gltf", "--spp", "1"), 2).err, "--spp");
    assert_contains(assert_status(RENDER("-o", "a.png", "--exposur=1"), 2).err, "did you mean --exposure");
    assert_contains(assert_status(RENDER("-o", "a.png", "--seed"), 2).err, "--seed needs a value");
    assert_contains(assert_status(RENDER("-o", "a.gif"), 2).err, ".png");
    assert_null(strchr(assert_status(RENDER("-o", "a.png", "--mode", "\033[2J"), 2).err, '\033'));
}

TEST(a_failure_exits_with_1_and_leaves_an_older_output) {
    const char *path = scratch_file("older.png", "older", 5);
    assert_contains(assert_status(FIRN("render", "cut.gltf", "-o", "older.png"), 1).err, "cut.gltf");
    assert_contains(assert_status(RENDER("-o", "older.png", "--env", "studoi"), 1).err, "did you mean 'studio'");
    firn_error error;
    Bytes bytes;
    assert_ok(file_read(path, &bytes, &error), error);
    assert_string_equal((const char *)bytes.data, "older");
    bytes_free(&bytes);
}

TEST(an_unwritable_output_is_reported_before_loading) {
    assert_contains(assert_status(FIRN("render", "cut.gltf", "-o", "no/a.png"), 1).err, "no/a.png");
    assert_contains(assert_status(FIRN("render", "cut.gltf", "-o", "a.png", "--stats", "no/s"), 1).err, "no/s");
}

TEST(linear_formats_hold_radiance_whatever_the_exposure) {
    Outcome outcome = assert_status(RENDER("-o", "a.pfm", "--env", "none", "--exposure", "-3"), 0);
    assert_string_equal(outcome.out, "");
    assert_string_equal(outcome.err, "");
    assert_picture("a.pfm", 16, 1);
    assert_status(RENDER("-o", "a.exr", "--env", "0.5,0,0", "--eye", "0,0,-1", "--target", "0,0,-2"), 0);
    assert_picture("a.exr", 16, 0.5f);
}

TEST(layers_are_named_in_the_exr_file) {
    assert_status(RENDER("-o", "layers.exr", "--aov", "normal,depth"), 0);
    firn_error error;
    Bytes bytes;
    assert_ok(file_read(scratch_path("layers.exr"), &bytes, &error), error);
    assert_non_null(memmem(bytes.data, bytes.size, "normal.Y", sizeof "normal.Y"));
    assert_non_null(memmem(bytes.data, bytes.size, "depth.Z", sizeof "depth.Z"));
    assert_null(memmem(bytes.data, bytes.size, "albedo.R", sizeof "albedo.R"));
    bytes_free(&bytes);
}

TEST(stats_have_every_promised_key) {
    assert_status(RENDER("-o", "a.png", "--stats", "stats.json"), 0);
    json_t *stats = json_load_file(scratch_path("stats.json"), 0, nullptr);
    const char *device, *tracer;
    json_int_t spp, rays, host, held;
    double seconds[7];
    assert_int_equal(json_unpack(stats, "{ss ss sI sI sI sI s{sf sf sf sf sf sf sf}}", "device", &device, "tracer",
                                 &tracer, "spp", &spp, "rays", &rays, "host_bytes", &host, "device_bytes", &held,
                                 "seconds", "load", &seconds[0], "build", &seconds[1], "compile", &seconds[2], "render",
                                 &seconds[3], "denoise", &seconds[4], "write", &seconds[5], "total", &seconds[6]),
                     0);
    assert_true(spp == 2 && rays >= 16 * 8 * 2 && host > 0 && seconds[4] > 0);
    json_decref(stats);
}

TEST(info_counts_what_is_placed_and_prints_no_control_characters) {
    assert_null(strchr(assert_status(FIRN("info", "panel.gltf"), 0).out, '\033'));
    json_t *info =
        json_loads(assert_status(FIRN("info", "--json", "--", "panel.gltf", "panel.gltf"), 0).out, 0, nullptr);
    json_int_t triangles, voxels, bytes;
    double low, high;
    assert_int_equal(json_unpack(info, "{sI sI sI s{s[f]s[f]}}", "triangles", &triangles, "voxels", &voxels,
                                 "voxel_bytes", &bytes, "bounds", "min", &low, "max", &high),
                     0);
    assert_true(triangles == 2 && voxels == 0 && low == -9 && high == 9);
    json_decref(info);
}

TEST(devices_start_with_the_cpu) {
    json_t *devices = json_loads(assert_status(FIRN("devices", "--json"), 0).out, 0, nullptr);
    assert_string_equal(json_string_value(json_object_get(json_array_get(devices, 0), "id")), "cpu");
    json_decref(devices);
}

// The likely cause follows from the machine's device nodes, as the tests of the Vulkan layer show.
TEST(without_a_vulkan_driver_the_cpu_renders_and_the_cause_is_told) {
    char *drivers = getenv("VK_DRIVER_FILES") ? strdup(getenv("VK_DRIVER_FILES")) : nullptr;
    setenv("VK_DRIVER_FILES", scratch_path("absent"), true);
    const char *cause = gpu_missing_driver_cause("/dev");
    assert_contains(assert_status(RENDER("-o", "a.pfm", "--device", "auto", "--env", "none"), 0).err,
                    cause ? cause : "");
    assert_picture("a.pfm", 16, 1);
    assert_contains(assert_status(FIRN("devices"), 0).out, "no Vulkan driver was found");
    assert_contains(assert_status(RENDER("-o", "a.pfm", "--device", "vulkan"), 1).err, "no Vulkan driver was found");
    assert_int_equal(drivers ? setenv("VK_DRIVER_FILES", drivers, true) : unsetenv("VK_DRIVER_FILES"), 0);
    free(drivers);
}

TEST(a_terminal_gets_a_bar_and_ctrl_c_the_picture_so_far) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
    pid_t child = program_start(WORDS("render", "panel.gltf", "-o", "partial.pfm", "--device", "cpu", "--size", "64x64",
                                      "--env", "none", "--spp", "16000000"),
                                screen);
    close(screen);
    char shown[4096] = "";
    size_t length = 0;
    for (ssize_t got = 1; got > 0 && !strstr(shown, " left"); length += (size_t)got)
        got = read(terminal, shown + length, sizeof shown - 1 - length);
    kill(child, SIGINT);
    assert_status(program_wait(child), 130);
    close(terminal);
    assert_contains(shown, " left");
    assert_picture("partial.pfm", 64, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_lists_every_setting_and_succeeds),
        cmocka_unit_test(flags_override_a_scene_files_settings),
        cmocka_unit_test(bad_usage_exits_with_2_and_names_the_cause),
        cmocka_unit_test(a_failure_exits_with_1_and_leaves_an_older_output),
        cmocka_unit_test(an_unwritable_output_is_reported_before_loading),
        cmocka_unit_test(linear_formats_hold_radiance_whatever_the_exposure),
        cmocka_unit_test(layers_are_named_in_the_exr_file),
        cmocka_unit_test(stats_have_every_promised_key),
        cmocka_unit_test(info_counts_what_is_placed_and_prints_no_control_characters),
        cmocka_unit_test(devices_start_with_the_cpu),
        cmocka_unit_test(without_a_vulkan_driver_the_cpu_renders_and_the_cause_is_told),
        cmocka_unit_test(a_terminal_gets_a_bar_and_ctrl_c_the_picture_so_far),
    };
    return cmocka_run_group_tests(tests, write_panel, nullptr);
}
