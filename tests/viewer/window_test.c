// The viewer, driven in a real window. What it must show comes from `firn render`.
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/program.h"
#include "viewer/desktop.h"

// The window is the picture with a panel to its right and a bar below.
enum { WIDTH = 240, HEIGHT = 200, PANEL = 340, BAR = 26 };
#define QUICK "--size", "240x200", "--spp", "2", "--bounces", "2", "--denoise", "off"
// The block is a cube of 4 voxels from the origin. From here its front fills the middle, at 20 pixels a voxel.
#define FRONT "--eye", "2,2,20", "--target", "2,2,0", "--ortho", "10", "--env", "studio"

static pid_t viewer;

static void save_block(const char *name, float red, const int32_t *extra) {
    firn_error error = {};
    firn_voxel_material clay = firn_voxel_material_default();
    clay.color[0] = red;
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel voxel = firn_volume_add_material(volume, "clay", &clay, &error);
    assert_ok(firn_volume_fill_box(volume, (int32_t[]){0, 0, 0}, (int32_t[]){3, 3, 3}, voxel, &error) &&
                  (!extra || firn_volume_set(volume, extra, voxel, &error)) &&
                  firn_volume_save(volume, scratch_path(name), &error),
              error);
    firn_volume_free(volume);
}

#define VIEW(title, ...) start_viewer(title, WORDS("view", __VA_ARGS__))
static void start_viewer(const char *title, const char *const *words) {
    desktop_require();
    int log = open(scratch_path("viewer.txt"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    viewer = program_start(words, log);
    close(log);
    AWAIT(desktop_title_is(title));
    XDOTOOL("windowfocus %u mousemove 5 5", desktop_window());
}

static void await_exit(void) {
    int status = -1;
    AWAIT(waitpid(viewer, &status, WNOHANG) == viewer);
    viewer = 0;
    if (status != 0) shell("cat viewer.txt >&2; false");
}

static void quit(void) {
    desktop_ask_to_close();
    await_exit();
}

static int stop_viewer(void **) {
    if (viewer != 0 && kill(viewer, SIGKILL) == 0) waitpid(viewer, nullptr, 0);
    viewer = 0;
    return 0;
}

static bool has_said(const char *text) {
    Bytes log;
    firn_error error;
    assert_ok(file_read(scratch_path("viewer.txt"), &log, &error), error);
    bool found = strstr((const char *)log.data, text) != nullptr;
    bytes_free(&log);
    return found;
}

// Whether the window shows a file's picture from this row down. Rounding sends a few paths elsewhere.
static bool shows_from(const char *name, uint32_t row) {
    Bitmap expected;
    firn_error error;
    assert_ok(bitmap_read(scratch_path(name), &expected, &error), error);
    Bitmap seen = desktop_look(expected.width, expected.height);
    size_t apart = 0;
    for (size_t i = (size_t)4 * row * seen.width; i < (size_t)4 * seen.width * seen.height; i++)
        apart += abs(seen.rgba[i] - expected.rgba[i]) > 2;
    free(expected.rgba);
    free(seen.rgba);
    return apart < 150;
}

static bool shows(const char *name) { return shows_from(name, 0); }

// Runs the copied command in a shell, and waits for the window to show what it wrote.
static const char *follow_command(const char *output) {
    const char *command = desktop_copy("ctrl+c");
    shell("firn() { '%s' \"$@\"; }; %s", FIRN_PROGRAM, command);
    AWAIT(shows(output));
    return command;
}

// The field takes keys only once it has been drawn, and without a dialog Enter does nothing.
static bool accepts(const char *message) {
    XDOTOOL("key Return");
    return has_said(message);
}

TEST(the_copied_command_gives_the_view_after_moving_and_resizing) {
    const char *name = "it's a $(block).firn";
    save_block(name, 0.8f, nullptr);
    VIEW("it's a $(block).firn - firn", name, QUICK, "-o", "my view.png");
    assert_status(FIRN("render", name, QUICK, "-o", "first.png"), 0);
    AWAIT(shows("first.png"));

    XDOTOOL("mousemove 100 100 mousedown 1 mousemove 130 90 mousemove 160 80 mouseup 1 click 5");
    follow_command("my view.png");
    assert_false(shows("first.png"));
    desktop_keep("moved");

    shell("mv 'my view.png' first.png");
    XDOTOOL("key v keydown a");
    AWAIT(!shows("first.png"));
    XDOTOOL("keyup a windowsize %u %d %d", desktop_window(), 300 + PANEL, 180 + BAR);
    AWAIT(strstr(desktop_copy("ctrl+c"), " --size 300x180 "));
    follow_command("my view.png");
    desktop_keep("resized");

    shell("rm 'my view.png'");
    XDOTOOL("key ctrl+p");
    AWAIT(accepts("saved my view.png"));
    AWAIT(shows("my view.png"));
    quit();
}

TEST(a_command_with_a_control_character_is_not_copied) {
    save_block("block.firn", 0.8f, nullptr);
    VIEW("block.firn - firn", "block.firn", QUICK, "-o", "\033[201~a.png");
    assert_status(FIRN("render", "block.firn", QUICK, "-o", "first.png"), 0);
    AWAIT(shows("first.png"));
    XDOTOOL("key ctrl+c");
    AWAIT(!shows("first.png") && shows_from("first.png", 3 * HEIGHT / 5)); // The card of a failure.
    quit();
}

static bool focuses_at(const char *flag) {
    XDOTOOL("mousemove 120 100 click --repeat 2 --delay 20 1");
    return strstr(desktop_copy("ctrl+c"), flag) != nullptr;
}

TEST(a_double_click_focuses_and_a_key_denoises) {
    save_block("block.firn", 0.8f, nullptr);
    VIEW("block.firn - firn", "block.firn", QUICK, FRONT, "--denoise", "auto");
    AWAIT(focuses_at(" --focus 16 "));
    assert_status(FIRN("render", "block.firn", QUICK, FRONT, "-o", "noisy.png"), 0);
    AWAIT(shows("noisy.png"));
    XDOTOOL("key n");
    follow_command("block.png");
    assert_false(shows("noisy.png"));
    quit();
}

static const char *saved_material(int32_t x, int32_t y, int32_t z) {
    static char name[64];
    firn_error error;
    firn_volume *volume = firn_volume_load(scratch_path("block.firn"), &error);
    assert_ok(volume, error);
    firn_voxel voxel = firn_volume_get(volume, (int32_t[]){x, y, z});
    snprintf(name, sizeof name, "%s", voxel ? firn_volume_material_name(volume, voxel) : "none");
    firn_volume_free(volume);
    return name;
}

TEST(the_brush_edits_undoes_and_saves) {
    save_block("block.firn", 0.8f, nullptr);
    VIEW("block.firn - firn", "block.firn", QUICK, FRONT);
    assert_status(FIRN("render", "block.firn", QUICK, FRONT, "-o", "before.png"), 0);
    XDOTOOL("key 2 mousemove 90 70 click 1 mousemove 5 5");
    AWAIT(desktop_title_is("block.firn* - firn") && !shows("before.png"));
    XDOTOOL("key ctrl+z");
    AWAIT(desktop_title_is("block.firn - firn") && shows("before.png"));
    XDOTOOL("key ctrl+y key 3 mousemove 150 130 click 1 key 4 mousemove 150 70 click 1 key 1 ctrl+s");
    AWAIT(accepts("saved block.firn"));
    assert_contains(saved_material(0, 3, 4), "paint");
    assert_string_equal(saved_material(3, 0, 3), "none");
    assert_contains(saved_material(3, 3, 3), "paint");
    assert_string_equal(saved_material(3, 3, 4), "none");
    assert_string_equal(saved_material(3, 0, 2), "clay");
    assert_status(FIRN("render", "block.firn", QUICK, FRONT, "-o", "after.png"), 0);
    AWAIT(desktop_title_is("block.firn - firn") && shows("after.png"));
    desktop_keep("edited");
    quit();
}

TEST(closing_with_unsaved_edits_asks_first) {
    save_block("block.firn", 0.8f, (int32_t[]){0, 3, 4});
    save_block("erased.firn", 0.8f, nullptr);
    VIEW("block.firn - firn", "block.firn", QUICK, FRONT);
    assert_status(FIRN("render", "erased.firn", QUICK, FRONT, "-o", "erased.png"), 0);
    XDOTOOL("key 3 mousemove 90 70 click 1 key 1");
    for (int asked = 0; asked < 2; asked++) {
        AWAIT(desktop_title_is("block.firn* - firn") && shows("erased.png"));
        desktop_ask_to_close();
        AWAIT(!shows("erased.png"));
        desktop_keep("unsaved");
        XDOTOOL("key %s", asked == 0 ? "Escape" : "x");
    }
    await_exit();
    assert_string_equal(saved_material(0, 3, 4), "clay");
}

TEST(a_dropped_file_opens_and_a_bad_one_keeps_the_scene) {
    save_block("block.firn", 0.8f, nullptr);
    save_block("other.firn", 0.1f, (int32_t[]){1, 7, 1});
    VIEW("block.firn - firn", "block.firn", QUICK, FRONT);
    assert_status(FIRN("render", "other.firn", QUICK, "--env", "studio", "-o", "other.png"), 0);
    desktop_drop(scratch_path("other.firn"));
    AWAIT(desktop_title_is("other.firn - firn") && shows("other.png"));

    desktop_drop(scratch_file("bad.gltf", "{", 1));
    AWAIT(has_said("bad.gltf") && !shows("other.png") && shows_from("other.png", 3 * HEIGHT / 5));
    assert_true(desktop_title_is("other.firn - firn"));
    desktop_keep("bad-file");
    quit();
}

// The panel shows the picked base colour in a square, above the slider for metal.
static bool panel_shows_orange(void) {
    Bitmap seen = desktop_look(WIDTH + PANEL - 32, 132);
    const uint8_t *last = &seen.rgba[(size_t)4 * (seen.width * seen.height - 1)];
    bool orange = last[0] > last[2] + 100;
    free(seen.rgba);
    return orange;
}

TEST(a_picked_material_is_edited_and_saved_with_the_scene) {
    const char scene[] =
        "{\"firn\": 1, \"spheres\": [{\"material\": {\"base_color\": [0.8, 0.4, 0.1]}}], \"settings\": {\"spp\": 2, "
        "\"size\": [240, 200], \"denoise\": \"off\", \"env\": \"sky\", \"zoom\": 0.8, \"ground\": true}}";
    scratch_file("ball.json", scene, strlen(scene));
    VIEW("ball.json - firn", "ball.json", "--ground=off", "-o", "plain.png");
    assert_contains(follow_command("plain.png"), " --ground=off ");

    XDOTOOL("mousemove 120 100 click 1");
    AWAIT(panel_shows_orange());
    XDOTOOL("mousemove %d 158 click 1", WIDTH + PANEL - 40);
    AWAIT(desktop_title_is("ball.json* - firn"));
    XDOTOOL("mousemove 5 5 click 4 key ctrl+s");
    AWAIT(accepts("saved ball.json"));
    assert_status(FIRN("render", "ball.json", "-o", "metal.png"), 0);
    AWAIT(desktop_title_is("ball.json - firn") && shows("metal.png"));
    desktop_keep("picked");
    firn_error error;
    firn_scene *saved = firn_scene_load(scratch_path("ball.json"), nullptr, &error);
    assert_ok(saved, error);
    assert_true(firn_scene_material(saved, (firn_material_id){1})->metallic > 0.8f);
    firn_scene_free(saved);

    desktop_drop(scratch_file("first.json", scene, strlen(scene)));
    assert_status(FIRN("render", "first.json", "-o", "first.png"), 0);
    AWAIT(desktop_title_is("first.json - firn") && shows("first.png"));
    quit();
}

TEST(a_broken_shader_is_named_and_a_mended_one_runs) {
#define ALBEDO QUICK, FRONT, "--size", "400x300", "--device", "vulkan", "--tracer", "bvh", "--mode", "albedo"
    save_block("block.firn", 0.8f, nullptr);
    save_block("black.firn", 0, nullptr);
    shell("mkdir -p src/vulkan && cp -r '%s/src/kernel' src && cp -r '%s/src/vulkan/shaders' src/vulkan", FIRN_SOURCE,
          FIRN_SOURCE);
    VIEW("block.firn - firn", "block.firn", ALBEDO, "--shaders", "src");
    assert_status(FIRN("render", "block.firn", ALBEDO, "--device", "cpu", "--tracer", "auto", "-o", "block.png"), 0);
    assert_status(FIRN("render", "black.firn", ALBEDO, "--device", "cpu", "--tracer", "auto", "-o", "black.png"), 0);
    AWAIT(shows("block.png"));

    shell("sed -i '3i nonsense here;' src/kernel/display.h");
    AWAIT(has_said("src/kernel/display.h:3: "));
    AWAIT(!shows("block.png") && shows_from("block.png", 160));
    desktop_keep("broken-shader");

    shell("sed -i '3d; s/return pack_bytes(vec4(shows/color.x = 0.0f; &/' src/kernel/display.h");
    AWAIT(has_said("the shaders compile again") && shows("black.png"));
    desktop_keep("mended-shader");
    quit();
}

TEST(without_a_display_it_says_what_works_instead) {
    shell("! env -u DISPLAY XDG_SESSION_TYPE=x11 WAYLAND_DISPLAY= '%s' view block.firn 2> viewer.txt", FIRN_PROGRAM);
    assert_true(has_said("there is no display") && has_said("firn render"));
}

#define WINDOW_TEST(name) cmocka_unit_test_teardown(name, stop_viewer)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_display_it_says_what_works_instead),
        WINDOW_TEST(the_copied_command_gives_the_view_after_moving_and_resizing),
        WINDOW_TEST(a_command_with_a_control_character_is_not_copied),
        WINDOW_TEST(a_double_click_focuses_and_a_key_denoises),
        WINDOW_TEST(the_brush_edits_undoes_and_saves),
        WINDOW_TEST(closing_with_unsaved_edits_asks_first),
        WINDOW_TEST(a_dropped_file_opens_and_a_bad_one_keeps_the_scene),
        WINDOW_TEST(a_picked_material_is_edited_and_saved_with_the_scene),
        WINDOW_TEST(a_broken_shader_is_named_and_a_mended_one_runs),
    };
    return cmocka_run_group_tests(tests, nullptr, desktop_close);
}
