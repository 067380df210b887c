#include "render/lighting.h"

#include <string.h>

#include "base/error.h"
#include "base/words.h"
#include "formats/image/image.h"
#include "render/color.h"
#include "render/own_light.h"
#include "render/sky.h"
#include "render/studio.h"

static const double DEFAULT_SUN[2] = {65, 45}; // From the side of the fitted view, so that a cube's faces all differ.
static const double SUN_RADIUS = 0.00465;      // Radians.

typedef struct {
    const firn_scene *scene;
    const firn_settings *settings;
    const View *view;
    Bounds bounds;
    OwnLight own;
} Subject;

static double given_or(double setting, double fallback) { return isnan(setting) ? fallback : setting; }

static void place_sun(const double degrees[static 2], double turn, Environment *environment) {
    dvec3_store(environment->sun_direction, compass_direction(to_radians(degrees[0] + turn), to_radians(degrees[1])));
}

static bool light_by_studio(const View *view, double strength, Environment *environment, firn_error *error) {
    // The right axis has an azimuth even where the view is straight down.
    environment->rotation += compass_azimuth(transform_column(&view->transform, 0)) - M_PI / 2;
    environment->strength *= (float)strength;
    return studio_bake(&environment->map, error);
}

// Around the file's own sun, where it has one, the sky takes that sun's place and brightness and brings no second.
static bool light_by_sky(const Subject *subject, Environment *environment, firn_error *error) {
    const firn_settings *settings = subject->settings;
    const firn_light *own_sun = isnan(settings->sun[0]) ? subject->own.sun : nullptr;
    place_sun(isnan(settings->sun[0]) ? DEFAULT_SUN : settings->sun, given_or(settings->env_rotate, 0), environment);
    if (own_sun) dvec3_store(environment->sun_direction, -dvec3_load(own_sun->direction));
    if (!sky_bake(environment, error)) return false;

    Color sun = color_load(environment->sun_irradiance) * environment->strength;
    color_store(environment->sun_irradiance, own_sun ? (Color){} : sun);
    if (own_sun) environment->strength *= color_luminance(color_load(own_sun->intensity)) / NOON_SUN;
    return true;
}

static bool light_by_color(const double color[static 3], Environment *environment, firn_error *error) {
    if (!ALLOCATE(environment->map.rgb, 3, error)) return false;
    environment->map.width = environment->map.height = 1;
    for (int i = 0; i < 3; i++) environment->map.rgb[i] = (float)color[i];
    return true;
}

static bool light_by_file(const char *path, Environment *environment, firn_error *error) {
    if (radiance_map_read(path, &environment->map, error)) return true;
    environment->map = (RadianceMap){};
    error_prefix(error, "%s", path);
    return error_suggest(error, path, (const char *const[]){"none", "studio", "sky", nullptr});
}

// Whether the camera stands on the scene's ground plan, as in a room or a landscape, and not before a model.
static bool is_amid_scene(const Subject *subject) {
    dvec3 eye = transform_column(&subject->view->transform, 3);
    const Bounds *bounds = &subject->bounds;
    return eye.x > bounds->min[0] && eye.x < bounds->max[0] && eye.z > bounds->min[2] && eye.z < bounds->max[2];
}

static bool wants_sky(const Subject *subject) {
    const OwnLight *own = &subject->own;
    return subject->scene->volumes.count > 0 ||
           (own->sun && own->suns > own->lamps + own->emitters && is_amid_scene(subject));
}

// The studio is at full strength for a model with no light to speak of. Beside its author's light it only fills the
// shadows and gives metal something to reflect, and amid a scene that its author lit it is off.
static double studio_strength(const Subject *subject) {
    const double faintest_in_model = 0.05, faintest_emitters_in_scene = 0.005, model_fill = 0.4, scene_fill = 0.06;
    const OwnLight *own = &subject->own;
    double level = own->suns + own->lamps + own->emitters;
    if (subject->scene->cameras.count == 0 && !is_amid_scene(subject))
        return level < faintest_in_model ? 1 : model_fill * level;
    if (own->suns + own->lamps == 0 && own->emitters < faintest_emitters_in_scene) return 1;
    return is_amid_scene(subject) ? 0 : scene_fill * level;
}

static bool light_by_name(const char *name, const View *view, Environment *environment, firn_error *error) {
    double color[3];
    if (strcmp(name, "none") == 0) return true;
    if (strcmp(name, "studio") == 0) return light_by_studio(view, 1, environment, error);
    if (numbers_parse(name, ",", color, 3)) return light_by_color(color, environment, error);
    return light_by_file(name, environment, error);
}

bool lighting_choose(const firn_scene *scene, const firn_settings *settings, const View *view, Environment *environment,
                     firn_error *error) {
    *environment = (Environment){.strength = (float)given_or(settings->env_strength, 1),
                                 .rotation = to_radians(given_or(settings->env_rotate, 0)),
                                 .sun_direction = {0, 1, 0},
                                 .sun_radius = SUN_RADIUS};
    if (!isnan(settings->sun[0])) {
        place_sun(settings->sun, 0, environment);
        color_store(environment->sun_irradiance, (Color)NOON_SUN);
    }
    if (settings->env && strcmp(settings->env, "sky") != 0)
        return light_by_name(settings->env, view, environment, error);

    Subject subject = {scene, settings, view, .bounds = scene_bounds(scene)};
    if (!own_light_measure(scene, &subject.bounds, &subject.own, error)) return false;
    if (settings->env || wants_sky(&subject)) return light_by_sky(&subject, environment, error);
    double strength = studio_strength(&subject);
    return strength == 0 || light_by_studio(view, strength, environment, error);
}
