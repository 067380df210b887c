#include "render/lighting.h"

#include <string.h>

#include "base/error.h"
#include "base/words.h"
#include "formats/image/image.h"
#include "render/color.h"
#include "render/sky.h"
#include "render/studio.h"
#include "scene/clock.h"

static const double DEFAULT_SUN[2] = {65, 45}; // From the side of the fitted view, so that a cube's faces all differ.
static const double SUN_RADIUS = 0.00465;      // Radians.
static const double MOON_RADIUS = 0.02;        // Four times the real one, as it is remembered.
static const char NETHER_AIR[] = "0.015,0.0015,0.001"; // What shows where its chunks end.

typedef struct {
    const firn_scene *scene;
    const firn_settings *settings;
    const View *view;
    Lighting *lighting;
} Subject;

static double given_or(double setting, double fallback) { return isnan(setting) ? fallback : setting; }

static bool places_sun(const firn_settings *settings) {
    return !isnan(settings->sun[0]) || !isnan(settings->time_of_day);
}

static void place_sun(const firn_settings *settings, double turn, Environment *environment) {
    const double *degrees = isnan(settings->sun[0]) ? DEFAULT_SUN : settings->sun;
    double azimuth = to_radians(degrees[0]), elevation = to_radians(degrees[1]);
    if (!isnan(settings->time_of_day)) {
        azimuth = compass_azimuth(sun_at_hour(settings->time_of_day));
        elevation = compass_elevation(sun_at_hour(settings->time_of_day));
        environment->moonlit = elevation < 0;
    }
    dvec3_store(environment->sun_direction, compass_direction(azimuth + to_radians(turn), elevation));
}

static void raise_moon(Environment *environment) {
    if (!environment->moonlit) return;
    dvec3_store(environment->sun_direction, -dvec3_load(environment->sun_direction));
    environment->sun_radius = MOON_RADIUS;
}

static bool read_map(const char *path, RadianceMap *map, firn_error *error) {
    if (radiance_map_read(path, map, error)) return true;
    error_prefix(error, "%s", path);
    return error_suggest(error, path, (const char *const[]){"none", "studio", "sky", nullptr});
}

static bool make_map(const char *source, Environment *made, firn_error *error) {
    double color[3];
    if (strcmp(source, "sky") == 0) return sky_bake(made, error);
    if (strcmp(source, "studio") == 0) return studio_bake(&made->map, error);
    if (!numbers_parse(source, ",", color, 3)) return read_map(source, &made->map, error);
    if (!ALLOCATE(made->map.rgb, 3, error)) return false;
    made->map.width = made->map.height = 1;
    for (int i = 0; i < 3; i++) made->map.rgb[i] = (float)color[i];
    return true;
}

// Gives the environment the map of that name, which is made anew unless it was the last. A sky depends on its sun.
static bool take_map(Lighting *lighting, const char *source, Environment *environment, firn_error *error) {
    bool kept = lighting->made.map.rgb && strcmp(lighting->source, source) == 0;
    for (int i = 0; i < 3 && strcmp(source, "sky") == 0; i++)
        kept &= lighting->made.sun_direction[i] == environment->sun_direction[i] &&
                lighting->made.moonlit == environment->moonlit;
    if (!kept) {
        Environment made = *environment;
        if (!make_map(source, &made, error)) return false;
        lighting_free(lighting);
        lighting->made = made;
        snprintf(lighting->source, sizeof lighting->source, "%s", source);
    }
    environment->map = lighting->made.map;
    return true;
}

static bool light_by_studio(const Subject *subject, double strength, Environment *environment, firn_error *error) {
    // The right axis has an azimuth even where the view is straight down.
    environment->rotation += compass_azimuth(transform_column(&subject->view->transform, 0)) - M_PI / 2;
    environment->strength *= (float)strength;
    return take_map(subject->lighting, "studio", environment, error);
}

// Around the file's own sun, where it has one, the sky takes that sun's place and brightness and brings no second.
static bool light_by_sky(const Subject *subject, Environment *environment, firn_error *error) {
    const firn_settings *settings = subject->settings;
    const firn_light *own_sun = places_sun(settings) ? nullptr : subject->lighting->own.sun;
    place_sun(settings, given_or(settings->env_rotate, 0), environment);
    if (own_sun) dvec3_store(environment->sun_direction, -dvec3_load(own_sun->direction));
    environment->sun_radius = SUN_RADIUS;
    if (!take_map(subject->lighting, "sky", environment, error)) return false;
    float strength = environment->strength;
    *environment = subject->lighting->made;
    environment->strength = strength;
    raise_moon(environment);

    Color sun = color_load(environment->sun_irradiance) * environment->strength;
    color_store(environment->sun_irradiance, own_sun ? (Color){} : sun);
    if (own_sun) environment->strength *= color_luminance(color_load(own_sun->intensity)) / NOON_SUN;
    return true;
}

// Whether the camera stands on the scene's ground plan, as in a room or a landscape, and not before a model.
static bool is_amid_scene(const Subject *subject) {
    dvec3 eye = transform_column(&subject->view->transform, 3);
    const Bounds *bounds = &subject->lighting->bounds;
    return eye.x > bounds->min[0] && eye.x < bounds->max[0] && eye.z > bounds->min[2] && eye.z < bounds->max[2];
}

static bool wants_sky(const Subject *subject) {
    const OwnLight *own = &subject->lighting->own;
    return subject->scene->volumes.count > 0 ||
           (own->sun && own->suns > own->lamps + own->emitters && is_amid_scene(subject));
}

// The studio is at full strength for a model with no light to speak of. Beside its author's light it only fills the
// shadows and gives metal something to reflect, and amid a scene that its author lit it is off.
static double studio_strength(const Subject *subject) {
    const double faintest_in_model = 0.05, faintest_emitters_in_scene = 0.005, model_fill = 0.4, scene_fill = 0.06;
    const OwnLight *own = &subject->lighting->own;
    double level = own->suns + own->lamps + own->emitters;
    if (subject->scene->cameras.count == 0 && !is_amid_scene(subject))
        return level < faintest_in_model ? 1 : model_fill * level;
    if (own->suns + own->lamps == 0 && own->emitters < faintest_emitters_in_scene) return 1;
    return is_amid_scene(subject) ? 0 : scene_fill * level;
}

static bool light_by_name(const Subject *subject, const char *name, Environment *environment, firn_error *error) {
    if (strcmp(name, "studio") == 0) return light_by_studio(subject, 1, environment, error);
    return strcmp(name, "none") == 0 || take_map(subject->lighting, name, environment, error);
}

bool lighting_choose(Lighting *lighting, const firn_scene *scene, const firn_settings *settings, const View *view,
                     Environment *environment, firn_error *error) {
    *environment = (Environment){.strength = (float)given_or(settings->env_strength, 1),
                                 .rotation = to_radians(given_or(settings->env_rotate, 0)),
                                 .sun_direction = {0, 1, 0},
                                 .sun_radius = SUN_RADIUS};
    if (places_sun(settings)) {
        place_sun(settings, 0, environment);
        raise_moon(environment);
        color_store(environment->sun_irradiance, environment->moonlit ? NOON_SUN * MOON_SHARE : (Color)NOON_SUN);
    }
    Subject subject = {scene, settings, view, lighting};
    if (settings->env && strcmp(settings->env, "sky") != 0)
        return light_by_name(&subject, settings->env, environment, error);
    if (!settings->env && view->indoors) return take_map(lighting, NETHER_AIR, environment, error);

    if (!lighting->measured) {
        lighting->bounds = scene_bounds(scene);
        if (!own_light_measure(scene, &lighting->bounds, &lighting->own, error)) return false;
        lighting->measured = true;
    }
    if (settings->env || !isnan(settings->time_of_day) || wants_sky(&subject))
        return light_by_sky(&subject, environment, error);
    double strength = studio_strength(&subject);
    return strength == 0 || light_by_studio(&subject, strength, environment, error);
}

void lighting_free(Lighting *lighting) {
    free(lighting->made.map.rgb);
    lighting->made = (Environment){};
}
