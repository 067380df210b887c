// The camera, its pixel filter, and the settings that kernels read.
#include "pack/steps.h"
#include "scene/clock.h"

// Each is a little over white on the screen.
static const float DAY_GLARE = 1.4f, NIGHT_GLARE = 0.25f;

static_assert(FIRN_ORTHOGRAPHIC == PROJECTION_ORTHOGRAPHIC && FIRN_PANORAMA == PROJECTION_PANORAMA);
static_assert(FIRN_MODE_ALBEDO == MODE_ALBEDO && FIRN_MODE_SLICE == MODE_SLICE);
static_assert(FIRN_SHADOWS_BLUR == SHADOWS_BLUR && FIRN_SHADOWS_UNFILTERED == SHADOWS_UNFILTERED);

// In pixels. Blackman-Harris is as wide as in Cycles, and the Gaussian, with a deviation of half a pixel, as in
// Mitsuba.
static const double FILTER_RADII[] = {
    [FIRN_FILTER_BLACKMAN_HARRIS] = 1.5, [FIRN_FILTER_GAUSSIAN] = 2, [FIRN_FILTER_BOX] = 0.5};

// The integral of the filter from its centre to `x`, up to a factor.
static double filter_integral(firn_filter filter, double x) {
    if (filter == FIRN_FILTER_BOX) return x;
    if (filter == FIRN_FILTER_GAUSSIAN) return erf(x * M_SQRT2);
    double angle = M_PI * x / FILTER_RADII[filter];
    return 0.35875 * angle + 0.48829 * sin(angle) + 0.14128 / 2 * sin(2 * angle) + 0.01168 / 3 * sin(3 * angle);
}

static void invert_filter(firn_filter filter, float offsets[static FILTER_STEPS + 1]) {
    double radius = FILTER_RADII[filter], whole = filter_integral(filter, radius);
    for (uint32_t i = 0; i <= FILTER_STEPS; i++) {
        double wanted = whole * (2.0 * i / FILTER_STEPS - 1), x = 0;
        for (int halving = 1; halving <= 26; halving++)
            x += ldexp(filter_integral(filter, x) < wanted ? radius : -radius, -halving);
        offsets[i] = (float)x;
    }
    // The outermost steps are long and nearly empty; spreading samples evenly over all of one would overweight its end.
    if (filter == FIRN_FILTER_BOX) return;
    offsets[0] = 0.5f * (offsets[0] + offsets[1]);
    offsets[FILTER_STEPS] = -offsets[0];
}

static RealtimeSettings realtime_settings(const firn_settings *settings) {
    const float ambient = 0.2f, light_share = 0.02f, ao_share = 0.25f; // The defaults.
    return (RealtimeSettings){
        .light_radius = isnan(settings->light_radius) ? vec2(0, light_share) : vec2((float)settings->light_radius, 0),
        .ao_radius = isnan(settings->ao_radius) ? vec2(0, ao_share) : vec2((float)settings->ao_radius, 0),
        .ambient = isnan(settings->ambient) ? ambient : (float)settings->ambient,
        .shadow_samples = settings->light_radius == 0 ? 1 : max(settings->shadow_samples, 1u),
        .shadow_filter = settings->shadow_filter,
        .visibility = settings->visibility,
    };
}

static Fog fog_from(const Packed *packed, const firn_settings *settings) {
    if (!(settings->fog > 0) || bounds_is_empty(&packed->bounds)) return (Fog){};
    double bottom = packed->bounds.min[1],
           top = isnan(settings->fog_height) ? packed->bounds.max[1] : settings->fog_height;
    return (Fog){top > bottom ? (float)settings->fog : 0, (float)(bottom - packed->origin[1]),
                 (float)(top - packed->origin[1])};
}

// A camera that stands far back to see the whole of a scene is not to see it through all that air.
static float clear_span(const Packed *packed, const View *view) {
    if (view->projection == FIRN_ORTHOGRAPHIC || bounds_is_empty(&packed->bounds)) return FAR;
    dvec3 outside = transform_column(&view->transform, 3);
    for (int i = 0; i < 3; i++) outside[i] -= fmin(fmax(outside[i], packed->bounds.min[i]), packed->bounds.max[i]);
    return (float)dvec3_length(outside);
}

void pack_view(Packed *packed, const firn_settings *settings, const View *view) {
    firn_transform relative = packed_relative(packed, &view->transform);
    if (!packed->world.camera.filter_offsets.at || packed->filter != settings->filter)
        invert_filter(settings->filter, packed->filter_offsets);
    packed->filter = settings->filter;
    packed->world.camera = (Camera){
        .to_world = affine_from(&relative),
        .half_extent = {(float)view->half_extent[0], (float)view->half_extent[1]},
        .size = {view->width, view->height},
        .near = (float)view->near,
        .far = (float)fmin(view->far, (double)FAR),
        .lens_radius = (float)view->lens_radius,
        .focus_distance = (float)view->focus_distance,
        .filter_offsets = {packed->filter_offsets},
        .projection = view->projection,
        .picture_rows = view->height,
        .clear_span = clear_span(packed, view),
    };
    packed->realtime = realtime_settings(settings);
    packed->world.settings.seed = settings->seed;
    packed->world.settings.bounces = settings->bounces;
    packed->world.settings.mode = settings->mode;
    packed->world.settings.transparent = settings->transparent;
    packed->world.settings.most_radiance =
        settings->clamp > 0 && mode_shows_light(settings->mode) ? (float)settings->clamp : FAR;
    packed->world.settings.fog = fog_from(packed, settings);
    packed->features[FEATURE_FOG] = packed->world.settings.fog.density > 0;
    packed->world.settings.most_glare = settings->glare                                    ? FAR
                                        : view->indoors || is_night(settings->time_of_day) ? NIGHT_GLARE
                                                                                           : DAY_GLARE;
    packed->features[FEATURE_DATA_MODE] = !mode_shows_light(settings->mode);
}

void pack_band(Packed *packed, uint32_t first_row, uint32_t rows) {
    packed->world.camera.first_row = first_row;
    packed->world.camera.size.y = rows;
}
