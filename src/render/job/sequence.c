#include "render/job/sequence.h"

#include "base/error.h"
#include "scene/scene.h"

// A fitted view is tried on this many pictures. Its margin covers those between them.
enum { MOST_FITTED = 24 };
static const double DEFAULT_FPS = 24;

uint32_t firn_job_length(const firn_job_options *options, const firn_scene *scene) {
    if (options && options->all_cameras) return scene ? (uint32_t)scene->cameras.count : 0;
    return options && options->turntable ? options->turntable : options && options->frames ? options->frames : 1;
}

uint32_t sequence_pick(const Sequence *sequence, uint32_t i, uint32_t picks) {
    return sequence->options->turntable ? (uint64_t)i * sequence->count / picks
           : picks > 1                  ? (uint64_t)i * (sequence->count - 1) / (picks - 1)
                                        : 0;
}

static bool pose(const Sequence *sequence, uint32_t index, firn_error *error) {
    const firn_job_options *options = sequence->options;
    if (!options->frames) return true;
    double start = isnan(sequence->settings->at) ? 0 : sequence->settings->at;
    double seconds = ((double)options->first_frame + index) / (options->fps > 0 ? options->fps : DEFAULT_FPS);
    return firn_scene_pose(sequence->scene, sequence->settings->animation, start + seconds, error);
}

static double turn_of(const Sequence *sequence, uint32_t index) {
    return sequence->options->turntable ? 2 * M_PI * index / sequence->count : 0;
}

static uint32_t fitted_count(const Sequence *sequence) {
    return sequence->count < MOST_FITTED ? sequence->count : MOST_FITTED;
}

// The target, or the middle of all that the scene covers as it moves.
static bool find_pivot(Sequence *sequence, firn_error *error) {
    dvec3_store(sequence->pivot, dvec3_load(sequence->first.middle));
    if (sequence->first.source == VIEW_FITTED && !sequence->options->frames) return true;
    Bounds all = bounds_empty();
    const firn_transform identity = firn_transform_identity();
    uint32_t picks = sequence->options->frames ? fitted_count(sequence) : 1;
    for (uint32_t i = 0; i < picks; i++) {
        if (!pose(sequence, sequence_pick(sequence, i, picks), error)) return false;
        Bounds bounds = scene_bounds(sequence->scene);
        if (!bounds_is_empty(&bounds)) bounds_add_placed(&all, &bounds, &identity);
    }
    dvec3_store(sequence->pivot, !isnan(sequence->settings->target[0]) ? dvec3_load(sequence->settings->target)
                                 : bounds_is_empty(&all)               ? (dvec3){}
                                                                       : bounds_center(&all));
    return true;
}

static double distance_to_pivot(const Sequence *sequence, const View *view) {
    return dvec3_length(transform_column(&view->transform, 3) - dvec3_load(sequence->pivot));
}

// Aims the first view at the pivot, from as far as any picture needs.
static bool fit_to_all(Sequence *sequence, firn_error *error) {
    firn_settings fitting = *sequence->settings;
    dvec3 back = transform_column(&sequence->first.transform, 2);
    double azimuth = isnan(fitting.orbit[0]) ? compass_azimuth(back) : to_radians(fitting.orbit[0]), distance = 0;
    if (isnan(fitting.orbit[1])) fitting.orbit[1] = compass_elevation(back) / to_radians(1);
    double half_extent[2] = {}; // An isometric view widens where others back away.
    dvec3_store(fitting.target, dvec3_load(sequence->pivot));
    for (uint32_t picks = fitted_count(sequence), i = picks; i-- > 0;) { // Ends with the first picture.
        uint32_t index = sequence_pick(sequence, i, picks);
        fitting.orbit[0] = (azimuth + turn_of(sequence, index)) / to_radians(1);
        if (!pose(sequence, index, error) || !view_choose(sequence->scene, &fitting, &sequence->first, error))
            return false;
        distance = fmax(distance, distance_to_pivot(sequence, &sequence->first));
        for (int axis = 0; axis < 2; axis++)
            half_extent[axis] = fmax(half_extent[axis], sequence->first.half_extent[axis]);
    }
    for (int axis = 0; axis < 2; axis++) sequence->first.half_extent[axis] = half_extent[axis];
    for (int i = 0; i < 3; i++) sequence->first.transform.rows[i][3] = sequence->pivot[i] + back[i] * distance;
    if (isnan(fitting.focus) && distance > 0) sequence->first.focus_distance = distance;
    return true;
}

static bool check_subject(const Sequence *sequence, firn_error *error) {
    if (sequence->count == 0) return error_set(error, "--all-cameras: the scene has no camera");
    return !sequence->options->frames || firn_scene_animation(sequence->scene, 0, &(firn_animation){}) ||
           error_set(error, "--frames: the scene has no animation");
}

// A camera's name comes before an index, so the scene is shown with this camera alone.
static bool camera_view(const Sequence *sequence, uint32_t index, View *view, firn_error *error) {
    firn_scene scene = *sequence->scene;
    scene.cameras.at += index;
    scene.cameras.count = 1;
    return view_choose(&scene, sequence->settings, view, error);
}

bool sequence_plan(Sequence *sequence, firn_scene *scene, const firn_settings *settings,
                   const firn_job_options *options, firn_error *error) {
    *sequence = (Sequence){scene, settings, options, .count = firn_job_length(options, scene)};
    if (!check_subject(sequence, error) || !pose(sequence, 0, error) ||
        !view_choose(scene, settings, &sequence->first, error))
        return false;
    bool refitted = sequence->first.source == VIEW_FITTED && (options->turntable || options->frames);
    if (!refitted && !options->turntable) return true;
    return find_pivot(sequence, error) && (!refitted || fit_to_all(sequence, error));
}

bool sequence_view(const Sequence *sequence, uint32_t index, View *view, firn_error *error) {
    if (index >= sequence->count) return error_set(error, "there is no picture %u among %u", index, sequence->count);
    if (!pose(sequence, index, error)) return false;
    if (sequence->options->all_cameras) return camera_view(sequence, index, view, error);
    if (sequence->options->frames && sequence->first.source == VIEW_OF_FILE)
        return view_choose(sequence->scene, sequence->settings, view, error);

    *view = sequence->first;
    double angle = turn_of(sequence, index), c = cos(angle), s = sin(angle);
    if (angle == 0) return true;
    firn_transform turn = {{{c, 0, s, 0}, {0, 1, 0, 0}, {-s, 0, c, 0}}};
    dvec3 shift = dvec3_load(sequence->pivot) - transform_vector(&turn, dvec3_load(sequence->pivot));
    for (int i = 0; i < 3; i++) turn.rows[i][3] = shift[i];
    view->transform = transform_compose(&turn, &view->transform);
    return true;
}

// Where the camera stands decides which light it is, and its heading turns the studio. A turntable keeps the first.
View sequence_light_view(const Sequence *sequence, const View *view) {
    if (sequence->options->frames || sequence->options->fixed_light) return sequence->first;
    View lit = *view;
    for (int i = 0; i < 3 && sequence->options->turntable; i++)
        lit.transform.rows[i][3] = sequence->first.transform.rows[i][3];
    return lit;
}
