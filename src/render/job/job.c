// A render from start to end: files -> scene -> packed scene -> device -> film -> image. This is the part from the
// scene on, for one picture or for many.
#include "base/error.h"
#include "base/system.h"
#include "render/display.h"
#include "render/job/picture.h"
#include "render/job/sequence.h"
#include "render/job/shard.h"
#include "render/settings.h"

// A sequence's exposure is metered on a few small pictures from all over it, which are the same in every shard.
enum { METERED_PICTURES = 6, METERED_SIDE = 160, METERED_SAMPLES = 8 };

struct firn_job {
    firn_settings settings;
    firn_job_options options;
    Sequence sequence;
    Shot shot;
    double planning_seconds; // They count toward the first picture's building.
};

static bool check_sequence(const firn_job_options *options, const firn_settings *settings, firn_error *error) {
    int kinds = (options->turntable > 0) + (options->frames > 0) + options->all_cameras;
    if (kinds > 1) return error_set(error, "only one of --turntable, --frames and --all-cameras can be given");
    if (options->all_cameras &&
        (settings->camera || settings->isometric || !isnan(settings->eye[0]) || !isnan(settings->orbit[0])))
        return error_set(error, "--all-cameras cannot go with --camera, --eye, --orbit or --isometric");
    return kinds == 0 || (!options->checkpoint && options->shards == 0) ||
           error_set(error, "a checkpoint or a shard of samples is for one picture; --resume goes on with a sequence");
}

static bool check_shard(const firn_job_options *options, const firn_settings *settings, firn_error *error) {
    if (options->shard >= options->shards)
        return error_set(error, "there is no shard %u among %u, which count from 0", options->shard, options->shards);
    return (settings->spp >= options->shards && isnan(settings->time) && isnan(settings->noise)) ||
           error_set(error, "--shard divides --spp, which must be at least %u, and cannot go with --time or --noise",
                     options->shards);
}

bool firn_job_check(const firn_job_options *options, const firn_settings *settings, firn_error *error) {
    if (settings->mode == FIRN_MODE_REALTIME && (options->checkpoint || options->shards > 0))
        return error_set(error, "real-time mode has no samples to keep in a checkpoint or to divide among shards");
    return settings_check(settings, error) && check_sequence(options, settings, error) &&
           (options->shards == 0 || check_shard(options, settings, error));
}

// The default light is chosen at the first picture, whichever is rendered first.
static bool plan(firn_job *job, firn_scene *scene, firn_error *error) {
    return firn_job_check(&job->options, &job->settings, error) &&
           sequence_plan(&job->sequence, scene, &job->settings, &job->options, error) &&
           lighting_choose(&job->shot.lighting, scene, &job->settings, &job->sequence.first, &job->shot.environment,
                           error);
}

firn_job *firn_job_begin(firn_device *device, firn_scene *scene, const firn_settings *settings,
                         const firn_job_options *options, firn_error *error) {
    firn_job *job;
    if (!device || !scene) error_missing(error, scene ? "device" : "scene");
    if (!device || !scene || !ALLOCATE(job, 1, error)) return nullptr;
    *job = (firn_job){.settings = settings ? *settings : firn_settings_default(),
                      .options = options ? *options : (firn_job_options){},
                      .shot = {.device = device, .scene = scene}};
    double start = system_seconds();
    bool ok = plan(job, scene, error);
    job->planning_seconds = system_seconds() - start;
    if (ok) return job;
    firn_job_end(job);
    return nullptr;
}

void firn_job_end(firn_job *job) {
    if (job) shot_end(&job->shot);
    free(job);
}

// `longest_side` shrinks the picture, unless it is 0.
static bool aim(firn_job *job, uint32_t index, uint32_t longest_side, firn_error *error) {
    View view;
    if (!sequence_view(&job->sequence, index, &view, error)) return false;
    uint32_t side = max(view.width, view.height);
    if (longest_side > 0 && side > longest_side) {
        view.width = max(view.width * longest_side / side, 1u);
        view.height = max(view.height * longest_side / side, 1u);
    }
    View lit_from = sequence_light_view(&job->sequence, &view);
    return shot_aim(&job->shot, &job->settings, &view, &lit_from, error);
}

static bool steady_exposure(firn_job *job, firn_error *error) {
    if (job->sequence.count == 1 || !mode_shows_light(job->settings.mode) || !isnan(job->settings.exposure))
        return true;
    firn_settings metering = job->settings;
    metering.progress = nullptr;
    metering.aov = 0;
    const Goal goal = {.most_samples = METERED_SAMPLES, .seconds = HUGE_VAL};
    uint32_t picks = min(job->sequence.count, CAST(uint, METERED_PICTURES));
    double stops = 0;
    for (uint32_t i = 0; i < picks; i++) {
        if (!aim(job, sequence_pick(&job->sequence, i, picks), METERED_SIDE, error)) return false;
        firn_image *image = picture_sample(&job->shot, &metering, &(firn_job_options){}, goal, error);
        if (!image) return false;
        stops += log2((double)display_image_scale(image));
        firn_image_free(image);
    }
    job->settings.exposure = stops / picks;
    return true;
}

static firn_image *sample_shard(firn_job *job, firn_error *error) {
    firn_settings guided = job->settings;
    guided.aov |= FIRN_AOV_ALBEDO;
    Goal goal = shard_goal(goal_from(&guided), job->options.shard, job->options.shards);
    firn_image *image = picture_sample(&job->shot, &guided, &job->options, goal, error);
    if (!image || image->stats.stopped || shard_mark(image, &job->shot, &job->settings, &job->options, error))
        return image;
    firn_image_free(image);
    return nullptr;
}

firn_image *firn_job_render(firn_job *job, uint32_t index, firn_error *error) {
    if (!job) error_missing(error, "job");
    if (!job) return nullptr;
    double start = system_seconds(), compiled = shot_compile_seconds(&job->shot);
    if (!steady_exposure(job, error) || !aim(job, index, 0, error)) return nullptr;
    firn_image *image = job->options.shards > 0 ? sample_shard(job, error)
                                                : picture_sample(&job->shot, &job->settings, &job->options,
                                                                 goal_from(&job->settings), error);
    if (!image) return nullptr;
    auto seconds = &image->stats.seconds;
    seconds->compile = shot_compile_seconds(&job->shot) - compiled;
    seconds->build = job->planning_seconds + system_seconds() - start - seconds->compile - seconds->render;
    job->planning_seconds = 0;
    return image;
}

bool firn_job_camera(firn_job *job, uint32_t index, firn_camera *camera, uint32_t size[2], firn_error *error) {
    View view;
    if (!job) return error_missing(error, "job");
    if (!sequence_view(&job->sequence, index, &view, error)) return false;
    *camera = view_camera(&view);
    size[0] = view.width;
    size[1] = view.height;
    return true;
}

firn_image *firn_render(firn_device *device, const firn_scene *scene, const firn_settings *settings,
                        firn_error *error) {
    firn_job *job =
        firn_job_begin(device, (firn_scene *)scene, settings, nullptr, error); // Only `frames` would change it.
    firn_image *image = firn_job_render(job, 0, error);
    firn_job_end(job); // Before the denoiser takes its memory.
    return image_finish(image, error);
}
