// Runs the same tests on every rig: the CPU, and Vulkan with each tracer in each schedule.
//
// A Vulkan rig compiles its shaders with every feature on, so that all scenes share them. With FIRN_SPECIALISE set,
// each scene gets its own, as outside the tests. No test may cause a warning, which is what a message of the validation
// layer is.
#pragma once

#include "render/shot.h"
#include "support/test.h"
#include "vulkan/rhi/gpu_context.h"

typedef struct {
    const struct CMUnitTest *tests;
    size_t count;
} Suite;

// SUITE(NAME, RIG_TEST(one), RIG_TEST(another)); defines a Suite.
#define RIG_TEST(name) cmocka_unit_test_teardown(name, rigs_tidy)
#define SUITE(name, ...)                                                                                               \
    static const struct CMUnitTest name##_LIST[] = {__VA_ARGS__};                                                      \
    const Suite name = {name##_LIST, COUNT_OF(name##_LIST)}

// A program's `main`. `suites` ends with null. Two arguments may narrow the run, each a pattern as in the shell: rigs,
// such as "cpu" or "query-*", and tests. Under the sanitizers, the default is the CPU and two of the Vulkan rigs.
int rigs_run(const Suite *const *suites, int argc, char **argv);
// For tests of kernels, which need a packed scene and no GPU.
int rigs_run_on_cpu(const Suite *suite);
int rigs_tidy(void **state);

// Those of the rig that is running.
firn_device *rigs_device(void);
firn_device_options rigs_options(void);
GpuContext *rigs_context(void); // Null on the CPU.
// A plain CPU device to compare with, until the test ends.
firn_device *rigs_cpu(void);
// Skips the test on rigs whose names do not match the pattern, such as "!(cpu)" or "@(cpu|*-loop)".
void rigs_only(const char *pattern);

// Changes the packed scene before it reaches the device, for the rest of the test. Null ends that.
typedef void Adjustment(Packed *packed);
void rigs_adjust(Adjustment *adjustment);
// Compiles only the features that each scene uses, as outside the tests, for the rest of the test.
void rigs_specialise(void);

// The scenes, shots and pictures below are freed when the test ends.
firn_scene *rigs_scene(void);
// Flags as on the command line, each with a value, after "--size 8x8 --spp 16 --bounces 4 --env none --filter box".
// Texts in the settings hold until the next call.
[[gnu::format(printf, 1, 2)]] firn_settings rigs_settings(const char *flags, ...);
// The scene packed and set up on the device, with no sample taken. It holds until the next call.
const Shot *rigs_shot(const firn_scene *scene, firn_settings settings);
// Fails the test with the error where there is no image.
firn_image *rigs_keep(firn_image *image, firn_error *error);
// On the CPU, also checks that the first samples have the same bits in 1, 8 and 16 lanes.
const firn_image *rigs_render(const firn_scene *scene, firn_settings settings);
const firn_image *rigs_render_on(firn_device *device, const firn_scene *scene, firn_settings settings);
#define RENDER(scene, ...) rigs_render(scene, rigs_settings(__VA_ARGS__))
