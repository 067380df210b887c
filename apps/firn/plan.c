#include "plan.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "shard.h"

static const double DEFAULT_LOAD_SECONDS = 600;
enum { MOST_DEFAULT_WORKERS = 4, CORES_A_WORKER = 4 };

// Leaves `value` as it is where the option was not given.
static bool read_real(const Arguments *arguments, Option option, double *value, firn_error *error) {
    const char *text = arguments->options[option];
    const firn_setting *about = &OPTIONS[option];
    if (!text) return true;
    char *end;
    *value = strtod(text, &end);
    bool whole = about->type == FIRN_SETTING_WHOLE;
    return (*end == 0 && *value >= about->least && *value <= about->most && (!whole || *value == (uint32_t)*value)) ||
           firn_error_set(error, "--%s: expected a %snumber from %.10g to %.10g, not '%s'", about->name,
                          whole ? "whole " : "", about->least, about->most, text);
}

static bool read_whole(const Arguments *arguments, Option option, uint32_t *value, firn_error *error) {
    double number = *value;
    if (!read_real(arguments, option, &number, error)) return false;
    *value = (uint32_t)number;
    return true;
}

static bool read_frames(const char *text, firn_job_options *job, firn_error *error) {
    uint32_t range[2];
    if (!text) return true;
    if (!read_pair(text, "..", range) || range[0] > range[1])
        return firn_error_set(error, "--frames: expected the first and the last, such as 0..99, not '%s'", text);
    job->first_frame = range[0];
    job->frames = range[1] - range[0] + 1;
    return true;
}

// One worker loads while another renders. A cluster's job may use only some of its machine's cores.
static uint32_t default_workers(void) {
    cpu_set_t cores = {};
    sched_getaffinity(0, sizeof cores, &cores);
    int workers = CPU_COUNT(&cores) / CORES_A_WORKER;
    return workers < 1 ? 1 : workers > MOST_DEFAULT_WORKERS ? MOST_DEFAULT_WORKERS : (uint32_t)workers;
}

static bool check_needs(const Arguments *arguments, Option option, Option needed, firn_error *error) {
    return !arguments->options[option] || arguments->options[needed] ||
           firn_error_set(error, "--%s does nothing without --%s", OPTIONS[option].name, OPTIONS[needed].name);
}

bool plan_read(const Arguments *arguments, Plan *plan, firn_error *error) {
    const char *const *options = arguments->options;
    *plan = (Plan){.arguments = arguments,
                   .job = {.all_cameras = options[OPTION_ALL_CAMERAS],
                           .fixed_light = options[OPTION_TRANSFORMS],
                           .checkpoint = options[OPTION_CHECKPOINT]},
                   .workers = default_workers(),
                   .load_seconds = DEFAULT_LOAD_SECONDS};
    firn_job_options *job = &plan->job;
    return check_needs(arguments, OPTION_FPS, OPTION_FRAMES, error) &&
           check_needs(arguments, OPTION_CHECKPOINT_EVERY, OPTION_CHECKPOINT, error) &&
           read_whole(arguments, OPTION_TURNTABLE, &job->turntable, error) &&
           read_frames(options[OPTION_FRAMES], job, error) && read_real(arguments, OPTION_FPS, &job->fps, error) &&
           read_real(arguments, OPTION_CHECKPOINT_EVERY, &job->checkpoint_seconds, error) &&
           read_whole(arguments, OPTION_TILE, &job->tile_pixels, error) &&
           read_whole(arguments, OPTION_WORKERS, &plan->workers, error) &&
           read_real(arguments, OPTION_LOAD_TIME, &plan->load_seconds, error) &&
           (!options[OPTION_SHARD] || shard_read(options[OPTION_SHARD], &plan->shard, &plan->shards, error));
}

Blanks plan_blanks(const Plan *plan) {
    return (Blanks){
        .sharded = plan->shards > 0, .numbered = plan->shards > 0, .shard = plan->shard, .number = plan->shard};
}

bool plan_suit_output(const Plan *plan, firn_settings *settings, firn_error *error) {
    const char *output = plan->arguments->options[OPTION_OUTPUT];
    if (plan_is_sequence(plan) && !pattern_has_number(output))
        return firn_error_set(error, "a sequence needs a number in its output, such as -o out_%%04d.png");
    return firn_settings_suit_output(settings, output, error);
}

bool plan_check_apart(const Plan *plan, Option option, firn_error *error) {
    const char *pattern = plan->arguments->options[option];
    return !pattern || plan->shards < 2 || strncmp(plan->arguments->options[OPTION_SHARD], "auto", 4) != 0 ||
           pattern_has_number(pattern) || strstr(pattern, "{shard}") ||
           firn_error_set(error, "%s: with --shard auto it needs %%d or {shard}, to tell the shards' files apart",
                          pattern);
}
