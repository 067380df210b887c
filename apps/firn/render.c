// firn render: a picture or a sequence from one or more inputs.
#include "pictures.h"
#include "progress.h"
#include "report.h"

typedef struct {
    const firn_device_options *options;
    firn_device *device;
    firn_error error;
} Opening;

typedef struct {
    Plan plan;
    Pictures pictures;
    Path checkpoint, stats;
    firn_device *device;
    double start, load_seconds;
} Render;

static void *open_device(void *argument) {
    Opening *opening = argument;
    opening->device = firn_device_open(opening->options, &opening->error);
    return nullptr;
}

// A GPU's driver takes about as long to start as a scene does to load, so the two overlap.
static bool load_and_open(const Arguments *arguments, Render *render, firn_error *error) {
    Opening opening = {.options = &arguments->settings.device};
    pthread_t thread;
    if (pthread_create(&thread, nullptr, open_device, &opening) != 0)
        return firn_error_set(error, "cannot start a thread");
    firn_scene *scene = render->pictures.scene = load_inputs(arguments, error);
    render->load_seconds = seconds_now() - render->start;
    pthread_join(thread, nullptr);
    render->device = opening.device;
    if (scene && !render->device) *error = opening.error;
    return scene && render->device;
}

static bool write_stats(const Render *render, firn_error *error) {
    const Savers *savers = &render->pictures.savers;
    return !*render->stats.text || savers->pictures == 0 ||
           report_json(
               report_stats(&savers->totals, savers->pictures, render->load_seconds, seconds_now() - render->start),
               render->stats.text, error);
}

static bool check_outputs(const Render *render, firn_error *error) {
    const Pictures *pictures = &render->pictures;
    Path first;
    return picture_path(pictures, pictures->shard, &first, error) && firn_output_check(first.text, error) &&
           (!*render->stats.text || firn_output_check(render->stats.text, error)) &&
           (!*render->checkpoint.text || firn_output_check(render->checkpoint.text, error));
}

static bool render_and_save(const Arguments *arguments, Render *render, firn_error *error) {
    if (render->pictures.skips_existing && pictures_are_done(&render->pictures)) return true;
    if (!check_outputs(render, error) || !load_and_open(arguments, render, error)) return false;
    if (*render->checkpoint.text) progress_catch_termination();
    return pictures_make(&render->pictures, render->device, error) && write_stats(render, error);
}

// A shard keeps the settings for display as they are, for the merged picture.
static bool suit_output(Pictures *pictures, const char *output, firn_error *error) {
    if (pictures->options.shards == 0) return plan_suit_output(pictures->plan, &pictures->settings, error);
    return has_extension(output, ".exr") ||
           firn_error_set(error, "a picture's shard is an .exr file, which `firn merge` joins with the others");
}

static bool prepare(const Arguments *arguments, Render *render, firn_error *error) {
    const char *const *options = arguments->options;
    const Plan *plan = &render->plan;
    Pictures *pictures = &render->pictures;
    if (!options[OPTION_OUTPUT]) return firn_error_set(error, "render needs an output, such as -o picture.png");
    if (!plan_read(arguments, &render->plan, error)) return false;
    bool sequence = plan_is_sequence(plan);
    *pictures = (Pictures){
        .plan = plan,
        .settings = arguments->settings,
        .options = plan->job,
        .blanks = plan_blanks(plan),
        .skips_existing = options[OPTION_RESUME],
        .keeps_unfinished = !sequence && plan->shards == 0 && !options[OPTION_RESUME],
    };
    *(sequence ? &pictures->shard : &pictures->options.shard) = plan->shard;
    *(sequence ? &pictures->shards : &pictures->options.shards) = plan->shards;
    if (plan->job.checkpoint) pictures->options.checkpoint = render->checkpoint.text;
    return firn_job_check(&pictures->options, &pictures->settings, error) &&
           suit_output(pictures, options[OPTION_OUTPUT], error) && plan_check_apart(plan, OPTION_OUTPUT, error) &&
           plan_check_apart(plan, OPTION_CHECKPOINT, error) &&
           (!plan->job.checkpoint ||
            pattern_fill(plan->job.checkpoint, pictures->blanks, &render->checkpoint, error)) &&
           (!options[OPTION_STATS] || pattern_fill(options[OPTION_STATS], pictures->blanks, &render->stats, error));
}

static Status run_render(Arguments *arguments, firn_error *error) {
    Render render = {.start = seconds_now()};
    if (!prepare(arguments, &render, error)) return STATUS_USAGE;
    progress_prepare(true);
    bool ok = render_and_save(arguments, &render, error);
    firn_scene_free(render.pictures.scene);
    firn_device_close(render.device);
    return !ok ? STATUS_FAILED : progress_interrupted() ? STATUS_INTERRUPTED : STATUS_DONE;
}

const Command RENDER_COMMAND = {
    .name = "render",
    .syntax = "INPUT... -o OUT",
    .summary = "Makes a picture; several inputs form one scene",
    .takes_inputs = true,
    .options = {PICTURE_OPTIONS, [OPTION_STATS] = true, [OPTION_RESUME] = true, [OPTION_CHECKPOINT] = true,
                [OPTION_CHECKPOINT_EVERY] = true},
    .settings = SETTINGS_ALL,
    .run = run_render,
};
