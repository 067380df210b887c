// Every setting, with its default and its limits. A new one is a field of firn_settings and a row here.
#include "render/settings.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"

#define FAR 1e15 // Scene units. Squares of distances stay within a float.
#define TINY 1e-15

#define FIELD(member) .offset = offsetof(firn_settings, member)
#define WORDS(...)                                                                                                     \
    .choices = (const char *const[]) { __VA_ARGS__, nullptr }
#define WHOLE(numbers, low, high) .type = FIRN_SETTING_WHOLE, .count = numbers, .least = low, .most = high
#define REAL(numbers, low, high) .type = FIRN_SETTING_REAL, .count = numbers, .least = low, .most = high
#define CHOICE(...) .type = FIRN_SETTING_CHOICE, WORDS(__VA_ARGS__) // In the order of the field's enum.

// clang-format off
#pragma clang diagnostic ignored "-Wmissing-field-initializers"
static const Setting SETTINGS[] = {
    {{"size", "Picture", "Width and height in pixels", "WxH", "1280 wide, with the camera's aspect ratio or 16:9",
      WHOLE(2, 1, FIRN_MOST_SIZE)}, FIELD(size), .crossed = true},
    {{"mode", "Picture", "Path-traced or real-time light, a surface's data, the cost of tracing, or a voxel tree's cut",
      CHOICE("path", "realtime", "albedo", "normal", "depth", "steps", "slice")}, FIELD(mode)},
    {{"filter", "Picture", "The pixel filter", CHOICE("blackman-harris", "gaussian", "box")}, FIELD(filter)},
    {{"transparent", "Picture", "Leaves the background out, as alpha in PNG, WebP and EXR", .type = FIRN_SETTING_FLAG},
     FIELD(transparent)},
    {{"aov", "Picture", "Further layers in an EXR file", "LIST", "none", FIRN_SETTING_CHOICES,
      WORDS("albedo", "normal", "depth", "id")}, FIELD(aov)},

    {{"spp", "Sampling", "Samples a pixel; alone, exactly this many in every pixel", "N",
      "until the denoised picture looks finished", WHOLE(1, 1, 1 << 24)}, FIELD(spp)},
    {{"time", "Sampling", "Stops after rendering for this long", "SECONDS", "no limit", REAL(1, 0.001, 1e9)},
     FIELD(time)},
    {{"noise", "Sampling", "Stops where a pixel's relative standard error falls below this", "X", "no target",
      REAL(1, 1e-6, 1)}, FIELD(noise)},
    {{"seed", "Sampling", "Chooses the random numbers", "N", WHOLE(1, 0, UINT32_MAX)}, FIELD(seed)},
    {{"bounces", "Sampling", "The most times that a path scatters; 1 is direct light only", "N", WHOLE(1, 0, 1024)},
     FIELD(bounces), .initial = 32},
    {{"clamp", "Sampling", "Limits the radiance of a sample, trading fireflies for lost light", "X", "no clamp",
      REAL(1, TINY, FAR)}, FIELD(clamp)},

    {{"camera", "Camera", "One of the file's cameras, counted from 0, or a world's player or spawn", "NAME|INDEX",
      "the first, else a fitted three-quarter view", FIRN_SETTING_TEXT}, FIELD(camera)},
    {{"eye", "Camera", "Where the camera stands", "X,Y,Z", "as the camera has it", REAL(3, -FAR, FAR)}, FIELD(eye)},
    {{"target", "Camera", "What the camera looks at", "X,Y,Z", "the middle of the scene", REAL(3, -FAR, FAR)},
     FIELD(target)},
    {{"up", "Camera", "The direction that is up in the picture", "X,Y,Z", "+Y", REAL(3, -FAR, FAR)}, FIELD(up)},
    {{"fov", "Camera", "The vertical angle of a perspective view", "DEG", "the camera's, else 35",
      REAL(1, 0.0001, 179.99)}, FIELD(fov)},
    {{"ortho", "Camera", "An orthographic view of this full height, in scene units", "HEIGHT", "as the camera has it",
      REAL(1, TINY, FAR)}, FIELD(ortho)},
    {{"panorama", "Camera", "An equirectangular view of all directions", .type = FIRN_SETTING_FLAG}, FIELD(panorama)},
    {{"isometric", "Camera", "An orthographic fitted view, from 45,35.26 unless --orbit is given", .type = FIRN_SETTING_FLAG},
     FIELD(isometric)},
    {{"orbit", "Camera", "The fitted view from this direction; azimuth 0 is +Z and 90 is +X", "AZ,EL",
      "35,22, or the front of a flat model", REAL(2, -1e6, 1e6)}, FIELD(orbit)},
    {{"zoom", "Camera", "Magnifies the view", "X", "1", REAL(1, 0.001, 1e6)}, FIELD(zoom)},
    {{"aperture", "Camera", "The radius of the lens, in scene units", "X", "0, a pinhole", REAL(1, 0, FAR)},
     FIELD(aperture)},
    {{"focus", "Camera", "The distance that is sharp, in scene units", "X", "the target, or what is straight ahead",
      REAL(1, TINY, FAR)}, FIELD(focus)},

    {{"env", "Lighting", "Replaces all default lighting; the file's own lights stay", "none|studio|sky|R,G,B|FILE",
      "suits the input", FIRN_SETTING_TEXT}, FIELD(env)},
    {{"env-rotate", "Lighting", "Turns the environment about +Y, counter-clockwise from above", "DEG", "0",
      REAL(1, -1e6, 1e6)}, FIELD(env_rotate)},
    {{"env-strength", "Lighting", "Multiplies the environment, and the sky's sun", "X", "1", REAL(1, 0, 1e9)},
     FIELD(env_strength)},
    {{"sun", "Lighting", "Places the sky's sun, or adds a sun to another environment", "AZ,EL",
      "in the sky, the file's sun or 65,45", REAL(2, -1e6, 1e6)}, FIELD(sun)},
    {{"time-of-day", "Lighting", "Places the sun as on a day when it rises in +X at 6; at night there is a full moon", "HOUR",
      "as --sun", REAL(1, 0, 24)}, FIELD(time_of_day)},
    {{"glare", "Lighting", "Shows a world's lamps as bright as they shine, as EXR and PFM always do, and not in their colours",
      .type = FIRN_SETTING_FLAG}, FIELD(glare)},
    {{"ground", "Lighting", "An unseen floor under the scene, which catches its shadows and its reflection",
      .type = FIRN_SETTING_FLAG}, FIELD(ground)},
    {{"fog", "Lighting", "The density of a white fog: a clear view reaches 1/X scene units", "X", "no fog", REAL(1, 0, 1e9)},
     FIELD(fog)},
    {{"fog-height", "Lighting", "The Y up to which fog lies, from the scene's lowest point", "Y", "the scene's highest point",
      REAL(1, -1e9, 1e9)}, FIELD(fog_height)},

    {{"ambient", "Real-time", "The share of each light that reaches into its shadows", "X", "0.2", REAL(1, 0, 1)},
     FIELD(ambient)},
    {{"light-radius", "Real-time", "Of a lamp in scene units, and of a sun at a distance of 1; 0 gives hard shadows",
      "X", "0.02 of the distance to the light", REAL(1, 0, FAR)}, FIELD(light_radius)},
    {{"shadow-samples", "Real-time", "Rays to each soft light, a pixel and a frame", "N", WHOLE(1, 1, 256)},
     FIELD(shadow_samples), .initial = 1},
    {{"shadow-filter", "Real-time", "Smooths shadows and occlusion: over time and within edges, or by a 3x3 Gaussian",
      CHOICE("denoise", "blur", "none")}, FIELD(shadow_filter)},
    {{"ao-radius", "Real-time", "Things this near hide the environment from a surface; 0 turns occlusion off", "X",
      "a quarter of the distance from the camera", REAL(1, 0, FAR)}, FIELD(ao_radius)},
    {{"visibility", "Real-time", "How Vulkan finds the meshes that the camera sees", CHOICE("auto", "rays", "raster")},
     FIELD(visibility)},

    {{"denoise", "Display", "Open Image Denoise; auto is on for PNG, JPEG and WebP, and off for EXR and PFM",
      CHOICE("auto", "on", "off")}, FIELD(denoise)},
    {{"exposure", "Display", "Brightens PNG, JPEG and WebP; +1 doubles", "auto|EV", "auto", REAL(1, -100, 100),
      WORDS("auto")}, FIELD(exposure)},
    {{"tonemap", "Display", "How PNG, JPEG and WebP fit bright light. Neutral is Khronos PBR Neutral; matte is that with dark colours unchanged, and auto takes it for scenes of voxels alone",
      CHOICE("auto", "neutral", "matte", "agx", "aces", "none")}, FIELD(tonemap)},

    {{"assets", "Loading", "A further folder that the input may read from; may be repeated", "DIR", "none",
      FIRN_SETTING_FOLDERS, .loading = true}, FIELD(load.assets)},
    {{"pack", "Loading", "A resource pack, mod or game jar for a world's blocks; may be repeated, and the last wins", "PATH",
      "firn's own shapes and textures", FIRN_SETTING_FOLDERS, .loading = true}, FIELD(load.packs)},
    {{"blocks", "Loading", "Draws a world's blocks with their shapes and textures, or as plain cubes",
      CHOICE("models", "cubes"), .loading = true}, FIELD(load.blocks)},
    {{"crop", "Loading", "Keeps the blocks of a world between two corners, inclusive", "X0,Y0,Z0,X1,Y1,Z1",
      "every stored block", FIRN_SETTING_BOX, 6, INT32_MIN, INT32_MAX, .loading = true}, FIELD(load)},
    {{"dimension", "Loading", "The dimension of a world", "NAME", "the overworld", FIRN_SETTING_TEXT, .loading = true},
     FIELD(load.dimension)},
    {{"chunks", "Loading", "Every stored chunk of a world, or those that the game has finished generating",
      CHOICE("all", "finished"), .loading = true}, FIELD(load.chunks)},
    {{"frame", "Loading", "The animation frame of a .vox file, or the tick of a pack's animated textures", "N", WHOLE(1, 0, INT32_MAX), .loading = true},
     FIELD(load.frame)},
    {{"scene", "Loading", "One of a glTF file's scenes, counted from 0", "NAME|INDEX", "the file's default",
      FIRN_SETTING_TEXT, .loading = true}, FIELD(load.scene)},
    {{"variant", "Loading", "One of a glTF file's material variants, counted from 0", "NAME|INDEX", "none",
      FIRN_SETTING_TEXT, .loading = true}, FIELD(load.variant)},
    {{"up-axis", "Loading", "Up in a model whose format does not tell; auto is z for STL and Blender's PLY, else y",
      CHOICE("auto", "x", "y", "z"), .loading = true}, FIELD(load.up_axis)},
    {{"animation", "Loading", "One of the animations, counted from 0", "NAME|INDEX",
      "with --at, the first and those that move something else", FIRN_SETTING_TEXT, .loading = true}, FIELD(animation)},
    {{"at", "Loading", "The time in the animation", "SECONDS", "0 with --animation, else the rest pose",
      REAL(1, -1e9, 1e9), .loading = true}, FIELD(at)},

    {{"device", "Device", "What renders; auto takes a real GPU, else the CPU, and vulkan also accepts a software driver",
      "auto|cpu|vulkan[:N]", .type = FIRN_SETTING_DEVICE, WORDS("auto", "cpu", "vulkan")}, FIELD(device.type)},
    {{"tracer", "Device", "How Vulkan finds hits: firn's own tree, the ray-tracing pipeline, or ray queries",
      CHOICE("auto", "bvh", "pipeline", "query")}, FIELD(device.tracer)},
    {{"schedule", "Device", "How Vulkan runs a path's steps: each over a queue of paths, or all in one kernel",
      CHOICE("wavefront", "loop")}, FIELD(device.schedule)},
};
// clang-format on
static_assert(COUNT_OF(SETTINGS) <= 8 * sizeof((firn_settings){}.named));

const firn_setting *firn_setting_at(size_t index) {
    return index < COUNT_OF(SETTINGS) ? &SETTINGS[index].about : nullptr;
}

const Setting *setting_find(const char *name, firn_error *error) {
    const char *names[COUNT_OF(SETTINGS) + 1] = {};
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        names[i] = SETTINGS[i].about.name;
        if (strcmp(names[i], name) == 0) return &SETTINGS[i];
    }
    error_set(error, "there is no setting '%s'", name);
    error_suggest(error, name, names);
    return nullptr;
}

bool setting_is_named(const firn_settings *settings, const char *name) {
    size_t row = setting_find(name, &(firn_error){}) - SETTINGS;
    return settings->named[row / 64] >> row % 64 & 1;
}

firn_settings firn_settings_default(void) {
    firn_settings settings = {};
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++) {
        void *field = (char *)&settings + setting->offset;
        for (size_t i = 0; i < setting->about.count; i++) {
            if (setting->about.type == FIRN_SETTING_REAL) ((double *)field)[i] = (double)NAN;
            if (setting->about.type == FIRN_SETTING_WHOLE) ((uint32_t *)field)[i] = setting->initial;
        }
    }
    return settings;
}

bool setting_numbers(const Setting *setting, const firn_settings *settings, double values[static MOST_NUMBERS]) {
    const void *field = (const char *)settings + setting->offset;
    bool real = setting->about.type == FIRN_SETTING_REAL, given = false;
    for (size_t i = 0; i < setting->about.count; i++) {
        values[i] = real ? ((const double *)field)[i] : ((const uint32_t *)field)[i];
        given = given || (real ? !isnan(values[i]) : values[i] > 0 || setting->about.least == 0);
    }
    return given;
}

bool setting_check_number(const Setting *setting, double value, firn_error *error) {
    const firn_setting *about = &setting->about;
    char shown[NUMBER_SIZE], least[NUMBER_SIZE], most[NUMBER_SIZE];
    number_format(value, shown);
    number_format(about->least, least);
    number_format(about->most, most);
    if (!(value >= about->least && value <= about->most))
        return error_set(error, "%s is not between %s and %s", shown, least, most);
    return about->type == FIRN_SETTING_REAL || value == floor(value) ||
           error_set(error, "%s is not a whole number", shown);
}

static bool check_range(const Setting *setting, const firn_settings *settings, firn_error *error) {
    const firn_setting *about = &setting->about;
    double values[MOST_NUMBERS];
    if (about->type == FIRN_SETTING_CHOICE || about->type == FIRN_SETTING_DEVICE) {
        uint32_t chosen = *(const uint32_t *)((const char *)settings + setting->offset);
        for (uint32_t i = 0; about->choices[i]; i++)
            if (i == chosen) return true;
        return error_set(error, "there is no choice number %u", chosen);
    }
    if (about->type == FIRN_SETTING_FOLDERS &&
        ((const SettingPaths *)((const char *)settings + setting->offset))->count > FIRN_MOST_ASSETS)
        return error_set(error, "there are more than %d folders", FIRN_MOST_ASSETS);
    if (about->type != FIRN_SETTING_WHOLE && about->type != FIRN_SETTING_REAL) return true;
    if (!setting_numbers(setting, settings, values)) return true;
    for (size_t i = 0; i < about->count; i++)
        if (!setting_check_number(setting, values[i], error)) return false;
    return true;
}

static bool same_point(const double a[static 3], const double b[static 3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool check_agreement(const firn_settings *settings, firn_error *error) {
    if (!isnan(settings->fov) + !isnan(settings->ortho) + settings->panorama > 1)
        return error_set(error, "only one of --fov, --ortho and --panorama can be given");
    if (!isnan(settings->orbit[0]) && (!isnan(settings->eye[0]) || settings->camera))
        return error_set(error, "--orbit places the camera, so it cannot go with --eye or --camera");
    if (settings->isometric &&
        (!isnan(settings->eye[0]) || settings->camera || !isnan(settings->fov) || settings->panorama))
        return error_set(error, "--isometric cannot go with --eye, --camera, --fov or --panorama");
    if (!isnan(settings->time_of_day) && !isnan(settings->sun[0]))
        return error_set(error, "only one of --sun and --time-of-day can be given");
    if (same_point(settings->eye, settings->target)) return error_set(error, "--eye and --target are the same point");
    if (same_point(settings->up, (double[3]){})) return error_set(error, "--up has no direction");
    double color[3];
    if (settings->env && numbers_parse(settings->env, ",", color, 3))
        for (int i = 0; i < 3; i++)
            if (color[i] < 0 || color[i] > FAR) return error_set(error, "--env: a colour lies between 0 and %g", FAR);
    return true;
}

bool settings_check(const firn_settings *settings, firn_error *error) {
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++)
        if (!check_range(setting, settings, error)) return error_prefix(error, "--%s", setting->about.name);
    return check_agreement(settings, error);
}

bool firn_settings_check(const firn_settings *settings, firn_error *error) { return settings_check(settings, error); }

static bool differs(const Setting *setting, const firn_settings *a, const firn_settings *b) {
    const void *first = (const char *)a + setting->offset, *second = (const char *)b + setting->offset;
    switch (setting->about.type) {
    case FIRN_SETTING_TEXT: {
        const char *one = *(const char *const *)first, *other = *(const char *const *)second;
        return one && other ? strcmp(one, other) != 0 : one != other;
    }
    case FIRN_SETTING_FLAG: return memcmp(first, second, sizeof(bool)) != 0;
    case FIRN_SETTING_REAL: return memcmp(first, second, setting->about.count * sizeof(double)) != 0;
    case FIRN_SETTING_WHOLE: return memcmp(first, second, setting->about.count * sizeof(uint32_t)) != 0;
    default: return memcmp(first, second, sizeof(uint32_t)) != 0;
    }
}

SettingsChange settings_compare(const firn_settings *a, const firn_settings *b) {
    SettingsChange change = {};
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++) {
        if (setting->about.loading || !differs(setting, a, b)) continue;
        if (strcmp(setting->about.group, "Camera") == 0) {
            change.camera = true;
        } else if (setting->offset == offsetof(firn_settings, size)) {
            change.size = true;
        } else {
            change.others = true;
        }
    }
    return change;
}
