// The pictures of a job: for each, the scene's pose and the view.
#pragma once

#include "scene/view.h"

typedef struct {
    firn_scene *scene; // Changed only for `frames`.
    const firn_settings *settings;
    const firn_job_options *options;
    uint32_t count;
    View first;      // A fitted one stands far enough back for every picture.
    double pivot[3]; // On a turntable's axis.
} Sequence;

[[nodiscard]] bool sequence_plan(Sequence *sequence, firn_scene *scene, const firn_settings *settings,
                                 const firn_job_options *options, firn_error *error);
// Poses the scene too.
[[nodiscard]] bool sequence_view(const Sequence *sequence, uint32_t index, View *view, firn_error *error);
// The view for which a picture's default light is chosen.
View sequence_light_view(const Sequence *sequence, const View *view);
// The `i`th of `picks` pictures that are spread over the whole.
uint32_t sequence_pick(const Sequence *sequence, uint32_t i, uint32_t picks);
