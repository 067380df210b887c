#include "camera.h"

#include <math.h>

static const double DEGREE = M_PI / 180, USUAL_FOV = 35;
// The eye comes no nearer to the target than this share of their coordinates, and no further than the settings allow.
static const double NEAREST_SHARE = 1e-9, FARTHEST = 1e12;

typedef double Vector __attribute__((ext_vector_type(3)));

static inline Vector load(const double v[static 3]) { return (Vector){v[0], v[1], v[2]}; }
static inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(Vector v) { return sqrt(dot(v, v)); }
static inline Vector cross(Vector a, Vector b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

static inline void store(double out[static 3], Vector v) {
    for (int i = 0; i < 3; i++) out[i] = v[i];
}

// Rodrigues' formula, about a unit axis.
static inline Vector rotated(Vector v, Vector axis, double angle) {
    return v * cos(angle) + cross(axis, v) * sin(angle) + axis * dot(axis, v) * (1 - cos(angle));
}

static inline Vector column(const firn_transform *pose, int i) {
    return (Vector){pose->rows[0][i], pose->rows[1][i], pose->rows[2][i]};
}

// The camera's own axis: 0 is right, 1 is up and 2 is back.
static inline Vector axis(const firn_settings *settings, int i) {
    firn_transform pose = firn_transform_look_at(settings->eye, settings->target, settings->up);
    return column(&pose, i);
}

void camera_release(firn_settings *settings) {
    const double none = (double)NAN;
    for (int i = 0; i < 3; i++) settings->eye[i] = settings->target[i] = settings->up[i] = none;
    settings->fov = settings->ortho = settings->orbit[0] = settings->orbit[1] = settings->zoom = none;
    settings->aperture = settings->focus = none;
    settings->panorama = settings->isometric = false;
}

void camera_adopt(firn_settings *settings, const firn_session_info *info, double distance) {
    const firn_camera *camera = &info->camera;
    double aperture = settings->aperture, focus = aperture > 0 ? info->focus : settings->focus;
    camera_release(settings);
    store(settings->eye, column(&camera->transform, 3));
    store(settings->target, column(&camera->transform, 3) - column(&camera->transform, 2) * distance);
    store(settings->up, column(&camera->transform, 1));
    if (camera->projection == FIRN_PERSPECTIVE) settings->fov = camera->fov / DEGREE;
    if (camera->projection == FIRN_ORTHOGRAPHIC) settings->ortho = camera->height;
    settings->panorama = camera->projection == FIRN_PANORAMA;
    settings->aperture = aperture;
    settings->focus = focus;
}

double camera_distance(const firn_settings *settings) { return length(load(settings->target) - load(settings->eye)); }

static double bounded(const firn_settings *settings, double size) {
    return fmin(fmax(size, NEAREST_SHARE * (length(load(settings->target)) + NEAREST_SHARE * 1e4)), FARTHEST);
}

void camera_set_distance(firn_settings *settings, double distance) {
    store(settings->target, load(settings->eye) - axis(settings, 2) * bounded(settings, distance));
}

firn_projection camera_projection(const firn_settings *settings) {
    return settings->panorama ? FIRN_PANORAMA : isnan(settings->ortho) ? FIRN_PERSPECTIVE : FIRN_ORTHOGRAPHIC;
}

double camera_span(const firn_settings *settings, double depth) {
    if (!isnan(settings->ortho)) return settings->ortho;
    return 2 * depth * tan((isnan(settings->fov) ? USUAL_FOV : settings->fov) * DEGREE / 2);
}

static double height_at_target(const firn_settings *settings) {
    return camera_span(settings, camera_distance(settings));
}

void camera_set_projection(firn_settings *settings, firn_projection projection) {
    double height = height_at_target(settings), fov = 2 * atan(height / 2 / camera_distance(settings)) / DEGREE;
    settings->fov = projection == FIRN_PERSPECTIVE ? fmin(fmax(fov, 1), 120) : (double)NAN;
    settings->ortho = projection == FIRN_ORTHOGRAPHIC ? height : (double)NAN;
    settings->panorama = projection == FIRN_PANORAMA;
}

// The view tilts as far as straight up or down, and never turns over.
void camera_turn(firn_settings *settings, double right, double down, bool flying) {
    const Vector sky = {0, 1, 0};
    Vector side = axis(settings, 0), up = axis(settings, 1), back = axis(settings, 2);
    double elevation = atan2(back.y, up.y);
    down = fmin(fmax(down, fmin(-M_PI / 2 - elevation, 0)), fmax(M_PI / 2 - elevation, 0));
    back = rotated(rotated(back, side, -down), sky, -right) * camera_distance(settings);
    store(settings->up, rotated(rotated(up, side, -down), sky, -right));
    if (flying) {
        store(settings->target, load(settings->eye) - back);
    } else {
        store(settings->eye, load(settings->target) + back);
    }
}

static inline void shift(firn_settings *settings, Vector step) {
    store(settings->eye, load(settings->eye) + step);
    store(settings->target, load(settings->target) + step);
}

void camera_pan(firn_settings *settings, double right, double up) {
    shift(settings, (axis(settings, 0) * right + axis(settings, 1) * up) * height_at_target(settings));
}

void camera_walk(firn_settings *settings, double right, double rise, double ahead) {
    Vector step = axis(settings, 0) * right + (Vector){0, rise, 0} - axis(settings, 2) * ahead;
    shift(settings, step * camera_distance(settings));
}

void camera_dolly(firn_settings *settings, double factor) {
    if (!isnan(settings->ortho)) {
        settings->ortho = bounded(settings, settings->ortho * factor);
        return;
    }
    double distance = bounded(settings, camera_distance(settings) * factor);
    store(settings->eye, load(settings->target) + axis(settings, 2) * distance);
}
