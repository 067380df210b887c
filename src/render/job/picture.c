#include "render/job/picture.h"

#include "base/error.h"
#include "base/system.h"
#include "render/job/checkpoint.h"

enum { DEFAULT_TILE_PIXELS = 1 << 23 }; // 3840x2160 is one tile, with a film of half a GiB.
static const double DEFAULT_CHECKPOINT_SECONDS = 300;
static const double MOST_SAVING_SHARE = 0.1; // Of the time. A poster's checkpoint can take a minute to write.

typedef struct {
    Shot *shot;
    const firn_settings *given;
    firn_settings settings; // With the progress handler below.
    Goal goal;
    firn_image *image;
    Schedule schedule;
    uint32_t first_row, rows; // Of the band on the device.
    double pixel_samples;     // Of the bands before it.
    bool stopped;

    Checkpoint checkpoint; // Without a path where none is kept.
    double interval, save_at;
    bool unsaved;
} Picture;

static double band_share(const Picture *picture) { return (double)picture->rows / picture->image->height; }
static size_t band_start(const Picture *picture) { return (size_t)picture->first_row * picture->image->width; }

static bool on_progress(double fraction, uint32_t spp, void *user) {
    Picture *picture = user;
    double whole = (picture->first_row + fraction * picture->rows) / picture->image->height;
    picture->stopped |=
        picture->given->progress && !picture->given->progress(whole, spp, picture->given->progress_user);
    return !picture->stopped;
}

static bool restore_band(Picture *picture, firn_error *error) {
    const Checkpoint *checkpoint = &picture->checkpoint;
    Stage *stage = picture->shot->stage;
    const PixelSum *sums = &checkpoint->sums[band_start(picture)];
    double seconds = 0;
    for (uint32_t y = 0; y < picture->rows; y++) seconds += checkpoint->seconds[picture->first_row + y];
    return stage->calls->restore(stage, sums, &checkpoint->guides[band_start(picture)], error) &&
           schedule_resume(&picture->schedule, sums, checkpoint->size.x, seconds, error);
}

static bool store_band(Picture *picture, firn_error *error) {
    const Checkpoint *checkpoint = &picture->checkpoint;
    Stage *stage = picture->shot->stage;
    for (uint32_t y = 0; y < picture->rows; y++)
        checkpoint->seconds[picture->first_row + y] = picture->schedule.seconds / picture->rows;
    return stage->calls->store(stage, &checkpoint->sums[band_start(picture)], &checkpoint->guides[band_start(picture)],
                               error);
}

// A full disk is no reason to lose the samples, so the render goes on.
static void save_checkpoint(Picture *picture) {
    firn_error error;
    double start = system_seconds();
    picture->unsaved = !checkpoint_save(&picture->checkpoint, &error);
    if (picture->unsaved) warning("%s; any earlier checkpoint stands", error.message);
    picture->save_at = start + fmax(picture->interval, (system_seconds() - start) / MOST_SAVING_SHARE);
}

static bool take_samples(Picture *picture, firn_error *error) {
    bool kept = picture->checkpoint.path;
    if (kept && !restore_band(picture, error)) return false;
    while (!picture->schedule.finished && !picture->stopped) {
        if (!schedule_step(&picture->schedule, error)) return false;
        picture->unsaved = kept;
        if (!kept || system_seconds() < picture->save_at) continue;
        if (!store_band(picture, error)) return false;
        save_checkpoint(picture);
    }
    return !picture->unsaved || store_band(picture, error);
}

static bool sample_band(Picture *picture, firn_error *error) {
    Shot *shot = picture->shot;
    Stage *stage = shot->stage;
    firn_image *image = picture->image;
    pack_band(shot->packed, picture->first_row, picture->rows);
    Goal goal = picture->goal;
    goal.seconds *= band_share(picture);
    Guide *guides = image->guides ? (Guide *)image->guides + band_start(picture) : nullptr;
    if (!stage->calls->restart(stage, goal.most_samples, error) ||
        !schedule_begin(&picture->schedule, stage, shot->packed->world.camera.size, goal, &picture->settings, error) ||
        !take_samples(picture, error) || !stage->calls->finish(stage, error) ||
        !stage->calls->read(stage, (vec4 *)image->rgba + band_start(picture), guides, error))
        return false;
    image->stats.rays += stage->rays;
    picture->pixel_samples += schedule_samples(&picture->schedule) * band_share(picture);
    return true;
}

// Bands of equal height. A real-time frame's filters reach across rows, so it is one band.
static uint32_t band_rows(const firn_image *image, const firn_job_options *options) {
    uint32_t pixels = options->tile_pixels > 0 ? options->tile_pixels : DEFAULT_TILE_PIXELS;
    if (image->mode == FIRN_MODE_REALTIME || image_pixel_count(image) <= pixels) return image->height;
    uint32_t most = max(pixels / image->width / TILE_SIDE, 1u), all = (image->height + TILE_SIDE - 1) / TILE_SIDE;
    uint32_t bands = (all + most - 1) / most;
    return (all + bands - 1) / bands * TILE_SIDE;
}

static bool sample_bands(Picture *picture, const firn_job_options *options, firn_error *error) {
    firn_image *image = picture->image;
    if (options->checkpoint && !checkpoint_open(&picture->checkpoint, options->checkpoint, picture->shot,
                                                picture->given, picture->goal, error))
        return false;
    double start = system_seconds();
    picture->interval = options->checkpoint_seconds > 0 ? options->checkpoint_seconds : DEFAULT_CHECKPOINT_SECONDS;
    picture->save_at = start + picture->interval;
    for (uint32_t rows = band_rows(image, options); picture->first_row < image->height; picture->first_row += rows) {
        picture->rows = min(rows, image->height - picture->first_row);
        if (!sample_band(picture, error)) return false;
    }
    if (picture->unsaved) save_checkpoint(picture);
    pack_band(picture->shot->packed, 0, image->height);
    if (image->aov & FIRN_AOV_ID && !(image->ids = ids_trace(picture->shot->stage, picture->shot->packed, error)))
        return false;
    uint64_t rays = image->stats.rays;
    image->stats = shot_stats(picture->shot, (uint32_t)lround(picture->pixel_samples));
    image->stats.rays = rays;
    image->stats.stopped = picture->stopped;
    image->stats.seconds.render = system_seconds() - start;
    return true;
}

firn_image *picture_sample(Shot *shot, const firn_settings *settings, const firn_job_options *options, Goal goal,
                           firn_error *error) {
    Picture picture = {.shot = shot, .given = settings, .settings = *settings, .goal = goal};
    picture.settings.progress = on_progress;
    picture.settings.progress_user = &picture;
    firn_settings shown = shot_display_settings(shot, settings);
    picture.image = image_create(&shown, shot->view.width, shot->view.height, error);
    bool ok = picture.image && sample_bands(&picture, options, error);
    schedule_free(&picture.schedule);
    checkpoint_free(&picture.checkpoint);
    if (ok) return picture.image;
    firn_image_free(picture.image);
    return nullptr;
}
