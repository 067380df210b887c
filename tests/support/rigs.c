#include "support/rigs.h"

#include <fnmatch.h>
#include <string.h>

#include "cpu/cpu_device.h"
#include "support/pictures.h"
#include "vulkan/vulkan_device.h"

static const struct {
    const char *name;
    firn_device_options options;
    bool sanitized;
} RIGS[] = {
    {"cpu", {.type = FIRN_DEVICE_CPU}, true},
    {"bvh-wavefront", {FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_BVH}, true},
    {"bvh-loop", {FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_BVH, .schedule = FIRN_SCHEDULE_LOOP}, false},
    {"pipeline-wavefront", {FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_PIPELINE}, false},
    {"pipeline-loop", {FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_PIPELINE, .schedule = FIRN_SCHEDULE_LOOP}, true},
    {"query-wavefront", {FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_QUERY}, false},
    {"query-loop", {FIRN_DEVICE_VULKAN, .tracer = FIRN_TRACER_QUERY, .schedule = FIRN_SCHEDULE_LOOP}, false},
};

static struct {
    size_t index;
    firn_device *device;
    const DeviceCalls *own_calls;
    DeviceCalls calls; // With create_adjusted.
    const char *warnings;
} rig;

static struct {
    List(firn_scene *) scenes;
    List(firn_image *) images;
    Shot shot;
    firn_device *cpu;
    Adjustment *adjustment;
    bool specialised;
} test;

// The data modes would put a wavefront rig on the loop schedule, and a tree over instances needs at least one.
static void turn_on_features(Packed *packed) {
    if (packed->triangles.count + packed->shapes.count == 0) return;
    for (uint32_t i = 0; i < FEATURE_COUNT; i++)
        packed->features[i] |= i != FEATURE_DATA_MODE || rigs_options().schedule == FIRN_SCHEDULE_LOOP;
}

static Stage *create_adjusted(firn_device *device, Packed *packed, firn_error *error) {
    if (!test.specialised && !getenv("FIRN_SPECIALISE")) turn_on_features(packed);
    if (test.adjustment) test.adjustment(packed);
    return rig.own_calls->create(device, packed, error);
}

// Older versions of lavapipe cut long loops short.
static bool driver_suits(const GpuAdapter *adapter) {
    return adapter->driver_id != VK_DRIVER_ID_MESA_LLVMPIPE ||
           adapter->driver_version >= VK_MAKE_API_VERSION(0, 26, 0, 0);
}

static bool open_rig(size_t index, firn_error *error) {
    rig.index = index;
    rig.warnings = capture_warnings();
    rig.device = firn_device_open(&RIGS[index].options, error);
    if (!rig.device) return false;
    rig.own_calls = rig.device->calls;
    rig.calls = *rig.own_calls;
    rig.calls.create = create_adjusted;
    rig.device->calls = &rig.calls;
    if (!rigs_context()) return true;
    return driver_suits(&rigs_context()->adapter) || error_set(error, "the tests need lavapipe 26 or later");
}

// Prints the warnings since the last call, and returns 1 if there were any.
static int report_warnings(void) {
    bool warned = rig.warnings[0] != 0;
    fputs(rig.warnings, stderr);
    capture_warnings();
    return warned;
}

// Returns the number of failures.
static int run_rig(size_t index, const Suite *const *suites) {
    firn_error error;
    bool opened = open_rig(index, &error);
    // A real GPU may lack a tracer. Lavapipe, which the checks run on under validation, has all.
    bool skipped = !opened && !getenv("FIRN_VALIDATE") && strstr(error.message, "it lacks VK_KHR_ray_");
    int failures = !opened && !skipped;
    if (!opened) print_error("%s%s: %s\n", RIGS[index].name, skipped ? " is skipped" : "", error.message);
    for (; opened && *suites; suites++)
        failures += _cmocka_run_group_tests(RIGS[index].name, (*suites)->tests, (*suites)->count, nullptr, nullptr);
    firn_device_close(rig.device);
    return failures + report_warnings();
}

int rigs_run(const Suite *const *suites, int argc, char **argv) {
    if (argc > 2) cmocka_set_test_filter(argv[2]);
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(RIGS); i++) {
        if (argc > 1 ? fnmatch(argv[1], RIGS[i].name, FNM_EXTMATCH) != 0
                     : __has_feature(address_sanitizer) && !RIGS[i].sanitized)
            continue;
        failures += run_rig(i, suites);
    }
    return failures > 0;
}

int rigs_run_on_cpu(const Suite *suite) { return run_rig(0, (const Suite *[]){suite, nullptr}) > 0; }

int rigs_tidy(void **) {
    shot_end(&test.shot);
    for (size_t i = 0; i < test.scenes.count; i++) firn_scene_free(test.scenes.at[i]);
    for (size_t i = 0; i < test.images.count; i++) firn_image_free(test.images.at[i]);
    firn_device_close(test.cpu);
    free(test.scenes.at);
    free(test.images.at);
    test = (typeof(test)){};
    return -report_warnings();
}

firn_device *rigs_device(void) { return rig.device; }
firn_device_options rigs_options(void) { return RIGS[rig.index].options; }

GpuContext *rigs_context(void) {
    return rig.device && rigs_options().type == FIRN_DEVICE_VULKAN ? ((VulkanDevice *)rig.device)->context : nullptr;
}

firn_device *rigs_cpu(void) {
    firn_error error;
    if (!test.cpu) test.cpu = firn_device_open(&RIGS[0].options, &error);
    assert_ok(test.cpu, error);
    return test.cpu;
}

void rigs_only(const char *pattern) {
    if (fnmatch(pattern, RIGS[rig.index].name, FNM_EXTMATCH) != 0) skip();
}

void rigs_adjust(Adjustment *adjustment) { test.adjustment = adjustment; }
void rigs_specialise(void) { test.specialised = true; }

firn_scene *rigs_scene(void) {
    firn_error error;
    firn_scene *scene = firn_scene_create(&error);
    assert_ok(scene && list_push(&test.scenes, &error, scene), error);
    return scene;
}

firn_settings rigs_settings(const char *flags, ...) {
    static char text[2 * PATH_SIZE];
    int used = sprintf(text, "--size 8x8 --spp 16 --bounces 4 --env none --filter box --denoise off ");
    va_list arguments;
    va_start(arguments);
    vsnprintf(text + used, sizeof text - (size_t)used, flags, arguments);
    va_end(arguments);

    firn_error error;
    firn_settings settings = firn_settings_default();
    for (char *name = strtok(text, " "); name; name = strtok(nullptr, " "))
        assert_ok(firn_settings_set(&settings, name + strlen("--"), strtok(nullptr, " "), &error), error);
    return settings;
}

const Shot *rigs_shot(const firn_scene *scene, firn_settings settings) {
    firn_error error;
    shot_end(&test.shot);
    assert_ok(shot_begin(&test.shot, rig.device, scene, &settings, &error), error);
    return &test.shot;
}

static void assert_levels_agree(const firn_scene *scene, firn_settings settings) {
    settings.spp = 2;
    settings.time = firn_settings_default().time;
    settings.progress = nullptr;
    const firn_image *images[CPU_AVX512 + 1];
    for (CpuLevel level = CPU_PLAIN; level <= CPU_AVX512; level++) {
        firn_error error;
        firn_device *device = cpu_device_open_up_to(level, &error);
        assert_ok(device, error);
        images[level] = rigs_render_on(device, scene, settings);
        firn_device_close(device);
        assert_true(same_bits(images[level], images[CPU_PLAIN]));
    }
}

const firn_image *rigs_render(const firn_scene *scene, firn_settings settings) {
    if (!rigs_context()) assert_levels_agree(scene, settings);
    return rigs_render_on(rig.device, scene, settings);
}

const firn_image *rigs_render_on(firn_device *device, const firn_scene *scene, firn_settings settings) {
    firn_error error;
    return rigs_keep(firn_render(device, scene, &settings, &error), &error);
}

firn_image *rigs_keep(firn_image *image, firn_error *error) {
    assert_ok(image && list_push(&test.images, error, image), *error);
    return image;
}
