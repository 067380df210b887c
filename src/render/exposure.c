// Meters the light that falls on the scene, as an incident meter does, and not what the scene reflects: dividing by
// the albedo leaves a black model black and a white one white.
#include "render/exposure.h"

#include <stdlib.h>

#include "render/color.h"

enum { GRID = 40 }; // The picture is averaged over this many cells a side, so that noise does not bias logarithms.

static const float DARKEST = 1e-12f;
static const float LEAST_ALBEDO = 0.04f; // What the blackest paint still reflects.

typedef struct {
    float stops, weight;
} Reading;

typedef struct {
    Reading light;      // On the surfaces: the radiance that they would have if they were white.
    Reading brightness; // Of everything, with the background.
} Cell;

static Cell read_cell(const firn_image *image, size_t column, size_t row) {
    size_t left = column * image->width / GRID, right = (column + 1) * image->width / GRID;
    size_t top = row * image->height / GRID, bottom = (row + 1) * image->height / GRID;
    float reflected = 0, albedo = 0, shown = 0, alpha = 0;
    for (size_t y = top; y < bottom; y++) {
        for (size_t i = y * image->width + left; i < y * image->width + right; i++) {
            const float *guides = &image->guides[GUIDE_FLOATS * i];
            Color color = color_load(&image->rgba[4 * i]);
            if (!isfinite(color_luminance(color))) continue;
            shown += color_peak(color);
            alpha += image->rgba[4 * i + 3];
            Color normal = color_load(&guides[GUIDE_NORMAL]); // The sky in a mirror or behind glass has none.
            if (guides[GUIDE_COVERAGE] < 0.5f || color_dot(normal, normal) < 0.05f) continue;
            reflected += color_luminance(color);
            albedo += fmaxf(color_luminance(color_load(&guides[GUIDE_ALBEDO])), LEAST_ALBEDO);
        }
    }
    // A pale surface tells more about the light than a dark one, and one that no light reaches tells nothing.
    return (Cell){reflected > DARKEST ? (Reading){log2f(reflected / albedo), albedo} : (Reading){},
                  shown > DARKEST && alpha > 0 ? (Reading){log2f(shown / alpha), alpha} : (Reading){}};
}

static int compare_readings(const void *a, const void *b) {
    float first = ((const Reading *)a)->stops, second = ((const Reading *)b)->stops;
    return (first > second) - (first < second);
}

// The mean of the readings between two quantiles. NaN where there are none.
static float mean_between(Reading readings[static GRID * GRID], float low, float high) {
    qsort(readings, GRID * GRID, sizeof *readings, compare_readings);
    float total = 0, passed = 0, sum = 0, weight = 0;
    for (size_t i = 0; i < GRID * GRID; i++) total += readings[i].weight;
    for (size_t i = 0; i < GRID * GRID; i++) {
        float inside = fmaxf(0, fminf(passed + readings[i].weight, high * total) - fmaxf(passed, low * total));
        sum += inside * readings[i].stops;
        weight += inside;
        passed += readings[i].weight;
    }
    return weight > 0 ? sum / weight : NAN;
}

// Drops a small correction, so that light of about 1 is shown exactly as it is.
static float beyond_tolerance(float stops) {
    const float tolerance = 0.5f;
    return stops - clamped(stops, -tolerance, tolerance) * smooth_step(4 * tolerance, tolerance, fabsf(stops));
}

float exposure_meter(const firn_image *image) {
    Reading light[GRID * GRID], brightness[GRID * GRID];
#pragma omp parallel for
    for (size_t i = 0; i < GRID * GRID; i++) {
        Cell cell = read_cell(image, i % GRID, i / GRID);
        light[i] = cell.light;
        brightness[i] = cell.brightness;
    }
    // The better-lit half sets the exposure; the very brightest cells are lamps, windows and glints.
    const float white = -0.45f, burnt = 0.6f, pale_grey = -1.15f, middle_grey = -1.65f;
    float typical = mean_between(brightness, 0.5f, 0.8f), highlights = mean_between(brightness, 0.97f, 1);
    if (isnan(typical)) return 1;
    float lit = mean_between(light, 0.5f, 0.95f), best_lit = mean_between(light, 0.8f, 0.97f);
    // A dim scene is brightened only until its sunlit or lamplit parts begin to burn out.
    float stops = isnan(lit) ? middle_grey - typical : fminf(white - lit, fmaxf(0, burnt - best_lit));
    // Most of the picture stays below pale grey, unless it fits as it is: a pale room keeps its shading, and a model
    // against the light does not burn out the sky.
    stops = fminf(stops, fmaxf(fminf(0, -3 * typical), pale_grey - typical));
    // A dark surface that glows is not taken for one in strong light.
    stops = fmaxf(stops, fminf(0, -2 * highlights));
    return exp2f(beyond_tolerance(stops));
}
