#include "pictures.h"

#include "progress.h"

bool picture_path(const Pictures *pictures, uint32_t index, Path *path, firn_error *error) {
    Blanks blanks = pictures->blanks;
    if (plan_is_sequence(pictures->plan)) {
        blanks.numbered = true;
        blanks.number = (size_t)pictures->options.first_frame + index;
    }
    return pattern_fill(pictures->plan->arguments->options[OPTION_OUTPUT], blanks, path, error);
}

// A file appears whole or not at all, so one that is there is done.
static bool is_wanted(const Pictures *pictures, uint32_t index) {
    Path path;
    return shard_takes(pictures->shard, pictures->shards, index) &&
           !(pictures->skips_existing && picture_path(pictures, index, &path, &(firn_error){}) &&
             file_exists(path.text));
}

uint32_t pictures_next(const Pictures *pictures, uint32_t index, uint32_t count) {
    while (index < count && !is_wanted(pictures, index)) index++;
    return index;
}

bool pictures_are_done(const Pictures *pictures) {
    const char *transforms = pictures->plan->arguments->options[OPTION_TRANSFORMS];
    uint32_t count = firn_job_length(&pictures->options, nullptr);
    Path path;
    return count > 0 && pictures_next(pictures, 0, count) == count &&
           (!transforms ||
            (pattern_fill(transforms, pictures->blanks, &path, &(firn_error){}) && file_exists(path.text)));
}

// A batch's patterns may have a folder for each input.
static bool prepare_output(const Pictures *pictures, const Path *path, firn_error *error) {
    if (pictures->blanks.input) make_folders_for(path->text);
    return firn_output_check(path->text, error);
}

static bool write_transforms(const Pictures *pictures, firn_job *job, firn_error *error) {
    const char *pattern = pictures->plan->arguments->options[OPTION_TRANSFORMS];
    Path path;
    return !pattern || (pattern_fill(pattern, pictures->blanks, &path, error) &&
                        prepare_output(pictures, &path, error) && transforms_write(pictures, job, path.text, error));
}

static void release(Pictures *pictures, firn_job **job) {
    firn_job_end(*job);
    firn_scene_free(pictures->scene);
    *job = nullptr;
    pictures->scene = nullptr;
}

// Takes the image.
static bool save(Pictures *pictures, firn_image *image, const Path *path, firn_error *error) {
    firn_stats stats = firn_image_stats(image);
    if (stats.stopped && (!pictures->keeps_unfinished || progress_terminated())) {
        firn_image_free(image);
        return true;
    }
    if (stats.stopped) progress_tell("interrupted at %u samples a pixel; writing the picture so far", stats.spp);
    return savers_add(&pictures->savers, image, path, error);
}

static bool render_all(Pictures *pictures, firn_job **job, firn_error *error) {
    uint32_t count = firn_job_length(&pictures->options, pictures->scene);
    for (uint32_t index = pictures_next(pictures, 0, count); index < count && !progress_interrupted();) {
        Path path;
        if (!picture_path(pictures, index, &path, error) || !prepare_output(pictures, &path, error)) return false;
        uint32_t next = pictures_next(pictures, index + 1, count);
        progress_span((double)index / count, (double)next / count);
        firn_image *image = firn_job_render(*job, index, error);
        pictures->device_failed = !image;
        if (next == count) release(pictures, job); // The denoiser can use the memory.
        if (!image || !save(pictures, image, &path, error)) return false;
        index = next;
    }
    return true;
}

bool pictures_make(Pictures *pictures, firn_device *device, firn_error *error) {
    progress_begin(&pictures->settings);
    firn_job *job = firn_job_begin(device, pictures->scene, &pictures->settings, &pictures->options, error);
    bool ok = job && write_transforms(pictures, job, error) && render_all(pictures, &job, error);
    release(pictures, &job);
    progress_end();
    return savers_finish(&pictures->savers, ok, error);
}
