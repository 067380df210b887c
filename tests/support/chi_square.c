// The domain is halved again and again. A cell with few enough draws is a bin, and goes on being halved to integrate
// the pdf where it has its weight. Whether to halve depends on a cell's own count alone, which keeps the test fair.
#include "support/chi_square.h"

#include "kernel/warps.h"

enum { DRAWS = 100000, LEAST_BINS = 128, LEAST_DEPTH = 6, MOST_DEPTH = 40, DRAWS_A_PATCH = 24, PATCH_SIDE = 8 };
static constexpr double LEAST_EXPECTED = 5; // Below this, a count is too far from normal, and weighs less.
static constexpr double MOST_DEVIATIONS = 4.75;
static constexpr double INTEGRATION_ERROR = 2e-3;

typedef struct {
    double statistic, freedom, expected;
} Score;

static void score_bin(Score *score, double observed, double expected) {
    score->statistic += (observed - expected) * (observed - expected) / fmax(expected, LEAST_EXPECTED);
    score->freedom += fmin(expected / LEAST_EXPECTED, 1);
    score->expected += expected;
}

// By Wilson and Hilferty's approximation of the chi-square distribution.
static bool score_passes(Score score) {
    double freedom = fmax(score.freedom, 1), variance = 2 / (9 * freedom);
    double most = freedom * pow(1 - variance + MOST_DEVIATIONS * sqrt(variance), 3);
    if (score.statistic <= most) return true;
    print_message("chi-square is %.1f, above the %.1f allowed for %.0f bins\n", score.statistic, most, freedom);
    return false;
}

bool fits_counts(const double *observed, const double *expected, size_t count) {
    Score score = {};
    for (size_t i = 0; i < count; i++) score_bin(&score, observed[i], expected[i]);
    return score_passes(score);
}

// The sphere is mapped to the square with equal areas, around a pole where no lobe is likely to be.
static Frame sphere_frame(void) { return frame_around(normalize(vec3(0.53f, -0.71f, -0.46f))); }

static vec2 square_from_sphere(vec3 direction) {
    vec3 local = into_frame(sphere_frame(), direction);
    return vec2(fract(atan(local.y, local.x) / (2 * PI)), 0.5f - 0.5f * local.z);
}

typedef struct {
    Pdf *pdf;
    const void *context;
    bool spherical;
    Frame frame;
    uint64_t seed;
    Score score;
} Trial;

typedef struct {
    vec2 low, size;
    vec2 *draws;
    size_t count;
    int depth;
} Cell;

// Jittered, so that an edge of the pdf that runs along the cells gives no bias.
static double patch_odds(Trial *trial, Cell cell) {
    double sum = 0;
    for (int y = 0; y < PATCH_SIDE; y++)
        for (int x = 0; x < PATCH_SIDE; x++) {
            vec2 jitter = {random_float(&trial->seed), random_float(&trial->seed)};
            vec2 point = cell.low + cell.size * (vec2(ivec2(x, y)) + jitter) / (float)PATCH_SIDE;
            vec3 at = trial->spherical ? out_of_frame(trial->frame, uniform_cone(point, 2)) : vec3(point, 0);
            sum += (double)trial->pdf(trial->context, at);
        }
    return sum / (PATCH_SIDE * PATCH_SIDE) * (double)(cell.size.x * cell.size.y * (trial->spherical ? 4 * PI : 1));
}

static void halve(Cell cell, Cell halves[static 2]) {
    int axis = cell.depth++ % 2;
    cell.size[axis] /= 2;
    float middle = cell.low[axis] + cell.size[axis];
    size_t below = 0;
    for (size_t i = 0; i < cell.count; i++) {
        vec2 draw = cell.draws[i];
        cell.draws[i] = cell.draws[below];
        cell.draws[below] = draw;
        below += draw[axis] < middle;
    }
    halves[0] = halves[1] = cell;
    halves[0].count = below;
    halves[1].low[axis] = middle;
    halves[1].draws += below;
    halves[1].count -= below;
}

// Where a patch disagrees with its draws, its weight may lie in one corner, as beside a narrow lobe.
static double cell_odds(Trial *trial, Cell cell) {
    if (cell.count <= DRAWS_A_PATCH || cell.depth == MOST_DEPTH) {
        double odds = patch_odds(trial, cell), count = (double)cell.count;
        if (!(fabs(DRAWS * odds - count) > 2 + count / 2) || cell.depth == MOST_DEPTH) return odds;
    }
    Cell halves[2];
    halve(cell, halves);
    double first = cell_odds(trial, halves[0]);
    return first + cell_odds(trial, halves[1]);
}

static void score_cell(Trial *trial, Cell cell) {
    if ((cell.count <= DRAWS / LEAST_BINS && cell.depth >= LEAST_DEPTH) || cell.depth == MOST_DEPTH) {
        score_bin(&trial->score, (double)cell.count, DRAWS * cell_odds(trial, cell));
        return;
    }
    Cell halves[2];
    halve(cell, halves);
    score_cell(trial, halves[0]);
    score_cell(trial, halves[1]);
}

static bool total_passes(double kept, double expected) {
    double allowed = MOST_DEVIATIONS * sqrt(kept * (1 - kept / DRAWS)) + INTEGRATION_ERROR * DRAWS;
    if (kept > 0 && fabs(kept - expected) <= allowed) return true;
    print_message("%.4f of the draws count, and the pdf integrates to %.4f\n", kept / DRAWS, expected / DRAWS);
    return false;
}

static bool in_domain(vec3 drawn, bool spherical) {
    if (spherical ? abs(length(drawn) - 1) < 1e-4f : all(equal(clamp(drawn, vec3(0), vec3(1, 1, 0)), drawn)))
        return true;
    print_message("(%g, %g, %g) was drawn\n", (double)drawn.x, (double)drawn.y, (double)drawn.z);
    return false;
}

static bool fits(Draw *draw, Pdf *pdf, const void *context, bool spherical) {
    Trial trial = {pdf, context, spherical, sphere_frame(), .seed = 1};
    Cell whole = {.size = vec2(1), .draws = malloc(DRAWS * sizeof(vec2))};
    assert_non_null(whole.draws);
    bool inside = true;
    for (uint32_t i = 0; inside && i < DRAWS; i++) {
        vec3 drawn;
        if (!draw(context, random_vec4(&trial.seed), &drawn)) continue;
        inside = in_domain(drawn, spherical);
        whole.draws[whole.count++] = spherical ? square_from_sphere(drawn) : drawn.xy;
    }
    if (inside) score_cell(&trial, whole);
    free(whole.draws);
    return inside && total_passes((double)whole.count, trial.score.expected) && score_passes(trial.score);
}

bool fits_on_sphere(Draw *draw, Pdf *pdf, const void *context) { return fits(draw, pdf, context, true); }
bool fits_on_square(Draw *draw, Pdf *pdf, const void *context) { return fits(draw, pdf, context, false); }

vec4 random_vec4(uint64_t *seed) {
    vec4 u;
    for (int i = 0; i < 4; i++) u[i] = random_float(seed);
    return u;
}

vec3 random_direction(uint64_t *seed) { return uniform_cone(random_vec4(seed).xy, 2); }
