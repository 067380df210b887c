#include "render/atmosphere.h"

static const float PI = (float)M_PI;
static const float PLANET = 6360, TOP = 100, EYE = 0.05f; // The planet's radius, and two heights.

// Hillaire's table 1, with the aerosols of a clear day over land, and moved to 630, 550 and 450 nm. His red, at 680 nm,
// misses most of what ozone absorbs, which turns twilight purple.
static const Color RAYLEIGH = {7.88e-3f, 13.56e-3f, 30.3e-3f}, OZONE = {2.0e-3f, 1.88e-3f, 0.11e-3f};
static const float RAYLEIGH_HEIGHT = 8, OZONE_HEIGHT = 25, OZONE_HALF_WIDTH = 15;
static const float MIE = 0.05f, MIE_ALBEDO = 0.9f, MIE_HEIGHT = 1.2f, MIE_ASYMMETRY = 0.7f;

typedef struct {
    Color rayleigh, mie, extinction;
} Air;

static Air air_at(float height) {
    Color rayleigh = RAYLEIGH * expf(-height / RAYLEIGH_HEIGHT), mie = MIE * expf(-height / MIE_HEIGHT);
    Color ozone = OZONE * fmaxf(0, 1 - fabsf(height - OZONE_HEIGHT) / OZONE_HALF_WIDTH);
    return (Air){rayleigh, mie * MIE_ALBEDO, rayleigh + mie + ozone};
}

static float horizon_rise(float height) { return -sqrtf(height * (2 * PLANET + height)) / (PLANET + height); }

static float height_along(float height, float rise, float distance) {
    float radius = PLANET + height;
    return fmaxf(0, sqrtf(radius * radius + distance * (distance + 2 * radius * rise)) - PLANET);
}

// How far a ray goes before it meets the ground or leaves the air.
static float ray_length(float height, float rise) {
    bool grounded = rise < horizon_rise(height);
    float end = grounded ? 0 : TOP, along = (PLANET + height) * rise;
    float half_chord = sqrtf(fmaxf(0, along * along + (end - height) * (2 * PLANET + end + height)));
    return fmaxf(0, (grounded ? -half_chord : half_chord) - along);
}

// Rows crowd toward the ground and columns toward the horizontal, where things change fastest.
static float row_height(int row) { return TOP * powf((float)row / (AIR_HEIGHTS - 1), 2); }

static float column_rise(int column) {
    float root = 2 * (float)column / (AIR_RISES - 1) - 1;
    return root * fabsf(root);
}

static inline Color look_up(const AirTable *table, float height, float rise) {
    float y = clamped(sqrtf(height / TOP), 0, 0.9999f) * (AIR_HEIGHTS - 1);
    float x = clamped(0.5f + 0.5f * copysignf(sqrtf(fabsf(rise)), rise), 0, 0.9999f) * (AIR_RISES - 1);
    int row = (int)y, column = (int)x;
    const Color *low = &table->at[row][column], *high = &table->at[row + 1][column];
    return color_mix(color_mix(low[0], low[1], x - column), color_mix(high[0], high[1], x - column), y - row);
}

static inline Color sunlight_at(const Atmosphere *atmosphere, float height, float sun_rise) {
    const float sun_radius = 0.005f;
    float visible = smooth_step(-sun_radius, sun_radius, sun_rise - horizon_rise(height));
    return visible > 0 ? color_exp(-look_up(&atmosphere->depth, height, sun_rise)) * visible : (Color){};
}

// Step `step` of `count` along a ray. Steps lengthen with distance, as the air mostly thins.
static float step_middle(float length, int step, int count) {
    return length * (step * (step + 1) + 0.5f) / (count * count);
}
static float step_length(float length, int step, int count) { return length * (2 * step + 1) / (count * count); }

// Rays into the ground take the depth of one that grazes it, so that the table is smooth at the horizon.
static inline Color depth_to_space(float height, float rise) {
    enum { STEPS = 32 };
    rise = fmaxf(rise, horizon_rise(height));
    float length = ray_length(height, rise);
    Color depth = {};
    for (int i = 0; i < STEPS; i++)
        depth += air_at(height_along(height, rise, step_middle(length, i, STEPS))).extinction *
                 step_length(length, i, STEPS);
    return depth;
}

typedef struct {
    Scattered light;
    Color scattering;    // The share of light from all around that the air along the ray sends down it.
    Color transmittance; // To the ray's end.
} March;

static March march(const Atmosphere *atmosphere, const AirTable *multiple, float height, float rise, float sun_rise,
                   float cosine, int steps) {
    March ray = {.transmittance = 1};
    float length = ray_length(height, rise);
    for (int i = 0; i < steps; i++) {
        float distance = step_middle(length, i, steps), here = height_along(height, rise, distance);
        float sun_rise_here = ((PLANET + height) * sun_rise + distance * cosine) / (PLANET + here);
        Air air = air_at(here);
        Color passed = color_exp(-air.extinction * step_length(length, i, steps));
        Color weight = ray.transmittance * (1 - passed) / air.extinction;
        Color sunlight = sunlight_at(atmosphere, here, sun_rise_here), scattering = weight * (air.rayleigh + air.mie);
        ray.light.rayleigh += weight * air.rayleigh * sunlight;
        ray.light.mie += weight * air.mie * sunlight;
        if (multiple) ray.light.multiple += scattering * look_up(multiple, here, sun_rise_here);
        ray.scattering += scattering;
        ray.transmittance *= passed;
    }
    return ray;
}

// Section 5.5: the second order is taken to be isotropic, and the higher ones follow as a geometric series.
static inline Color multiple_scattering(const Atmosphere *atmosphere, float height, float sun_rise) {
    enum { RAYS = 16, STEPS = 8 };
    const float golden_angle = 2.39996323f;
    Color second = {}, ratio = {};
    for (int i = 0; i < RAYS; i++) {
        float rise = 1 - (2 * i + 1.0f) / RAYS;
        float cosine = rise * sun_rise + sqrtf((1 - rise * rise) * (1 - sun_rise * sun_rise)) * cosf(golden_angle * i);
        March ray = march(atmosphere, nullptr, height, rise, sun_rise, cosine, STEPS);
        second += (ray.light.rayleigh + ray.light.mie) / (4 * PI);
        if (rise < horizon_rise(height))
            second +=
                ray.transmittance * GROUND_ALBEDO * sunlight_at(atmosphere, 0, sun_rise) * fmaxf(sun_rise, 0) / PI;
        ratio += ray.scattering;
    }
    return second / ((float)RAYS - ratio);
}

void atmosphere_prepare(Atmosphere *atmosphere) {
#pragma omp parallel for
    for (int row = 0; row < AIR_HEIGHTS; row++)
        for (int i = 0; i < AIR_RISES; i++)
            atmosphere->depth.at[row][i] = depth_to_space(row_height(row), column_rise(i));
#pragma omp parallel for
    for (int row = 0; row < AIR_HEIGHTS; row++)
        for (int i = 0; i < AIR_RISES; i++)
            atmosphere->multiple.at[row][i] = multiple_scattering(atmosphere, row_height(row), column_rise(i));
}

void atmosphere_extinction(float extinction[static 3]) { color_store(extinction, air_at(EYE).extinction); }

void atmosphere_sunlight(const Atmosphere *atmosphere, float sun_rise, float irradiance[static 3]) {
    color_store(irradiance, sunlight_at(atmosphere, EYE, sun_rise));
}

Scattered atmosphere_scattered(const Atmosphere *atmosphere, float rise, float sun_rise, float cosine) {
    enum { STEPS = 40 };
    return march(atmosphere, &atmosphere->multiple, EYE, rise, sun_rise, cosine, STEPS).light;
}

// The aerosols follow Cornette and Shanks 1992.
void scattered_radiance(const Scattered *scattered, float cosine, float radiance[static 3]) {
    const float g = MIE_ASYMMETRY;
    float rayleigh = 3 / (16 * PI) * (1 + cosine * cosine), spread = 1 + g * g - 2 * g * cosine;
    float mie = rayleigh * 2 * (1 - g * g) / ((2 + g * g) * spread * sqrtf(spread));
    color_store(radiance, scattered->rayleigh * rayleigh + scattered->mie * mie + scattered->multiple);
}
