// The suns, and the odds with which the environment map is sampled.
//
// Bounces find an even sky well by themselves. Light sampling therefore takes only what a texel has above the map's
// mean (Karlík et al. 2019, "MIS Compensation"), and leaves a map without bright spots alone.
#include "kernel/sky.h"
#include "pack/steps.h"

// A map is sampled if this share of its light lies above this multiple of its mean.
static const double BRIGHT_SHARE = 0.02, BRIGHT_MULTIPLE = 3;

static float texel_luminance(const RadianceMap *map, uint32_t x, uint32_t y) {
    return luminance(vec3_load(&map->rgb[3 * ((size_t)y * map->width + x)]));
}

static double row_sine(const RadianceMap *map, uint32_t y) { return sin(M_PI * (y + 0.5) / map->height); }

// The mean over the sphere of what the map has above `level`.
static double mean_above(const RadianceMap *map, double level, double *row_sums) {
#pragma omp parallel for if (map->height > 64)
    for (uint32_t y = 0; y < map->height; y++) {
        double sum = 0;
        for (uint32_t x = 0; x < map->width; x++) {
            double excess = (double)texel_luminance(map, x, y) - level;
            sum += excess > 0 ? excess : 0;
        }
        row_sums[y] = sum;
    }
    double total = 0, weight = 0;
    for (uint32_t y = 0; y < map->height; y++) {
        total += row_sums[y] * row_sine(map, y);
        weight += map->width * row_sine(map, y);
    }
    return total / weight;
}

// Bilinear lookup spreads a texel over its neighbours with the weights 1/8, 6/8, 1/8 along each axis.
static float spread_column(const RadianceMap *map, uint32_t x, uint32_t y) {
    float above = texel_luminance(map, x, y > 0 ? y - 1 : y);
    float below = texel_luminance(map, x, y + 1 < map->height ? y + 1 : y);
    return 0.75f * texel_luminance(map, x, y) + 0.125f * (above + below);
}

// Turns the weights in odds[1..count] into a list as kernel/sky.h reads it, and returns their sum.
static double accumulate(float *odds, uint32_t count) {
    double total = 0, running = 0;
    for (uint32_t i = 1; i <= count; i++) total += (double)odds[i];
    odds[0] = 0;
    for (uint32_t i = 1; i <= count; i++) {
        running += (double)odds[i];
        odds[i] = total > 0 ? (float)(running / total) : 1;
    }
    for (uint32_t i = 0, step = 0; i <= sky_shortcuts(count); i++) {
        while (step + 1 < count && odds[step + 1] <= (float)i / (float)sky_shortcuts(count)) step++;
        odds[count + 1 + i] = (float)step;
    }
    return total;
}

static void fill_odds(const RadianceMap *map, float mean, float *odds) {
#pragma omp parallel for if (map->height > 64)
    for (uint32_t y = 0; y < map->height; y++) {
        float *row = &odds[sky_list_size(map->height) + (size_t)y * sky_list_size(map->width)];
        float left = spread_column(map, map->width - 1, y), middle = spread_column(map, 0, y);
        for (uint32_t x = 0; x < map->width; x++) {
            float right = spread_column(map, x + 1 < map->width ? x + 1 : 0, y);
            row[x + 1] = max(0.75f * middle + 0.125f * (left + right) - mean, 0.0f);
            left = middle;
            middle = right;
        }
        odds[y + 1] = (float)(accumulate(row, map->width) / map->width * row_sine(map, y));
    }
    accumulate(odds, map->height);
}

static bool pack_sky_odds(Packed *packed, const RadianceMap *map, firn_error *error) {
    packed->sky_odds.count = 0;
    packed->sky_brightness = 0;
    if (map->width == 0) return true;
    double *row_sums;
    if (!ALLOCATE(row_sums, map->height, error)) return false;
    packed->blurred_sky.count = 0;
    double mean = mean_above(map, 0, row_sums);
    double bright = mean_above(map, BRIGHT_MULTIPLE * mean, row_sums);
    free(row_sums);
    if (!(bright > BRIGHT_SHARE * mean)) return true;

    size_t count = sky_list_size(map->height) + (size_t)map->height * sky_list_size(map->width);
    if (!list_reserve(&packed->sky_odds, count, error)) return false;
    packed->sky_odds.count = count;
    fill_odds(map, (float)mean, packed->sky_odds.at);
    packed->sky_brightness = (float)(M_PI * bright);
    return true;
}

static bool pack_sun(Packed *packed, dvec3 toward, const float irradiance[static 3], double radius, firn_error *error) {
    vec3 color = vec3_load(irradiance);
    float depth = (float)(2 * pow(sin(radius / 2), 2));
    return max3(color) == 0 ||
           list_push(&packed->suns, error, (Sun){vec4(vec3_narrow(toward), depth), vec4(color, luminance(color))});
}

static vec3 floor_radiance(const Packed *packed, const RadianceMap *map) {
    vec3 sum = 0;
    for (uint32_t y = 0; 2 * y < map->height; y++) {
        vec3 row = 0;
        for (size_t x = 0; x < map->width; x++) row += vec3_load(&map->rgb[3 * (y * (size_t)map->width + x)]);
        double top = sin(M_PI * y / map->height), bottom = sin(M_PI * fmin((y + 1.0) / map->height, 0.5));
        sum += row * (packed->world.sky.strength * (float)((bottom * bottom - top * top) / map->width));
    }
    for (size_t i = 0; i < packed->suns.count; i++)
        sum += packed->suns.at[i].irradiance.xyz * max(packed->suns.at[i].direction.y, 0.0f) / PI;
    return sum;
}

bool pack_distant_lights(Packed *packed, const firn_scene *scene, const Environment *environment, firn_error *error) {
    const RadianceMap *map = &environment->map;
    if (map->rgb != packed->environment.map.rgb && !pack_sky_odds(packed, map, error)) return false;
    packed->environment = *environment;
    packed->world.sky = (Sky){
        .haze = vec4(vec3_load(environment->haze), 0),
        .radiance = {map->rgb},
        .odds = {packed->sky_odds.at},
        .size = {map->width, map->height},
        .rotation = {(float)cos(environment->rotation), (float)sin(environment->rotation)},
        .strength = environment->strength,
        .irradiance = packed->sky_brightness * environment->strength,
    };
    packed->suns.count = 0;
    bool ok = pack_sun(packed, dvec3_load(environment->sun_direction), environment->sun_irradiance,
                       environment->sun_radius, error);
    for (size_t i = 0; ok && i < scene->lights.count; i++) {
        const firn_light *light = &scene->lights.at[i];
        if (light->type == FIRN_LIGHT_DIRECTIONAL)
            ok = pack_sun(packed, -dvec3_load(light->direction), light->intensity, 0, error);
    }
    if (packed->features[FEATURE_GROUND]) packed->world.sky.level = vec4(floor_radiance(packed, map), 0);
    return ok;
}
