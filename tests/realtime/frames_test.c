#include "realtime/overhead.h"

int main(int argc, char **argv) {
    const Suite *const suites[] = {&SHADOW_TESTS, &LIGHTING_TESTS, &MOTION_TESTS, &VISIBILITY_TESTS, nullptr};
    // A frame runs the same passes in either schedule.
    char *rigs = __has_feature(address_sanitizer) ? "@(cpu|bvh-wavefront)" : "@(cpu|*-wavefront)";
    return argc > 1 ? rigs_run(suites, argc, argv) : rigs_run(suites, 2, (char *[]){argv[0], rigs});
}
