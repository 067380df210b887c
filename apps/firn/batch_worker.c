#include <math.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "batch.h"
#include "progress.h"
#include "report.h"

enum { MOST_WARNINGS = 8 }; // In a row, so that it fits an answer.

typedef struct {
    const Batch *batch;
    firn_device *device; // Opened when an input first needs it.
    json_t *warnings;
} Worker;

static void on_warning(const char *message, void *user) {
    const Worker *worker = user;
    progress_tell("warning: %s", message);
    if (json_array_size(worker->warnings) < MOST_WARNINGS)
        json_array_append_new(worker->warnings, report_string(message));
}

// 0 clears it.
static void set_alarm(double seconds) {
    struct timeval wait = {(time_t)seconds, (suseconds_t)(1e6 * fmod(seconds, 1))};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = wait}, nullptr);
}

static bool load(const Batch *batch, Pictures *pictures, firn_error *error) {
    Arguments arguments = {.inputs = &pictures->blanks.input, .input_count = 1, .settings = pictures->settings};
    set_alarm(batch->plan.load_seconds);
    if (read_input_settings(&arguments, error) &&
        firn_settings_suit_output(&arguments.settings, batch->plan.arguments->options[OPTION_OUTPUT], error))
        pictures->scene = load_inputs(&arguments, error);
    set_alarm(0);
    pictures->settings = arguments.settings;
    return pictures->scene;
}

static Verdict render_input(Worker *worker, size_t index, json_t *row, firn_error *error) {
    Pictures pictures = batch_pictures(worker->batch, index);
    if (pictures_are_done(&pictures)) return INPUT_SKIPPED;
    pictures.settings.device.workers = worker->batch->plan.workers;
    if (!worker->device && !(worker->device = firn_device_open(&pictures.settings.device, error))) return NO_DEVICE;
    double start = seconds_now();
    if (!load(worker->batch, &pictures, error)) return INPUT_FAILED;
    double load_seconds = seconds_now() - start;
    if (!pictures_make(&pictures, worker->device, error)) {
        if (pictures.device_failed) { // It may be lost, and the next input should not pay for that.
            firn_device_close(worker->device);
            worker->device = nullptr;
        }
        firn_error_set(error, "%s: %s", pictures.blanks.input, error->message);
        return INPUT_FAILED;
    }
    if (pictures.savers.pictures == 0) return INPUT_SKIPPED;
    json_object_set_new(
        row, "stats",
        report_stats(&pictures.savers.totals, pictures.savers.pictures, load_seconds, seconds_now() - start));
    return INPUT_DONE;
}

static bool answer(Worker *worker, size_t index, int socket) {
    firn_error error = {};
    json_t *row = json_object();
    worker->warnings = json_array();
    Verdict verdict = render_input(worker, index, row, &error);
    progress_rest();
    if (verdict >= INPUT_FAILED) json_object_set_new(row, "error", report_string(error.message));
    if (json_array_size(worker->warnings) > 0) json_object_set(row, "warnings", worker->warnings);
    char message[MOST_ANSWER_BYTES] = {(char)verdict};
    size_t size = 1 + json_dumpb(row, message + 1, sizeof message - 1, JSON_COMPACT);
    json_decref(row);
    json_decref(worker->warnings);
    worker->warnings = nullptr;
    return !progress_interrupted() && size <= sizeof message && send(socket, message, size, MSG_NOSIGNAL) > 0;
}

void batch_work(const Batch *batch, int socket) {
    Worker worker = {.batch = batch};
    progress_prepare(false);
    firn_set_warning_handler(on_warning, &worker);
    size_t index;
    while (recv(socket, &index, sizeof index, 0) == sizeof index && answer(&worker, index, socket)) continue;
    firn_device_close(worker.device);
}
