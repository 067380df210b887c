// The sample sequence, and how pixel filters spread it.
#include "kernel/camera.h"
#include "kernel/random.h"
#include "support/chi_square.h"
#include "support/rigs.h"

enum { STEPS = 3, PAIRS = 4 * STEPS, MOST_DIGITS = 12 };

static void pack(const char *filter) {
    world = rigs_shot(rigs_scene(), rigs_settings("--filter %s", filter))->packed->world;
}

static vec2 point_of(uvec2 pixel, uint index, uint pair) {
    Randoms u = sampler_draw(sampler_for(pixel, index), pair / 4);
    return vec2(u.x[pair % 4], u.y[pair % 4]);
}

// Whether a grid of 2^x by 2^y cells has one of the points in each.
static bool fills_grid(const vec2 *points, uint x_digits, uint y_digits) {
    bool taken[1 << MOST_DIGITS] = {};
    for (uint i = 0; i < 1u << (x_digits + y_digits); i++) {
        uvec2 cell = uvec2(points[i] * vec2(uvec2(1u << x_digits, 1u << y_digits)));
        if (taken[cell.x << y_digits | cell.y]) return false;
        taken[cell.x << y_digits | cell.y] = true;
    }
    return true;
}

// Later runs too, so that a render can go on, or be cut into parts.
TEST(each_aligned_run_of_a_power_of_two_fills_every_grid_of_its_size) {
    pack("box");
    vec2 points[1 << MOST_DIGITS];
    for (uint pair = 0; pair < PAIRS; pair++)
        for (uint digits = 1; digits <= 10; digits++) {
            uint first = (const uint[]){0, 1, 997}[pair % 3] << digits;
            for (uint i = 0; i < 1u << digits; i++) points[i] = point_of(uvec2(37 * pair, 5 * digits), first + i, pair);
            for (uint x = 0; x <= digits; x++) assert_true(fills_grid(points, x, digits - x));
        }
}

TEST(blocks_of_pixels_fill_a_finer_grid_together) {
    pack("box");
    vec2 points[1 << MOST_DIGITS];
    for (uint pair = 0; pair < PAIRS; pair++)
        for (uint block_digits = 1; block_digits <= 2; block_digits++)
            for (uint digits = 0; digits <= 4; digits++) {
                uint side = 1u << block_digits, pixels = side * side;
                for (uint i = 0; i < pixels << 2 * digits; i++)
                    points[i] =
                        point_of(uvec2(11 * pair, 3) * side + uvec2(i % side, i / side % side), i / pixels, pair);
                assert_true(fills_grid(points, block_digits + digits, block_digits + digits));
            }
}

// What is left of the pixels' squared error after a blur over 4x4, as a share of what white noise would leave. The
// integrand is a soft edge, whose mean is 1/2 by symmetry.
static double blurred_error(uint samples, uint pair) {
    enum { SIDE = 96, BLUR = 4 };
    static double errors[SIDE][SIDE];
    double whole = 0, blurred = 0;
    for (uint i = 0; i < SIDE * SIDE; i++) {
        double sum = 0;
        for (uint k = 0; k < samples; k++)
            sum += tanh(6 * (double)dot(point_of(uvec2(i % SIDE, i / SIDE), k, pair) - 0.5f, vec2(0.8f, 0.6f))) / 2;
        errors[i / SIDE][i % SIDE] = sum / samples;
        whole += pow(sum / samples, 2);
    }
    for (uint i = 0; i < SIDE * SIDE; i++) {
        double sum = 0;
        for (uint k = 0; k < BLUR * BLUR; k++) sum += errors[(i / SIDE + k / BLUR) % SIDE][(i + k % BLUR) % SIDE];
        blurred += sum * sum / (BLUR * BLUR);
    }
    return blurred / whole;
}

// White noise gives 1, within 0.1 at this size.
TEST(errors_are_blue_noise_across_pixels) {
    pack("box");
    for (uint samples = 1; samples <= 64; samples *= 2) {
        double share = 0;
        for (uint pair = 0; pair < 4; pair++) share += blurred_error(samples, 3 * pair) / 4;
        assert_true(share < 0.5);
    }
}

// Any two numbers of one sample of one pixel, over seeds.
static bool draw_two_numbers(const void *context, vec4 u, vec3 *drawn) {
    uvec2 numbers = *(const uvec2 *)context;
    world.settings.seed = (uint)(u.x * 0x1p24f);
    *drawn = vec3(point_of(uvec2(3, 70), 5, numbers.x / 2)[numbers.x % 2],
                  point_of(uvec2(3, 70), 5, numbers.y / 2)[numbers.y % 2], 0);
    return true;
}

static float uniform_pdf(const void *, vec3) { return 1; }

TEST(a_sample_is_uniform_within_a_pair_between_pairs_and_between_steps) {
    pack("box");
    const uvec2 cases[] = {{0, 1}, {0, 2}, {3, 6}, {0, 8}, {9, 17}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_true(fits_on_square(draw_two_numbers, uniform_pdf, &cases[i]));
}

// Were two pairs correlated, a pixel would converge to the wrong value, whatever other seeds do.
TEST(within_one_pixel_pairs_are_independent) {
    enum { SIDE = 8, SAMPLES = 4096 };
    pack("box");
    for (uint other = 1; other < PAIRS; other++) {
        double observed[SIDE * SIDE] = {}, expected[SIDE * SIDE];
        for (uint i = 0; i < SIDE * SIDE; i++) expected[i] = (double)SAMPLES / (SIDE * SIDE);
        for (uint i = 0; i < SAMPLES; i++)
            observed[SIDE * (uint)(SIDE * point_of(uvec2(9, 2), i, 0)[other % 2]) +
                     (uint)(SIDE * point_of(uvec2(9, 2), i, other)[other % 2])]++;
        assert_true(fits_counts(observed, expected, SIDE * SIDE));
    }
}

typedef struct {
    const char *name;
    float radius;
    float (*density)(float offset);
} Filter;

static float box_density(float) { return 1; }
static float gaussian_density(float x) { return exp(-2 * x * x) * sqrt(2 / PI); }

// Harris 1978, the four terms of -92 dB, over three pixels.
static float blackman_harris_density(float x) {
    float angle = 2 * PI * x / 3;
    return (0.35875f + 0.48829f * cos(angle) + 0.14128f * cos(2 * angle) + 0.01168f * cos(3 * angle)) / (3 * 0.35875f);
}

static bool draw_offset(const void *filter, vec4 u, vec3 *drawn) {
    *drawn = vec3(0.5f + 0.5f * vec2(filter_offset(u.x), filter_offset(u.y)) / ((const Filter *)filter)->radius, 0);
    return true;
}

static float offset_pdf(const void *context, vec3 at) {
    const Filter *filter = context;
    vec2 offset = (2 * at.xy - 1) * filter->radius;
    return filter->density(offset.x) * filter->density(offset.y) * square(2 * filter->radius);
}

TEST(samples_are_spread_as_each_pixel_filter_is) {
    const Filter filters[] = {{"box", 0.5f, box_density},
                              {"gaussian", 2, gaussian_density},
                              {"blackman-harris", 1.5f, blackman_harris_density}};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        pack(filters[i].name);
        if (!fits_on_square(draw_offset, offset_pdf, &filters[i])) fail_msg("%s", filters[i].name);
    }
}

SUITE(SEQUENCE_TESTS, RIG_TEST(each_aligned_run_of_a_power_of_two_fills_every_grid_of_its_size),
      RIG_TEST(blocks_of_pixels_fill_a_finer_grid_together), RIG_TEST(errors_are_blue_noise_across_pixels),
      RIG_TEST(a_sample_is_uniform_within_a_pair_between_pairs_and_between_steps),
      RIG_TEST(within_one_pixel_pairs_are_independent), RIG_TEST(samples_are_spread_as_each_pixel_filter_is));

int main(void) { return rigs_run_on_cpu(&SEQUENCE_TESTS); }
