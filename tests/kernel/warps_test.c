// The plain samplers against densities from geometry, and the test itself against samplers that are slightly wrong.
#include "kernel/scattering.h"
#include "support/chi_square.h"

static bool draw_disc(const void *, vec4 u, vec3 *drawn) {
    *drawn = vec3(0.5f + 0.5f * uniform_disc(u.xy), 0);
    return true;
}

static float disc_pdf(const void *, vec3 at) { return length(at.xy - 0.5f) < 0.5f ? 4 / PI : 0; }

TEST(a_disc_is_uniform) { assert_true(fits_on_square(draw_disc, disc_pdf, nullptr)); }

static bool draw_triangle(const void *, vec4 u, vec3 *drawn) {
    *drawn = vec3(uniform_triangle(u.xy), 0);
    return true;
}

static float triangle_pdf(const void *, vec3 at) { return at.x + at.y < 1 ? 2 : 0; }

TEST(a_triangle_is_uniform) { assert_true(fits_on_square(draw_triangle, triangle_pdf, nullptr)); }

static bool draw_cosine(const void *, vec4 u, vec3 *drawn) {
    *drawn = cosine_hemisphere(u.xy);
    return true;
}

// The context has the cosine's power, and the total.
static float cosine_pdf(const void *context, vec3 at) {
    vec2 shape = *(const vec2 *)context;
    return shape.y * (shape.x + 1) / (2 * PI) * powf(max(at.z, 0.0f), shape.x);
}

TEST(a_hemisphere_follows_the_cosine) { assert_true(fits_on_sphere(draw_cosine, cosine_pdf, &(vec2){1, 1})); }

TEST(a_slightly_wrong_pdf_is_caught) {
    assert_false(fits_on_sphere(draw_cosine, cosine_pdf, &(vec2){1.1f, 1}));
    assert_false(fits_on_sphere(draw_cosine, cosine_pdf, &(vec2){1, 0.995f}));
    assert_false(fits_counts((double[]){10000, 10000}, (double[]){10400, 9600}, 2));
}

static bool draw_cone(const void *depth, vec4 u, vec3 *drawn) {
    *drawn = uniform_cone(u.xy, *(const float *)depth);
    return true;
}

// Half the squared chord is 1 - cos.
static float cone_pdf(const void *context, vec3 at) {
    float depth = *(const float *)context;
    return square(length(at - vec3(0, 0, 1))) / 2 <= depth ? uniform_cone_pdf(depth) : 0;
}

TEST(a_cone_is_uniform_from_the_sun_s_width_to_the_whole_sphere) {
    const float depths[] = {1e-5f, 0.3f, 1, 2};
    for (size_t i = 0; i < COUNT_OF(depths); i++) assert_true(fits_on_sphere(draw_cone, cone_pdf, &depths[i]));
}

static bool draw_turn(const void *, vec4 u, vec3 *drawn) {
    *drawn = phase_sample(u.xy);
    return true;
}

static float turn_pdf(const void *, vec3 at) { return phase_evaluate(at.z); }

TEST(fog_turns_light_by_its_phase_function) { assert_true(fits_on_sphere(draw_turn, turn_pdf, nullptr)); }

static const vec4 WEIGHTS = {3, 0, 0.5f, 1.5f};

static bool draw_choice(const void *, vec4 u, vec3 *drawn) {
    Choice choice = choose_of_four(WEIGHTS, u.x);
    *drawn = vec3(((float)choice.index + u.y) / 4, choice.rest, 0);
    return choice.odds == WEIGHTS[choice.index] / 5;
}

static float choice_pdf(const void *, vec3 at) { return 4 * WEIGHTS[min((int)(4 * at.x), 3)] / 5; }

TEST(a_choice_follows_its_weights_and_leaves_a_uniform_number) {
    assert_true(fits_on_square(draw_choice, choice_pdf, nullptr));
    assert_int_equal(choose_of_four(vec4(0, 1, 0, 0), 0).index, 1);
    assert_int_equal(choose_of_four(vec4(0.1f, 0.7f, 0, 0), BELOW_ONE).index, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_is_uniform),
        cmocka_unit_test(a_triangle_is_uniform),
        cmocka_unit_test(a_hemisphere_follows_the_cosine),
        cmocka_unit_test(a_slightly_wrong_pdf_is_caught),
        cmocka_unit_test(a_cone_is_uniform_from_the_sun_s_width_to_the_whole_sphere),
        cmocka_unit_test(fog_turns_light_by_its_phase_function),
        cmocka_unit_test(a_choice_follows_its_weights_and_leaves_a_uniform_number),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
