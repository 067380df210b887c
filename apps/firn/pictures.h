// From a loaded scene to its pictures' files: what `render` does once, and `batch` for each input.
#pragma once

#include "plan.h"
#include "savers.h"

typedef struct {
    const Plan *plan;
    firn_settings settings;
    firn_job_options options;
    Blanks blanks;
    uint32_t shard, shards; // Of a sequence's pictures.
    bool skips_existing;
    bool keeps_unfinished; // Ctrl-C writes the picture so far.
    bool device_failed;    // Or may have: a picture could not be rendered.
    firn_scene *scene;
    Savers savers;
} Pictures;

[[nodiscard]] bool picture_path(const Pictures *pictures, uint32_t index, Path *path, firn_error *error);
// The first picture from `index` on that is this process's to make, or `count`.
uint32_t pictures_next(const Pictures *pictures, uint32_t index, uint32_t count);
// Whether all that they would write is there, as far as that can be told without the scene.
bool pictures_are_done(const Pictures *pictures);

// Frees the scene. Ends early, with no error, when interrupted.
[[nodiscard]] bool pictures_make(Pictures *pictures, firn_device *device, firn_error *error);

// Every picture's camera, as NeRF and splatting tools read them.
[[nodiscard]] bool transforms_write(const Pictures *pictures, firn_job *job, const char *path, firn_error *error);
