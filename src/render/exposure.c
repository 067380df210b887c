// Meters the light that falls on the scene, as an incident meter does, and not what the scene reflects: dividing by
// the albedo leaves a black model black and a white one white.
#include "render/exposure.h"

#include <stdlib.h>

#include "render/color.h"

static const float DARKEST = 1e-12f;

typedef struct {
    float stops, weight;
} Reading;

static MeterCell read_cell(const firn_image *image, uint32_t index) {
    uvec4 span = meter_span(index, uvec2(image->width, image->height));
    const Guide *guides = (const Guide *)image->guides;
    MeterCell cell = {};
    for (size_t y = span.y; y < span.w; y++)
        for (size_t i = y * image->width + span.x; i < y * image->width + span.z; i++)
            cell = meter_add(cell, ((const vec4 *)image->rgba)[i], guides ? guides[i] : (Guide){});
    return cell;
}

void meter_image(const firn_image *image, MeterCell cells[static METER_CELLS]) {
#pragma omp parallel for
    for (uint32_t i = 0; i < METER_CELLS; i++) cells[i] = read_cell(image, i);
}

// A pale surface tells more about the light than a dark one, and one that no light reaches tells nothing.
static Reading reading_of(float sum, float weight) {
    return sum > DARKEST && weight > 0 ? (Reading){log2f(sum / weight), weight} : (Reading){};
}

static int compare_readings(const void *a, const void *b) {
    float first = ((const Reading *)a)->stops, second = ((const Reading *)b)->stops;
    return (first > second) - (first < second);
}

// The mean of the readings between two quantiles. NaN where there are none.
static float mean_between(Reading readings[static METER_CELLS], float low, float high) {
    qsort(readings, METER_CELLS, sizeof *readings, compare_readings);
    float total = 0, passed = 0, sum = 0, weight = 0;
    for (size_t i = 0; i < METER_CELLS; i++) total += readings[i].weight;
    for (size_t i = 0; i < METER_CELLS; i++) {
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

float exposure_from_cells(const MeterCell cells[static METER_CELLS]) {
    Reading light[METER_CELLS];      // On the surfaces: the radiance that they would have if they were white.
    Reading brightness[METER_CELLS]; // Of everything, with the background.
    for (uint32_t i = 0; i < METER_CELLS; i++) {
        light[i] = reading_of(cells[i].reflected, cells[i].albedo);
        brightness[i] = reading_of(cells[i].shown, cells[i].alpha);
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
    // Light that ranges from sun to deep shade is not "about 1", and the shade needs all of its correction.
    float range = isnan(lit) || stops < 0 ? 0 : lit - mean_between(light, 0.05f, 0.3f);
    return exp2f(mix(beyond_tolerance(stops), stops, smooth_step(1, 2, range)));
}

float exposure_meter(const firn_image *image) {
    MeterCell cells[METER_CELLS];
    meter_image(image, cells);
    return exposure_from_cells(cells);
}

float depth_scale(const MeterCell cells[static METER_CELLS]) {
    float farthest = 0;
    for (uint32_t i = 0; i < METER_CELLS; i++) farthest = max(farthest, cells[i].farthest);
    return farthest > 0 ? 1 / farthest : 1;
}
