// The map is baked with the sun at its centre column, where it is symmetric, and turned into place by its rotation.
#include "render/sky.h"

#include "base/memory.h"
#include "render/atmosphere.h"
#include "scene/space.h"

enum { WIDTH = 512, HEIGHT = 256, HORIZON = HEIGHT / 2 };
enum { SPANS = 8 }; // Rays are marched at the ends of this many spans of azimuth, and interpolated between them.

static const float PI = (float)M_PI;
// Balanced so that the sun and the sky together are white by day.
static const Color SUN_IN_SPACE = {1.17f * NOON_SUN, 1.21f * NOON_SUN, 1.26f * NOON_SUN};
static const Color NIGHT_GLOW = {1e-5f, 1.5e-5f, 3e-5f}; // Stars and airglow, so that a night is not black.
static const float VANTAGE = 3;                          // Kilometres above the ground that the map shows.

static float *texel(const RadianceMap *map, int x, int y) { return &map->rgb[3 * (y * WIDTH + x)]; }

static float row_rise(int y) { return cosf(PI * (y + 0.5f) / HEIGHT); }

static void bake_sky_row(const Atmosphere *atmosphere, float sun_rise, int y, RadianceMap *map) {
    float rise = row_rise(y), level = sqrtf((1 - rise * rise) * (1 - sun_rise * sun_rise));
    Scattered marched[SPANS + 1];
    for (int i = 0; i <= SPANS; i++)
        marched[i] = atmosphere_scattered(atmosphere, rise, sun_rise, rise * sun_rise + level * cosf(PI * i / SPANS));
    for (int x = 0; x < WIDTH / 2; x++) {
        float turn = (x + 0.5f) / (0.5f * WIDTH), share = turn * SPANS - floorf(turn * SPANS), radiance[3];
        const Scattered *span = &marched[(int)(turn * SPANS)];
        Scattered between = {color_mix(span[0].rayleigh, span[1].rayleigh, share),
                             color_mix(span[0].mie, span[1].mie, share),
                             color_mix(span[0].multiple, span[1].multiple, share)};
        scattered_radiance(&between, rise * sun_rise + level * cosf(PI * turn), radiance);
        Color color = color_load(radiance) * SUN_IN_SPACE + NIGHT_GLOW;
        color_store(texel(map, WIDTH / 2 + x, y), color);
        color_store(texel(map, WIDTH / 2 - 1 - x, y), color);
    }
}

static inline Color sky_irradiance(const RadianceMap *map) {
    Color sum = {};
    for (int y = 0; y < HORIZON; y++) {
        float rise = row_rise(y), weight = rise * sqrtf(1 - rise * rise);
        for (int x = 0; x < WIDTH; x++) sum += color_load(texel(map, x, y)) * weight;
    }
    return sum * (2 * PI * PI / (WIDTH * HEIGHT));
}

// A plain that sun and sky light, and that fades into the horizon's colour with distance.
static void bake_ground(Environment *environment, const float extinction[static 3]) {
    RadianceMap *map = &environment->map;
    Color sun = color_load(environment->sun_irradiance) * fmaxf(0, (float)environment->sun_direction[1]);
    Color ground = GROUND_ALBEDO * (sun + sky_irradiance(map)) / PI;
    for (int y = HORIZON; y < HEIGHT; y++) {
        Color clear = color_exp(color_load(extinction) * (VANTAGE / row_rise(y)));
        float aside = 1 - expf(12 * row_rise(y)); // The sun's glow stays near the horizon.
        Color mean = color_load(texel(map, WIDTH / 4, HORIZON - 1));
        for (int x = 0; x < WIDTH; x++) {
            Color haze = color_mix(color_load(texel(map, x, HORIZON - 1)), mean, aside);
            color_store(texel(map, x, y), ground * clear + haze * (1 - clear));
        }
    }
}

static bool bake_by_sun(Environment *environment, firn_error *error) {
    environment->map = (RadianceMap){.width = WIDTH, .height = HEIGHT};
    if (!ALLOCATE(environment->map.rgb, 3 * WIDTH * HEIGHT, error)) return false;
    environment->rotation = compass_azimuth(dvec3_load(environment->sun_direction)) - M_PI / 2;
    float sun_rise = clamped((float)environment->sun_direction[1], -1, 1), sunlight[3], extinction[3];

    Atmosphere atmosphere;
    atmosphere_prepare(&atmosphere);
#pragma omp parallel for
    for (int y = 0; y < HORIZON; y++) bake_sky_row(&atmosphere, sun_rise, y, &environment->map);

    atmosphere_sunlight(&atmosphere, sun_rise, sunlight);
    atmosphere_extinction(extinction);
    color_store(environment->sun_irradiance, color_load(sunlight) * SUN_IN_SPACE);
    color_store(environment->haze, color_load(extinction) / 1000);
    bake_ground(environment, extinction);
    return true;
}

bool sky_bake(Environment *environment, firn_error *error) {
    if (!environment->moonlit) return bake_by_sun(environment, error);
    Environment moon = *environment;
    dvec3_store(moon.sun_direction, -dvec3_load(environment->sun_direction));
    bool ok = bake_by_sun(&moon, error) && bake_by_sun(environment, error);
    for (int i = 0; ok && i < WIDTH * HEIGHT; i++) {
        float *twilight = texel(&environment->map, i % WIDTH, i / WIDTH);
        Color moonlight = color_load(texel(&moon.map, (i + WIDTH / 2) % WIDTH, i / WIDTH)) * MOON_SHARE;
        color_store(twilight, color_load(twilight) + moonlight);
    }
    color_store(environment->sun_irradiance, color_load(moon.sun_irradiance) * MOON_SHARE);
    free(moon.map.rgb);
    return ok;
}
