#include "progress.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "report.h"

enum { BAR_WIDTH = 30 };
static const double REDRAW_SECONDS = 0.1;
// `timeout` and some shells send one interrupt twice: to the process, and to its group.
static const double ECHO_SECONDS = 0.02;

static atomic_bool rendering, terminated;
static _Atomic double interrupted_at;

static struct {
    bool wanted;
    atomic_bool showing; // A warning may come from any thread.
    double from, to;
    double first_seconds, first_fraction, drawn_seconds;
} bar;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void on_interrupt([[maybe_unused]] int signal) {
    double now = seconds_now(), first = 0;
    bool repeated = !atomic_compare_exchange_strong(&interrupted_at, &first, now) && now - first > ECHO_SECONDS;
    if (repeated || !rendering) _exit(STATUS_INTERRUPTED);
}

static void on_termination([[maybe_unused]] int signal) { terminated = true; }

static void erase_bar(void) {
    if (bar.showing) fputs("\r\033[K", stderr);
    bar.showing = false;
}

static void draw_bar(double fraction, uint32_t spp, double seconds_left) {
    char filled[BAR_WIDTH + 1] = "", left[48] = "", line[128];
    for (int i = 0; i < BAR_WIDTH; i++) filled[i] = i < lround(fraction * BAR_WIDTH) ? '#' : '-';
    if (seconds_left >= 0 && seconds_left < 1e9) {
        long whole = lround(seconds_left);
        snprintf(left, sizeof left, "  %ld:%02ld:%02ld left", whole / 3600, whole / 60 % 60, whole % 60);
    }
    snprintf(line, sizeof line, "[%s] %3.0f%%  %u spp%s", filled, 100 * fraction, spp, left);
    struct winsize window = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : (int)sizeof line, line);
    bar.showing = true;
}

// The pace is measured from the first batch on, since the time before it went into building the scene.
static bool on_progress(double fraction, uint32_t spp, [[maybe_unused]] void *user) {
    double now = seconds_now();
    fraction = bar.from + fraction * (bar.to - bar.from);
    if (bar.first_seconds == 0) {
        bar.first_seconds = now;
        bar.first_fraction = fraction;
    }
    if (bar.wanted && now - bar.drawn_seconds >= REDRAW_SECONDS) {
        draw_bar(fraction, spp, (1 - fraction) * (now - bar.first_seconds) / (fraction - bar.first_fraction));
        bar.drawn_seconds = now;
    }
    return !progress_interrupted();
}

void progress_tell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    firn_error line = report_printable(format, arguments);
    va_end(arguments);
    erase_bar();
    fprintf(stderr, "firn: %s\n", line.message);
}

static void on_warning(const char *message, [[maybe_unused]] void *user) { progress_tell("warning: %s", message); }

void progress_prepare(bool with_bar) {
    bar.wanted = with_bar && isatty(STDERR_FILENO);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, nullptr);
    firn_set_warning_handler(on_warning, nullptr);
}

void progress_begin(firn_settings *settings) {
    settings->progress = on_progress;
    rendering = true;
}

void progress_catch_termination(void) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_termination, .sa_flags = SA_RESTART}, nullptr);
}

void progress_span(double from, double to) {
    bar.from = from;
    bar.to = to;
}

void progress_end(void) { erase_bar(); }
void progress_rest(void) { rendering = false; }

bool progress_interrupted(void) { return interrupted_at != 0 || terminated; }
bool progress_terminated(void) { return terminated; }
