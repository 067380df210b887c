// firn render: a picture from one or more inputs.
#include <pthread.h>

#include "progress.h"
#include "report.h"

typedef struct {
    const firn_device_options *options;
    firn_device *device;
    firn_error error;
} Opening;

typedef struct {
    firn_scene *scene;
    firn_device *device;
    firn_image *image;
    double start, load_seconds;
} Job;

static void *open_device(void *argument) {
    Opening *opening = argument;
    opening->device = firn_device_open(opening->options, &opening->error);
    return nullptr;
}

// A GPU's driver takes about as long to start as a scene does to load, so the two overlap.
static bool load_and_open(const Arguments *arguments, Job *job, firn_error *error) {
    Opening opening = {.options = &arguments->settings.device};
    pthread_t thread;
    if (pthread_create(&thread, nullptr, open_device, &opening) != 0)
        return firn_error_set(error, "cannot start a thread");
    job->scene = load_inputs(arguments, error);
    job->load_seconds = seconds_now() - job->start;
    pthread_join(thread, nullptr);
    job->device = opening.device;
    if (job->scene && !job->device) *error = opening.error;
    return job->scene && job->device;
}

static bool write_stats(const Job *job, const char *path, firn_error *error) {
    firn_stats stats = firn_image_stats(job->image);
    json_t *seconds =
        json_pack("{sf sf sf sf sf sf sf}", "load", job->load_seconds, "build", stats.seconds.build, "compile",
                  stats.seconds.compile, "render", stats.seconds.render, "denoise", stats.seconds.denoise, "write",
                  stats.seconds.write, "total", seconds_now() - job->start);
    json_t *report =
        json_pack("{so ss sI sI sI sI so sI sI}", "device", report_string(stats.device), "tracer", stats.tracer,
                  "width", (json_int_t)stats.width, "height", (json_int_t)stats.height, "spp", (json_int_t)stats.spp,
                  "rays", (json_int_t)stats.rays, "seconds", seconds, "host_bytes", (json_int_t)stats.host_bytes,
                  "device_bytes", (json_int_t)stats.device_bytes);
    return report_json(report, path, error);
}

static bool render_and_save(Arguments *arguments, Job *job, firn_error *error) {
    const char *output = arguments->options[OPTION_OUTPUT], *stats = arguments->options[OPTION_STATS];
    if (!firn_output_check(output, error) || (stats && !firn_output_check(stats, error))) return false;
    if (!load_and_open(arguments, job, error)) return false;

    progress_begin(&arguments->settings);
    job->image = firn_render(job->device, job->scene, &arguments->settings, error);
    progress_end();
    if (job->image && progress_interrupted())
        fprintf(stderr, "firn: interrupted at %u samples a pixel; writing the picture so far\n",
                firn_image_stats(job->image).spp);
    firn_scene_free(job->scene); // The denoiser can use the memory.
    job->scene = nullptr;
    return firn_image_save(job->image, output, error) && (!stats || write_stats(job, stats, error));
}

static Status run_render(Arguments *arguments, firn_error *error) {
    const char *output = arguments->options[OPTION_OUTPUT];
    if (!output) firn_error_set(error, "render needs an output, such as -o picture.png");
    if (!output || !firn_settings_suit_output(&arguments->settings, output, error)) return STATUS_USAGE;

    progress_prepare();
    Job job = {.start = seconds_now()};
    bool ok = render_and_save(arguments, &job, error);
    firn_image_free(job.image);
    firn_scene_free(job.scene);
    firn_device_close(job.device);
    return !ok ? STATUS_FAILED : progress_interrupted() ? STATUS_INTERRUPTED : STATUS_DONE;
}

const Command RENDER_COMMAND = {
    .name = "render",
    .syntax = "INPUT... -o OUT",
    .summary = "Makes a picture; several inputs form one scene",
    .takes_inputs = true,
    .options = {[OPTION_OUTPUT] = true, [OPTION_STATS] = true},
    .settings = SETTINGS_ALL,
    .run = run_render,
};
