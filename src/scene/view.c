// A view starts from one of the file's cameras or from a plain one; each setting then replaces its own part of it.
#include "scene/view.h"

#include <string.h>

#include "base/error.h"
#include "base/names.h"
#include "scene/outline.h"
#include "scene/site.h"

static const double DEFAULT_WIDTH = 1280, DEFAULT_ASPECT = 16.0 / 9, DEFAULT_FOV = 35;
static const double THREE_QUARTER_AZIMUTH = 35, THREE_QUARTER_ELEVATION = 22;
static const double ISOMETRIC_ORBIT[2] = {45, 35.26438968275465}; // Along a cube's diagonal.
static const double FILL = 0.88; // The share of the picture's width or height that a fitted model takes.

static bool given(const double *setting) { return !isnan(*setting); }

static const char *camera_name(const void *scene, size_t index) { return firn_scene_camera(scene, index)->name; }

// `camera` becomes NULL where the view owes nothing to the file. It may point to `spare`.
static bool find_camera(const firn_scene *scene, const firn_settings *settings, firn_camera *spare,
                        const firn_camera **camera, firn_error *error) {
    if (!settings->camera) {
        *camera = given(settings->eye) || given(settings->orbit) || settings->isometric ? nullptr
                                                                                        : firn_scene_camera(scene, 0);
        return true;
    }
    *camera = spare;
    if (site_camera(scene, settings->camera, spare)) return true;
    if (scene->cameras.count == 0 &&
        (strcmp(settings->camera, "player") == 0 || strcmp(settings->camera, "spawn") == 0))
        return error_set(error, "no world's level.dat puts the %s in this scene", settings->camera);
    Names names = {"camera", "the scene", scene->cameras.count, camera_name, scene};
    size_t index;
    if (!names_find(&names, settings->camera, &index, error)) return false;
    *camera = firn_scene_camera(scene, index);
    return true;
}

static firn_camera choose_lens(const firn_camera *camera, const firn_settings *settings) {
    firn_camera lens = camera ? *camera : (firn_camera){.fov = to_radians(DEFAULT_FOV)};
    if (given(&settings->fov)) {
        lens.projection = FIRN_PERSPECTIVE;
        lens.fov = to_radians(settings->fov);
    } else if (given(&settings->ortho) || settings->isometric) {
        lens.projection = FIRN_ORTHOGRAPHIC;
        lens.height = given(&settings->ortho) ? settings->ortho : 1;
    } else if (settings->panorama || lens.projection == FIRN_PANORAMA) {
        lens = (firn_camera){.projection = FIRN_PANORAMA, .fov = to_radians(DEFAULT_FOV), .aspect = 2};
    }
    return lens;
}

// The picture holds all that the camera's own frame does, and more along one side where their shapes differ.
static View frame_picture(const firn_camera *lens, const firn_settings *settings) {
    View view = {settings->size[0], settings->size[1], lens->projection, .near = lens->near,
                 .far = lens->far > 0 ? lens->far : HUGE_VAL};
    if (view.width == 0 || view.height == 0) {
        double height = round(DEFAULT_WIDTH / (lens->aspect > 0 ? lens->aspect : DEFAULT_ASPECT));
        view.width = (uint32_t)DEFAULT_WIDTH;
        view.height = (uint32_t)fmin(fmax(height, 1), FIRN_MOST_SIZE);
    }
    double aspect = (double)view.width / view.height;
    double half_height = lens->projection == FIRN_ORTHOGRAPHIC ? lens->height / 2 : tan(lens->fov / 2);
    if (!given(&settings->fov) && !given(&settings->ortho)) half_height *= fmax(1, lens->aspect / aspect);
    view.half_extent[0] = half_height * aspect;
    view.half_extent[1] = half_height;
    return view;
}

static bool shows_from_both_sides(const firn_scene *scene) {
    for (size_t i = 0; i < scene->materials.count; i++)
        if (!scene->materials.at[i].double_sided) return false;
    return true;
}

// The azimuth and elevation, in radians, that show the scene best. A sheet is seen from the front, a little aslant.
static void choose_orbit(const firn_scene *scene, double orbit[static 2]) {
    const double sheet = 0.4, level = 60, above_level_sheet = 42, aslant[2] = {18, 10};
    double facing[3];
    outline_facing(scene, facing);
    dvec3 front = dvec3_load(facing);
    orbit[0] = to_radians(THREE_QUARTER_AZIMUTH);
    orbit[1] = to_radians(THREE_QUARTER_ELEVATION);
    if (dvec3_length(front) < sheet) return;
    if (compass_elevation(front) < -to_radians(aslant[1]) && shows_from_both_sides(scene))
        front = -front; // Terrain is often wound to face down, and no less meant to be seen from above.
    if (fabs(compass_elevation(front)) > to_radians(level)) {
        orbit[1] = copysign(to_radians(above_level_sheet), front.y);
    } else {
        orbit[0] = compass_azimuth(front) + to_radians(aslant[0]);
        orbit[1] = compass_elevation(front) + to_radians(aslant[1]);
    }
}

// Slides a view that stands at its target back until the four sides of its frustum just hold the scene, and sideways
// too unless the target must stay in the middle. An isometric view widens instead. Returns how far back it went.
static double back_away(const firn_scene *scene, const firn_settings *settings, double radius, View *view) {
    dvec3 position = transform_column(&view->transform, 3), back = transform_column(&view->transform, 2);
    dvec3 directions[OUTLINE_DIRECTIONS] = {[4] = back};
    double target[3], slopes[2], reach[OUTLINE_DIRECTIONS];
    for (int axis = 0; axis < 2; axis++) {
        slopes[axis] = view->projection == FIRN_ORTHOGRAPHIC ? 0 : FILL * view->half_extent[axis];
        directions[2 * axis] = back * slopes[axis] + transform_column(&view->transform, axis);
        directions[2 * axis + 1] = back * slopes[axis] - transform_column(&view->transform, axis);
    }
    dvec3_store(target, position);
    outline_reach(scene, target, directions, reach);

    const double clearance = 0.25 * radius; // For a needle that points at the camera, and for parallel rays.
    double distance = fmax(reach[4], 0) + clearance, widening = 0;
    for (int axis = 0; axis < 2; axis++) {
        double shift = given(settings->target) ? 0 : (reach[2 * axis] - reach[2 * axis + 1]) / 2;
        double needed = fmax(reach[2 * axis] - shift, reach[2 * axis + 1] + shift);
        if (slopes[axis] > 0) distance = fmax(distance, needed / slopes[axis]);
        widening = fmax(widening, needed / (FILL * view->half_extent[axis]));
        position += transform_column(&view->transform, axis) * shift;
    }
    for (int axis = 0; axis < 2 && settings->isometric && !given(&settings->ortho) && widening > 0; axis++)
        view->half_extent[axis] *= widening;
    for (int i = 0; i < 3; i++) view->transform.rows[i][3] = position[i] + back[i] * distance;
    return distance;
}

static inline firn_transform pose(dvec3 position, dvec3 back, dvec3 up) {
    firn_transform transform =
        firn_transform_look_at((double[]){back.x, back.y, back.z}, (double[3]){}, (double[]){up.x, up.y, up.z});
    for (int i = 0; i < 3; i++) transform.rows[i][3] = position[i];
    return transform;
}

static void fit_view(const firn_scene *scene, const firn_settings *settings, View *view) {
    const double *degrees = settings->isometric && !given(settings->orbit) ? ISOMETRIC_ORBIT : settings->orbit;
    double orbit[2] = {to_radians(degrees[0]), to_radians(degrees[1])};
    if (!given(orbit)) {
        choose_orbit(scene, orbit);
        if (view->projection == FIRN_PANORAMA) orbit[1] = 0; // Any tilt bends the horizon.
    }
    Bounds bounds = scene_bounds(scene);
    bool empty = bounds_is_empty(&bounds);
    dvec3 target = given(settings->target) ? dvec3_load(settings->target) : empty ? (dvec3){} : bounds_center(&bounds);
    dvec3 up = given(settings->up) ? dvec3_load(settings->up) : compass_direction(orbit[0], orbit[1] + M_PI / 2);
    dvec3_store(view->middle, target);
    view->transform = pose(target, compass_direction(orbit[0], orbit[1]), up);
    double radius = empty ? 0 : bounds_radius(&bounds);
    view->focus_distance = radius > 0 ? back_away(scene, settings, radius, view) : 1;
}

// Of each world, only the part that its site frames counts.
static bool fit_main_parts(const firn_scene *scene, const firn_settings *settings, View *view, firn_error *error) {
    firn_scene framed = *scene;
    if (!ALLOCATE(framed.volumes.at, scene->volumes.count, error)) return false;
    for (size_t i = 0; i < scene->volumes.count; i++) {
        framed.volumes.at[i] = scene->volumes.at[i];
        framed.volumes.at[i].cells = site_framed_cells(&scene->volumes.at[i]);
        view->roofless |= framed.volumes.at[i].cells.high[1] != scene->volumes.at[i].cells.high[1];
    }
    fit_view(&framed, settings, view);
    free(framed.volumes.at);
    return true;
}

// For a view from one of the file's cameras, or from a given point.
static void place_view(const firn_scene *scene, const firn_camera *camera, const firn_settings *settings, View *view) {
    dvec3 eye = given(settings->eye) ? dvec3_load(settings->eye) : transform_column(&camera->transform, 3);
    dvec3 back = {0, 0, 1}, up = {0, 1, 0};
    if (given(settings->target)) {
        back = eye - dvec3_load(settings->target);
    } else if (camera) {
        back = dvec3_normalize(transform_column(&camera->transform, 2));
        up = transform_column(&camera->transform, 1);
    } else {
        Bounds bounds = scene_bounds(scene);
        if (!bounds_is_empty(&bounds)) back = eye - bounds_center(&bounds);
    }
    if (dvec3_length(back) == 0) back.z = 1;
    view->transform = pose(eye, back, given(settings->up) ? dvec3_load(settings->up) : up);
    view->focus_distance = dvec3_length(back);
}

static void focus_ahead(const firn_scene *scene, View *view) {
    double eye[3], ahead[3];
    dvec3_store(eye, transform_column(&view->transform, 3));
    dvec3_store(ahead, -transform_column(&view->transform, 2));
    double distance = outline_distance(scene, eye, ahead);
    if (isinf(distance)) {
        Bounds bounds = scene_bounds(scene);
        distance = dvec3_length(bounds_center(&bounds) - dvec3_load(eye));
    }
    if (distance > 0) view->focus_distance = distance;
}

bool view_choose(const firn_scene *scene, const firn_settings *settings, View *view, firn_error *error) {
    const firn_camera *camera;
    firn_camera spare;
    if (!find_camera(scene, settings, &spare, &camera, error)) return false;
    firn_camera lens = choose_lens(camera, settings);
    *view = frame_picture(&lens, settings);
    if (camera || given(settings->eye)) {
        place_view(scene, camera, settings, view);
        view->source = camera ? VIEW_OF_FILE : VIEW_PLACED;
        double eye[3];
        dvec3_store(eye, transform_column(&view->transform, 3));
        view->roofless = site_is_roofed_from(scene, eye);
        view->indoors = !view->roofless && site_has_roof(scene);
    } else if (!fit_main_parts(scene, settings, view, error)) {
        return false;
    }
    if (given(&settings->zoom))
        for (int axis = 0; axis < 2; axis++) view->half_extent[axis] /= settings->zoom;

    view->lens_radius = given(&settings->aperture) ? settings->aperture : 0;
    if (given(&settings->focus)) {
        view->focus_distance = settings->focus;
    } else if (view->lens_radius > 0 && !given(settings->target)) {
        focus_ahead(scene, view);
    }
    return true;
}

firn_camera view_camera(const View *view) {
    return (firn_camera){.projection = view->projection,
                         .transform = view->transform,
                         .fov = 2 * atan(view->half_extent[1]),
                         .height = 2 * view->half_extent[1],
                         .aspect = (double)view->width / view->height,
                         .near = view->near,
                         .far = isinf(view->far) ? 0 : view->far};
}
