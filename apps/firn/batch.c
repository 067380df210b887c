// This process never renders and starts no thread, so it can fork safely.
#include "batch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "progress.h"
#include "report.h"

static const char *const VERDICTS[] = {"done", "skipped", "failed"};

typedef struct {
    pid_t process; // 0 where there is none.
    int socket;
    size_t input;
    bool busy;
} Child;

typedef struct {
    Batch batch;
    Child children[MOST_WORKERS];
    FILE *report;
    size_t next, counts[NO_DEVICE];
} Dealer;

static bool start_child(Dealer *dealer, Child *child, firn_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return firn_error_set(error, "cannot start a worker: %s", strerror(errno));
    pid_t process = fork();
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGINT);
        close(ends[0]);
        dup2(STDERR_FILENO, STDOUT_FILENO); // What a library prints must not get into the report.
        batch_work(&dealer->batch, ends[1]);
        exit(STATUS_DONE);
    }
    close(ends[1]);
    if (process < 0) close(ends[0]);
    *child = (Child){.process = process > 0 ? process : 0, .socket = ends[0]};
    return process > 0 || firn_error_set(error, "cannot start a worker: %s", strerror(errno));
}

// Returns its status, as waitpid gives it.
static int end_child(Child *child) {
    int status = 0;
    shutdown(child->socket, SHUT_RDWR); // Later children hold copies of it.
    close(child->socket);
    waitpid(child->process, &status, 0);
    *child = (Child){};
    return status;
}

static bool deal(Dealer *dealer, Child *child, firn_error *error) {
    const Plan *plan = &dealer->batch.plan;
    while (dealer->next < dealer->batch.count && !shard_takes(plan->shard, plan->shards, dealer->next)) dealer->next++;
    if (child->busy || dealer->next == dealer->batch.count) return true;
    if (!child->process && !start_child(dealer, child, error)) return false;
    child->input = dealer->next++;
    child->busy = true;
    send(child->socket, &child->input, sizeof child->input, MSG_NOSIGNAL); // If it has died, the answer tells.
    return true;
}

// Takes `members`.
static bool report_row(Dealer *dealer, size_t index, Verdict verdict, json_t *members, firn_error *error) {
    Pictures pictures = batch_pictures(&dealer->batch, index);
    Path path = {};
    bool ok = picture_path(&pictures, 0, &path, error);
    json_t *row = json_pack("{sI so so ss}", "index", (json_int_t)index, "input", report_string(pictures.blanks.input),
                            "output", report_string(path.text), "status", VERDICTS[verdict]);
    json_object_update_new(row, members);
    if (verdict == INPUT_FAILED) progress_tell("%s", json_string_value(json_object_get(row, "error")));
    dealer->counts[verdict]++;
    json_dumpf(row, dealer->report, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    json_decref(row);
    fputc('\n', dealer->report);
    return ok && (fflush(dealer->report) == 0 || firn_error_set(error, "cannot write the report: %s", strerror(errno)));
}

static json_t *describe_death(const Batch *batch, const char *input, int status) {
    firn_error cause;
    if (!WIFSIGNALED(status)) {
        firn_error_set(&cause, "%s: its worker ended with status %d", input, WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGALRM) {
        firn_error_set(&cause, "%s: loading took more than the %g s of --load-time", input, batch->plan.load_seconds);
    } else {
        firn_error_set(&cause, "%s: its worker died: %s", input, strsignal(WTERMSIG(status)));
    }
    return json_pack("{so}", "error", report_string(cause.message));
}

static bool take_answer(Dealer *dealer, Child *child, firn_error *error) {
    char message[MOST_ANSWER_BYTES];
    size_t index = child->input;
    ssize_t size = recv(child->socket, message, sizeof message, 0);
    json_t *members = size > 0 ? json_loadb(message + 1, size - 1, 0, nullptr) : nullptr;
    child->busy = false;
    if (!members)
        return report_row(dealer, index, INPUT_FAILED,
                          describe_death(&dealer->batch, dealer->batch.inputs[index], end_child(child)), error);
    if (message[0] != NO_DEVICE) return report_row(dealer, index, message[0], members, error);
    firn_error_set(error, "%s", json_string_value(json_object_get(members, "error")));
    json_decref(members);
    return false;
}

static bool deal_all(Dealer *dealer, firn_error *error) {
    uint32_t count = dealer->batch.plan.workers;
    for (;;) {
        struct pollfd waiting[MOST_WORKERS];
        bool any_busy = false;
        for (uint32_t i = 0; i < count; i++) {
            Child *child = &dealer->children[i];
            if (!deal(dealer, child, error)) return false;
            waiting[i] = (struct pollfd){.fd = child->busy ? child->socket : -1, .events = POLLIN};
            any_busy |= child->busy;
        }
        if (!any_busy) return true;
        poll(waiting, count, -1);
        for (uint32_t i = 0; i < count; i++)
            if (waiting[i].revents && !take_answer(dealer, &dealer->children[i], error)) return false;
    }
}

static bool open_report(Dealer *dealer, firn_error *error) {
    const Plan *plan = &dealer->batch.plan;
    const char *pattern = plan->arguments->options[OPTION_REPORT];
    Path path;
    if (pattern && !pattern_fill(pattern, plan_blanks(plan), &path, error)) return false;
    if (pattern) make_folders_for(path.text);
    dealer->report = pattern ? fopen(path.text, "we") : stdout;
    return dealer->report || firn_error_set(error, "%s: cannot write: %s", path.text, strerror(errno));
}

static bool prepare(const Arguments *arguments, Plan *plan, firn_error *error) {
    const char *output = arguments->options[OPTION_OUTPUT];
    if (arguments->input_count != 1 || !output)
        return firn_error_set(error, "batch needs one list and a pattern, such as -o 'out/{name}.png'");
    if (!plan_read(arguments, plan, error)) return false;
    // Picture 10 of "a" would be picture 0 of "a1", and be skipped as done.
    if (plan_is_sequence(plan) && (strstr(output, "}%d") || strstr(output, "%d{")))
        return firn_error_set(error, "%s: the number must be set apart from the name, as in {name}_%%d", output);
    firn_settings settings = arguments->settings;
    return firn_job_check(&plan->job, &settings, error) && plan_suit_output(plan, &settings, error) &&
           plan_check_apart(plan, OPTION_REPORT, error);
}

static Status run_batch(Arguments *arguments, firn_error *error) {
    Dealer dealer = {};
    if (!prepare(arguments, &dealer.batch.plan, error)) return STATUS_USAGE;
    progress_prepare(false);
    bool ok = batch_read_list(&dealer.batch, arguments->inputs[0], error) && open_report(&dealer, error) &&
              deal_all(&dealer, error);
    for (Child *child = dealer.children; child < dealer.children + MOST_WORKERS; child++) {
        if (child->busy) kill(child->process, SIGINT);
        if (child->process) end_child(child);
    }
    if (dealer.report && dealer.report != stdout) fclose(dealer.report);
    batch_free(&dealer.batch);
    const size_t *counts = dealer.counts;
    if (ok && counts[INPUT_FAILED] > 0)
        ok = firn_error_set(error, "%zu failed, %zu done, %zu skipped", counts[INPUT_FAILED], counts[INPUT_DONE],
                            counts[INPUT_SKIPPED]);
    return ok ? STATUS_DONE : STATUS_FAILED;
}

const Command BATCH_COMMAND = {
    .name = "batch",
    .syntax = "LIST -o PATTERN",
    .summary = "Makes a picture of each input in a list",
    .takes_inputs = true,
    .options = {PICTURE_OPTIONS, [OPTION_REPORT] = true, [OPTION_WORKERS] = true, [OPTION_LOAD_TIME] = true},
    .settings = SETTINGS_ALL,
    .run = run_batch,
};
