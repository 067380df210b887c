#include "viewer/desktop.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xcb/xcb.h>

#include "cli/program.h"

static const double HOPELESS_SECONDS = 120;
enum { PAUSE_MICROSECONDS = 40'000, MOST_TEXT = 4096 };

static pid_t server;
static xcb_connection_t *x;
static xcb_window_t root, own;

static Outcome run_shell(const char *command) {
    return program_wait(program_start((const char *const[]){"/bin/sh", "-c", command, nullptr}, -1));
}

void shell(const char *format, ...) {
    char command[2 * MOST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    assert_status(run_shell(command), 0);
}

// Xvfb finds a free display, and writes its number once it is ready.
static void start_server(char display[static 16]) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    server = fork();
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        freopen("/dev/null", "w", stderr); // It complains of each display that is taken.
        execlp("Xvfb", "Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-nocursor",
               nullptr);
        _exit(1);
    }
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    display[0] = ':';
    assert_non_null(fgets(display + 1, 15, stream));
    display[strcspn(display, "\n")] = 0;
    fclose(stream);
}

void desktop_require(void) {
    if (x) return;
    if (run_shell("command -v Xvfb && command -v xdotool").status != 0) {
        print_message("Skipped: the viewer's tests need Xvfb and xdotool\n");
        skip();
    }
    char display[16];
    start_server(display);
    setenv("DISPLAY", display, true);
    setenv("XDG_SESSION_TYPE", "x11", true);
    x = xcb_connect(display, nullptr);
    assert_false(xcb_connection_has_error(x));
    root = xcb_setup_roots_iterator(xcb_get_setup(x)).data->root;
    own = xcb_generate_id(x);
    xcb_create_window(x, 0, own, root, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, 0, 0, nullptr);
}

int desktop_close(void **) {
    if (!x) return 0;
    xcb_disconnect(x);
    kill(server, SIGTERM);
    waitpid(server, nullptr, 0);
    return 0;
}

bool desktop_pause(double start) {
    usleep(PAUSE_MICROSECONDS);
    if (system_seconds() - start < HOPELESS_SECONDS) return true;
    desktop_keep("failure");
    return false;
}

// Sends a request, and yields one field of its reply, or 0.
#define ASK(request, field, ...)                                                                                       \
    ({                                                                                                                 \
        auto reply = xcb_##request##_reply(x, xcb_##request(x, __VA_ARGS__), nullptr);                                 \
        uint32_t value = reply ? reply->field : 0;                                                                     \
        free(reply);                                                                                                   \
        value;                                                                                                         \
    })

static xcb_atom_t atom(const char *name) { return ASK(intern_atom, atom, false, strlen(name), name); }

uint32_t desktop_window(void) {
    auto tree = xcb_query_tree_reply(x, xcb_query_tree(x, root), nullptr);
    xcb_window_t found = 0, *children = xcb_query_tree_children(tree);
    for (int i = 0; i < tree->children_len; i++)
        if (ASK(get_window_attributes, map_state, children[i]) == XCB_MAP_STATE_VIEWABLE) found = children[i];
    free(tree);
    return found;
}

static const char *text_of(xcb_window_t window, const char *property) {
    static char text[MOST_TEXT];
    auto reply =
        xcb_get_property_reply(x, xcb_get_property(x, false, window, atom(property), 0, 0, MOST_TEXT), nullptr);
    *text = 0;
    if (reply)
        snprintf(text, sizeof text, "%.*s", xcb_get_property_value_length(reply),
                 (char *)xcb_get_property_value(reply));
    free(reply);
    return text;
}

bool desktop_title_is(const char *title) {
    return desktop_window() != 0 && strcmp(text_of(desktop_window(), "_NET_WM_NAME"), title) == 0;
}

static void send_message(const char *type, xcb_client_message_data_t data) {
    xcb_client_message_event_t event = {XCB_CLIENT_MESSAGE, 32, 0, desktop_window(), atom(type), data};
    xcb_send_event(x, false, event.window, 0, (const char *)&event);
    xcb_flush(x);
}

void desktop_ask_to_close(void) {
    send_message("WM_PROTOCOLS", (xcb_client_message_data_t){.data32 = {atom("WM_DELETE_WINDOW")}});
}

// Events are 32 bytes on the wire.
typedef union {
    xcb_selection_request_event_t request;
    xcb_selection_notify_event_t notice;
    char bytes[32];
} Event;

static bool receive(uint8_t type, Event *event) {
    xcb_flush(x);
    for (xcb_generic_event_t *next; (next = xcb_poll_for_event(x));) {
        memcpy(event, next, sizeof *event);
        free(next);
        if ((event->bytes[0] & 0x7f) == type) return true;
    }
    return false;
}

// XDND, version 5: the window asks the owner of a selection for the list of files.
void desktop_drop(const char *path) {
    xcb_set_selection_owner(x, own, atom("XdndSelection"), XCB_CURRENT_TIME);
    send_message("XdndEnter", (xcb_client_message_data_t){.data32 = {own, 5 << 24, atom("text/uri-list")}});
    send_message("XdndDrop", (xcb_client_message_data_t){.data32 = {own}});
    Event event;
    AWAIT(receive(XCB_SELECTION_REQUEST, &event));
    auto asked = event.request;
    char list[MOST_TEXT];
    int length = snprintf(list, sizeof list, "file://%s\r\n", path);
    xcb_change_property(x, XCB_PROP_MODE_REPLACE, asked.requestor, asked.property, asked.target, 8, length, list);
    event.notice = (xcb_selection_notify_event_t){XCB_SELECTION_NOTIFY, .time = asked.time, asked.requestor,
                                                  asked.selection,      asked.target,       asked.property};
    xcb_send_event(x, false, asked.requestor, 0, event.bytes);
    xcb_flush(x);
}

const char *desktop_copy(const char *keys) {
    xcb_atom_t clipboard = atom("CLIPBOARD");
    xcb_set_selection_owner(x, XCB_NONE, clipboard, XCB_CURRENT_TIME);
    AWAIT(ASK(get_selection_owner, owner, clipboard) == XCB_NONE);
    XDOTOOL("key %s", keys);
    AWAIT(ASK(get_selection_owner, owner, clipboard) != XCB_NONE);
    xcb_convert_selection(x, own, clipboard, atom("UTF8_STRING"), clipboard, XCB_CURRENT_TIME);
    Event event;
    AWAIT(receive(XCB_SELECTION_NOTIFY, &event));
    return text_of(own, "CLIPBOARD");
}

Bitmap desktop_look(uint32_t width, uint32_t height) {
    auto image =
        xcb_get_image_reply(x, xcb_get_image(x, XCB_IMAGE_FORMAT_Z_PIXMAP, root, 0, 0, width, height, ~0u), nullptr);
    assert_non_null(image);
    Bitmap bitmap = {width, height, malloc((size_t)4 * width * height)};
    const uint8_t *bgrx = xcb_get_image_data(image);
    for (size_t i = 0; i < (size_t)4 * width * height; i += 4)
        memcpy(&bitmap.rgba[i], (uint8_t[]){bgrx[i + 2], bgrx[i + 1], bgrx[i], 255}, 4);
    free(image);
    return bitmap;
}

void desktop_keep(const char *name) {
    const char *folder = getenv("FIRN_SCREENSHOTS");
    if (!folder || desktop_window() == 0) return;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    Bitmap bitmap =
        desktop_look(ASK(get_geometry, width, desktop_window()), ASK(get_geometry, height, desktop_window()));
    Output output;
    firn_error error;
    assert_ok(output_open(&output, path, &error) &&
                  output_close(&output, png_write(output.stream, &bitmap, false, &error), &error),
              error);
    free(bitmap.rgba);
}
