// firn-view, which `firn view` starts: the window and its loop. It sees the library through firn.h alone.
#include <GLFW/glfw3.h>
#include <signal.h>
#include <stdlib.h>
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#endif

#include "../firn/arguments.h"
#include "../firn/help.h"
#include "renderer.h"
#include "viewer.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, LEAST_PICTURE = 64 };
// ImGui shows some of an event's effects only in the frames after it.
enum { FRAMES_AFTER_EVENT = 2 };
// Between frames without events: for a progress bar, and for messages and tooltips.
static const double BUSY_SECONDS = 1.0 / 15, IDLE_SECONDS = 0.5;

typedef struct {
    Exchange exchange;
    Renderer renderer;
    Viewer viewer;
} Program;

static bool window_failure(const char *what, firn_error *error) {
    const char *cause = nullptr;
    glfwGetError(&cause);
    return firn_error_set(error, "%s (%s); `firn render` makes a picture without a window", what,
                          cause ? cause : "no cause given");
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    viewer_open(glfwGetWindowUserPointer(window), paths, (size_t)count);
}

static void on_close(GLFWwindow *window) {
    Viewer *viewer = glfwGetWindowUserPointer(window);
    viewer->leaving = LEAVING_TO_CLOSE;
}

static int fitted(uint32_t picture, int fallback, int beside, int most) {
    int wanted = (picture > 0 ? (int)picture : fallback) + beside;
    return most > 0 && wanted > most ? most : wanted;
}

// OpenGL only shows the finished picture and the panel, so the window works wherever the CPU renders too.
static bool open_window(Viewer *viewer, const uint32_t size[static 2], firn_error *error) {
    int screen[2] = {};
    if (glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), nullptr, nullptr, &screen[0], &screen[1]);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, true);
    viewer->window = glfwCreateWindow(fitted(size[0], DEFAULT_WIDTH, PANEL_WIDTH, screen[0]),
                                      fitted(size[1], DEFAULT_HEIGHT, BAR_HEIGHT, screen[1]), "firn", nullptr, nullptr);
    if (!viewer->window) return window_failure("cannot open a window with OpenGL 3", error);
    glfwSetWindowSizeLimits(viewer->window, PANEL_WIDTH + LEAST_PICTURE, BAR_HEIGHT + LEAST_PICTURE, GLFW_DONT_CARE,
                            GLFW_DONT_CARE);
    glfwSetWindowUserPointer(viewer->window, viewer);
    glfwSetDropCallback(viewer->window, on_drop);
    glfwSetWindowCloseCallback(viewer->window, on_close);
    glfwMakeContextCurrent(viewer->window);
    glfwSwapInterval(1);
    return ui_open(viewer->window) || firn_error_set(error, "cannot start Dear ImGui on this display's OpenGL");
}

static void draw(Viewer *viewer) {
    viewer_frame(viewer);
    glfwSwapBuffers(viewer->window);
}

static void run_window(Viewer *viewer) {
    for (int owed = 0; !viewer->closed && !viewer->report.ended;) {
        if (owed > 0 || viewer->walking || viewer->playing) {
            glfwPollEvents();
        } else {
            glfwWaitEventsTimeout(*viewer->report.activity || viewer->waiting_since > 0 ? BUSY_SECONDS : IDLE_SECONDS);
        }
        owed = ui_has_events() || viewer->dialog_is_new ? FRAMES_AFTER_EVENT : owed > 0 ? owed - 1 : 0;
        draw(viewer);
    }
}

// The device comes first: an old OpenGL driver can load libraries that a newer Vulkan driver then cannot work with.
static bool open_all(Program *program, const firn_settings *settings, firn_error *error) {
    if (!glfwInit()) return window_failure("there is no display for the viewer", error);
    program->renderer.device = firn_device_open(&settings->device, error);
    return program->renderer.device && open_window(&program->viewer, settings->size, error);
}

static Status run(Program *program, const Arguments *arguments, firn_error *error) {
    Viewer *viewer = &program->viewer;
    Request first = {.kind = REQUEST_OPEN};
    if (!inputs_from(arguments->inputs, arguments->input_count, &first.inputs, error) ||
        !open_all(program, &arguments->settings, error))
        return STATUS_FAILED;
    draw(viewer); // It sizes the picture.
    program->renderer.setup = viewer->wish.setup;
    viewer_request(viewer, &first);
    pthread_t thread;
    if (pthread_create(&thread, nullptr, renderer_run, &program->renderer) != 0) {
        firn_error_set(error, "cannot start a thread");
        return STATUS_FAILED;
    }

    run_window(viewer);
    if (viewer->report.loading) _Exit(STATUS_DONE); // A load cannot be interrupted, and has nothing to save.
    glfwHideWindow(viewer->window);
    exchange_close(&program->exchange);
    pthread_join(thread, nullptr);
    ui_close();
    free(viewer->picture.rgba);
    free(program->exchange.picture.rgba);
#if __has_feature(address_sanitizer)
    __lsan_do_leak_check(); // In place of the one at exit: an unloaded OpenGL driver's globals look like leaks.
#endif
    glfwTerminate();
    return viewer->report.ended ? STATUS_FAILED : STATUS_DONE;
}

static Status view(Arguments *arguments, firn_error *error) {
    static Program program;
    if (!read_input_settings(arguments, error)) return STATUS_FAILED;
    pthread_mutex_init(&program.exchange.lock, nullptr);
    pthread_cond_init(&program.exchange.woken, nullptr);
    program.exchange.wake_window = glfwPostEmptyEvent;
    program.renderer.exchange = program.viewer.exchange = &program.exchange;
    program.renderer.shaders = arguments->options[OPTION_SHADERS];
    program.viewer.output = arguments->options[OPTION_OUTPUT];
    program.viewer.wish.setup = setup_from(&arguments->settings);
    program.viewer.brush = (Brush){.size = 1, .color = {0.8f, 0.1f, 0.05f}};
    return run(&program, arguments, error);
}

int main(int count, const char **words) {
    signal(SIGXFSZ, SIG_IGN); // As in firn itself.
    firn_error error = {};
    Arguments arguments;
    Status status = STATUS_USAGE;
    if (arguments_parse(&VIEW_COMMAND, words + 1, (size_t)count - 1, &arguments, &error)) {
        if (arguments.options[OPTION_HELP]) help_command(&VIEW_COMMAND);
        status = arguments.options[OPTION_HELP] ? STATUS_DONE : view(&arguments, &error);
    }
    if (*error.message) fprintf(stderr, "firn: %s\n", error.message);
    if (status == STATUS_USAGE) fputs("Try 'firn view --help'.\n", stderr);
    return (int)status;
}
