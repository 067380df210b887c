// The kernels' own transcendental functions, against the C library's in double precision.
#include "kernel/algebra.h"
#include "support/test.h"

enum { STEPS = 200'000 };

static const double ROUNDINGS = 3 * 0x1p-23;

static float step_between(double from, double to, int i) { return (float)(from + (to - from) * i / STEPS); }

TEST(exp_is_precise_over_all_normal_floats_and_zero_below) {
    for (int i = 0; i <= STEPS; i++) {
        float x = step_between(-86.9, 88, i);
        assert_true(fabs((double)exp(x) / exp((double)x) - 1) < ROUNDINGS);
    }
    assert_true(exp(0.0f) == 1 && exp(-100.0f) == 0 && exp(-INFINITY) == 0);
    assert_true(isnan(exp(NAN)));
}

TEST(log_is_precise_near_one_and_far_from_it) {
    for (int i = 0; i <= STEPS; i++) {
        float far = (float)exp((double)step_between(-87, 88, i)), near = step_between(0.5, 2, i);
        assert_true(fabs((double)log(far) - log((double)far)) <= ROUNDINGS * fabs(log((double)far)));
        assert_true(fabs((double)log(near) - log((double)near)) <= ROUNDINGS * fabs(log((double)near)));
    }
}

TEST(cos_is_as_precise_as_its_angle) {
    for (int i = 0; i <= STEPS; i++) {
        float x = step_between(-20, 20, i);
        assert_true(fabs((double)cos(x) - cos((double)x)) < ROUNDINGS * fmax(fabs((double)x), 1));
    }
}

TEST(atan_is_precise_all_around) {
    for (int i = 0; i <= STEPS; i++) {
        double angle = (double)step_between(-3.14159, 3.14159, i), radius = pow(10, i % 41 - 20);
        float x = (float)(radius * cos(angle)), y = (float)(radius * sin(angle));
        assert_true(fabs((double)atan(y, x) - atan2((double)y, (double)x)) <= ROUNDINGS * fabs(angle));
    }
    assert_true(atan(0.0f, 0.0f) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_is_precise_over_all_normal_floats_and_zero_below),
        cmocka_unit_test(log_is_precise_near_one_and_far_from_it),
        cmocka_unit_test(cos_is_as_precise_as_its_angle),
        cmocka_unit_test(atan_is_precise_all_around),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
