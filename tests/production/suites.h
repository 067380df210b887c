#pragma once

#include "support/pictures.h"
#include "support/rigs.h"

extern const Suite SEQUENCES, TILES_AND_SHARDS, CHECKPOINTS, ENDURANCE;

// A ball and a box on a floor, which a lamp and a grey sky make noisy in places.
firn_scene *still_life(void);
#define STILL_LIFE "--size 40x36 --env 0.5,0.5,0.5 --eye 0,1.5,4 --target 0,0.5,0 --filter blackman-harris "

// One picture of a job, or NULL. The caller frees it.
firn_image *job_picture(firn_scene *scene, firn_settings settings, firn_job_options options, uint32_t index,
                        firn_error *error);
// It fails the test unless it works, and is freed when the test ends.
firn_image *job_render(firn_scene *scene, firn_settings settings, firn_job_options options);
// A path in the scratch folder with nothing at it.
const char *fresh_path(const char *name);
