#include "renderer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../firn/progress.h"

static const double PREVIEW_SECONDS = 1.0 / 25;  // A moving picture shrinks until a frame takes about this long.
static const double SAMPLING_SECONDS = 1.0 / 30; // Between looks at what the window wants.
static const double STILL_SECONDS = 0.2;         // Without a change, before the full picture starts.
static const double WATCH_SECONDS = 0.25;        // Between looks at the shaders' files.

enum { FIRST_LEVEL = 4, COARSEST_LEVEL = 6, STILL_SAMPLES = 4096 };

void renderer_publish(Renderer *renderer) {
    Report *report = &renderer->report;
    const History *history = &renderer->history;
    report->unsaved = history_is_unsaved(history) || report->retouched;
    report->can_undo = history->shown > 0;
    report->can_redo = history->shown + 1 < history->count;
    exchange_publish(renderer->exchange, report, &renderer->picture);
}

void renderer_announce(Renderer *renderer, double fraction, const char *format, ...) {
    Report *report = &renderer->report;
    if (!*report->activity) report->activity_start = seconds_now();
    report->activity_fraction = fraction;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->activity, sizeof report->activity, format, arguments);
    va_end(arguments);
    renderer_publish(renderer);
}

void renderer_tell(Renderer *renderer, const firn_error *message, Tone tone) {
    renderer->report.message = *message;
    renderer->report.tone = tone;
    renderer->report.message_number++;
    fprintf(stderr, "firn: %s%s\n", tone == TONE_WARNING ? "warning: " : "", message->message);
}

void renderer_propose(Renderer *renderer) {
    renderer->report.proposed = renderer->setup;
    renderer->report.proposal++;
}

void renderer_stir(Renderer *renderer) {
    renderer->changed_at = seconds_now();
    renderer->halted = renderer->report.finished = renderer->report.denoised = false;
}

uint8_t *renderer_canvas(Renderer *renderer, uint32_t width, uint32_t height, firn_error *error) {
    Picture *picture = &renderer->picture;
    size_t size = (size_t)4 * width * height;
    if (size > picture->room) {
        free(picture->rgba);
        picture->rgba = malloc(size);
        picture->room = picture->rgba ? size : 0;
    }
    picture->width = renderer->report.size[0] = width;
    picture->height = renderer->report.size[1] = height;
    picture->fresh = picture->rgba || firn_error_set(error, "there is no memory for the picture");
    return picture->rgba;
}

static void shrink_to_preview(firn_settings *settings, int level) {
    for (int i = 0; i < 2; i++) settings->size[i] = (uint32_t)ceil(settings->size[i] * exp2(-0.5 * level));
    if (settings->mode == FIRN_MODE_PATH) settings->mode = FIRN_MODE_REALTIME;
    settings->spp = settings->mode == FIRN_MODE_REALTIME ? 0 : 1;
    settings->time = settings->noise = (double)NAN;
}

bool renderer_apply(Renderer *renderer, bool preview, firn_error *error) {
    firn_settings settings = setup_settings(&renderer->setup);
    bool has_goal = settings.spp > 0 || !isnan(settings.time) || !isnan(settings.noise);
    if (!has_goal && settings.mode == FIRN_MODE_PATH) settings.spp = STILL_SAMPLES;
    if (preview) shrink_to_preview(&settings, renderer->pace.level);
    if (!renderer->session) renderer->session = firn_session_begin(renderer->device, renderer->scene, &settings, error);
    if (!firn_session_change(renderer->session, &settings, error)) return false;
    renderer->applied_level = preview ? renderer->pace.level : -1;
    renderer->report.previewing = preview;
    renderer->report.finished = false;
    return true;
}

static bool same_device(const firn_device_options *a, const firn_device_options *b) {
    return a->type == b->type && a->indexed == b->indexed && a->index == b->index && a->tracer == b->tracer &&
           a->schedule == b->schedule;
}

static bool reopen_device(Renderer *renderer, firn_error *error) {
    renderer_announce(renderer, 0, "Opening the device");
    firn_device *device = firn_device_open(&renderer->setup.settings.device, error);
    if (!device) return false;
    firn_session_end(renderer->session);
    firn_device_close(renderer->device);
    renderer->session = nullptr;
    renderer->device = device;
    renderer->shown_frame = 0;
    return true;
}

static bool pose_if_changed(firn_scene *scene, const Setup *from, const Setup *to, firn_error *error) {
    firn_settings settings = setup_settings(to);
    bool same_time = from->settings.at == settings.at || (isnan(from->settings.at) && isnan(settings.at));
    return (same_time && strcmp(from->animation, to->animation) == 0) ||
           firn_scene_pose(scene, settings.animation, settings.at, error);
}

// A wish that fails is taken back, in the window too.
static void grant_wish(Renderer *renderer) {
    Setup before = renderer->setup;
    renderer->setup = renderer->wish.setup;
    firn_error error = {};
    bool moves = !same_device(&before.settings.device, &renderer->setup.settings.device);
    bool opened = !moves || reopen_device(renderer, &error);
    if (!opened || !pose_if_changed(renderer->scene, &before, &renderer->setup, &error) ||
        !renderer_apply(renderer, true, &error)) {
        renderer_tell(renderer, &error, TONE_FAILURE);
        pose_if_changed(renderer->scene, &renderer->setup, &before, &error);
        renderer->setup = before;
        renderer_propose(renderer);
        if (moves && opened) reopen_device(renderer, &error);
    }
    renderer_stir(renderer);
}

// A change of size costs real-time mode its history, so the picture grows only when there is time to spare.
static void keep_pace(Pace *pace, double seconds) {
    enum { CONVINCING_FRAMES = 3 };
    double load = seconds / PREVIEW_SECONDS;
    pace->quick_frames = load < 0.45 ? pace->quick_frames + 1 : 0;
    if (load > 1.5) pace->level = (int)fmin(pace->level + (load > 3 ? 2 : 1), COARSEST_LEVEL);
    if (pace->quick_frames >= CONVINCING_FRAMES && pace->level > 0) *pace = (Pace){.level = pace->level - 1};
}

static bool show_frame(Renderer *renderer, const firn_frame *frame, firn_error *error) {
    Report *report = &renderer->report;
    report->finished = frame->finished;
    if (!frame->rgba || frame->number == renderer->shown_frame) return true;
    uint8_t *canvas = renderer_canvas(renderer, frame->width, frame->height, error);
    if (!canvas) return false;
    memcpy(canvas, frame->rgba, (size_t)4 * frame->width * frame->height);
    renderer->shown_frame = frame->number;
    report->spp = frame->spp;
    report->session = firn_session_describe(renderer->session);
    const firn_stats *stats = &report->session.stats;
    if (!report->previewing && stats->spp > 0) report->frame_seconds = stats->seconds.render / stats->spp;
    return true;
}

// The device works on the next frame while this one is copied and shown.
static bool render(Renderer *renderer, firn_error *error) {
    Report *report = &renderer->report;
    bool preview = seconds_now() - renderer->changed_at < STILL_SECONDS || renderer->shown_frame == 0;
    if ((!renderer->session || renderer->applied_level != (preview ? renderer->pace.level : -1)) &&
        !renderer_apply(renderer, preview, error))
        return false;
    if (report->finished) return true;

    double start = seconds_now();
    firn_frame frame;
    if (!firn_session_advance(renderer->session, preview ? HUGE_VAL : SAMPLING_SECONDS, error) ||
        !firn_session_frame(renderer->session, false, &frame, error))
        return false;
    if (preview) {
        report->frame_seconds = seconds_now() - start;
        keep_pace(&renderer->pace, report->frame_seconds);
    }
    return show_frame(renderer, &frame, error);
}

static void watch_shaders(Renderer *renderer) {
    if (!renderer->shaders || !renderer->session || seconds_now() - renderer->watched_at < WATCH_SECONDS) return;
    firn_error failure = {}, *known = &renderer->report.shader_failure;
    firn_frame frame = {};
    renderer_announce(renderer, 0, "Compiling shaders");
    bool ok = firn_session_reload_shaders(renderer->session, renderer->shaders, &failure) &&
              firn_session_frame(renderer->session, false, &frame, &failure);
    if (ok && !frame.current && (renderer->report.finished || renderer->report.denoised)) renderer_stir(renderer);
    if (strcmp(failure.message, known->message) != 0)
        fprintf(stderr, "firn: %s\n", ok ? "the shaders compile again" : failure.message);
    *known = failure;
    *renderer->report.activity = 0;
    renderer->watched_at = seconds_now();
}

static void take_turn(Renderer *renderer, bool wished) {
    Report *report = &renderer->report;
    // A wish from before the last proposal has the camera of another scene, or what was refused.
    if (wished && renderer->scene && renderer->wish.proposal == report->proposal) grant_wish(renderer);
    Request request;
    for (int i = 0; i < MOST_REQUESTS && exchange_take(renderer->exchange, &request); i++) {
        renderer_handle(renderer, &request);
        report->handled++;
    }
    firn_error error = {};
    if (renderer->scene && !renderer->halted && !report->denoised && !render(renderer, &error)) {
        renderer_tell(renderer, &error, TONE_FAILURE);
        renderer->halted = true;
    }
    *report->activity = 0;
    report->loading = false;
    watch_shaders(renderer);
    report->turns++;
    renderer_publish(renderer);
}

static double idle_seconds(const Renderer *renderer) {
    const Report *report = &renderer->report;
    if (renderer->scene && !renderer->halted && !report->denoised && !report->finished) return 0;
    return report->previewing ? STILL_SECONDS / 4 : renderer->shaders ? WATCH_SECONDS : 3600;
}

// It comes while this thread is inside the library, so nothing else touches the report.
static void on_warning(const char *text, void *renderer) {
    firn_error message;
    firn_error_set(&message, "%s", text);
    renderer_tell(renderer, &message, TONE_WARNING);
}

void *renderer_run(void *argument) {
    Renderer *renderer = argument;
    firn_set_warning_handler(on_warning, renderer);
    renderer->pace.level = FIRST_LEVEL;
    for (uint64_t seen = 0; exchange_await(renderer->exchange, &renderer->wish, idle_seconds(renderer));) {
        take_turn(renderer, renderer->wish.revision != seen);
        seen = renderer->wish.revision;
    }
    firn_session_end(renderer->session);
    history_free(&renderer->history);
    firn_scene_free(renderer->scene);
    firn_device_close(renderer->device);
    free(renderer->picture.rgba);
    return nullptr;
}
