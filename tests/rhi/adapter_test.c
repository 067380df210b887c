#include <string.h>

#include "rhi/rig.h"

TEST(lavapipe_is_a_usable_software_adapter_with_both_tracers) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    const GpuAdapter *adapter = &rig.context->adapter;
    assert_string_equal(adapter->unusable, "");
    assert_int_equal(adapter->type, GPU_SOFTWARE);
    assert_contains(adapter->driver, "Mesa");
    assert_true(adapter->features.ray_pipeline && adapter->features.ray_query);
    assert_true(adapter->budget <= adapter->memory);

    // The least that the Vulkan specification allows.
    assert_true(adapter->max_allocation >= 1 << 30);
    assert_true(adapter->rays.max_instances >= (1 << 24) - 1 && adapter->rays.max_recursion >= 1);
    assert_null(rig.context->vk.CmdTraceRaysKHR);
    assert_null(rig.context->vk.CreateAccelerationStructureKHR);
    rig_close(&rig);
}

static void expect_refusal(const Rig *rig, const GpuAdapter *adapter, GpuRays rays, const char *cause) {
    firn_error error;
    assert_null(
        gpu_context_open(&(GpuContextParams){.instance = rig->instance, .adapter = adapter, .rays = rays}, &error));
    assert_contains(error.message, adapter->name);
    assert_contains(error.message, cause);
}

static PFN_vkGetPhysicalDeviceFeatures2 read_real_features;

static void read_features_without_int64(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features) {
    read_real_features(device, features);
    features->features.shaderInt64 = false;
}

TEST(a_device_that_cannot_open_says_why) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    GpuAdapter plain = rig.context->adapter;
    plain.features = (GpuFeatures){};
    expect_refusal(&rig, &plain, GPU_RAYS_PIPELINE, "VK_KHR_ray_tracing_pipeline");
    expect_refusal(&rig, &plain, GPU_RAYS_QUERY, "VK_KHR_ray_query");

    const char *bad_caps[] = {"2G", "-1", "0", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad_caps); i++) {
        setenv("FIRN_DEVICE_MEMORY", bad_caps[i], true);
        expect_refusal(&rig, &plain, GPU_RAYS_NONE, "not a whole number of MiB");
    }
    unsetenv("FIRN_DEVICE_MEMORY");

    GpuAdapters adapters;
    read_real_features = rig.instance->vk.GetPhysicalDeviceFeatures2;
    rig.instance->vk.GetPhysicalDeviceFeatures2 = read_features_without_int64;
    assert_works(&rig, gpu_adapters_list(rig.instance, &adapters, &rig.error));
    expect_refusal(&rig, &adapters.at[0], GPU_RAYS_NONE, "lacks the feature shaderInt64");
    rig_close(&rig);
}

TEST(ray_units_are_told_from_emulation) {
    const GpuFeatures pipeline = {.ray_pipeline = true}, both = {.ray_pipeline = true, .ray_query = true};
    const GpuFeatures recent = {.ray_pipeline = true, .ray_query = true, .shading_rate = true};
    const struct {
        GpuAdapter adapter;
        const char *reason;
    } cases[] = {
        {{.type = GPU_DISCRETE, .driver_id = VK_DRIVER_ID_NVIDIA_PROPRIETARY, .features = recent},
         "has ray-tracing units"},
        {{.type = GPU_DISCRETE, .driver_id = VK_DRIVER_ID_NVIDIA_PROPRIETARY, .features = pipeline},
         "without ray query"},
        {{.type = GPU_INTEGRATED, .driver_id = VK_DRIVER_ID_MESA_RADV, .features = recent}, "has ray-tracing units"},
        {{.type = GPU_DISCRETE, .driver_id = VK_DRIVER_ID_MESA_RADV, .features = both}, "before RDNA 2"},
        {{.type = GPU_SOFTWARE, .driver_id = VK_DRIVER_ID_MESA_LLVMPIPE, .features = both}, "software"},
        {{.type = GPU_INTEGRATED, .driver_id = VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA}, "no ray tracing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *reason;
        assert_int_equal(gpu_has_ray_units(&cases[i].adapter, &reason), strstr(cases[i].reason, "units") != nullptr);
        assert_contains(reason, cases[i].reason);
    }
}

TEST(device_nodes_give_the_likely_cause_of_a_missing_driver) {
    scratch_file("nvidia/nvidiactl", "", 0);
    scratch_file("mesa/dri/renderD128", "", 0);
    assert_contains(gpu_missing_driver_cause(scratch_path("nvidia")), "NVIDIA_DRIVER_CAPABILITIES");
    assert_contains(gpu_missing_driver_cause(scratch_path("mesa")), "Mesa");
    assert_null(gpu_missing_driver_cause(scratch_path("empty")));
}

static void expect_no_instance_with_empty(const char *variable, const char *cause) {
    const char *value = getenv(variable);
    char *before = value ? strdup(value) : nullptr;
    firn_error error;
    setenv(variable, scratch_path("absent"), true);
    assert_null(gpu_instance_open(&error));
    assert_contains(error.message, cause);
    assert_int_equal(before ? setenv(variable, before, true) : unsetenv(variable), 0);
    free(before);
}

TEST(a_missing_driver_or_layer_is_an_error) {
    expect_no_instance_with_empty("VK_DRIVER_FILES", "no Vulkan driver was found");
    expect_no_instance_with_empty("VK_LAYER_PATH", "VK_LAYER_KHRONOS_validation is not installed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lavapipe_is_a_usable_software_adapter_with_both_tracers),
        cmocka_unit_test(a_device_that_cannot_open_says_why),
        cmocka_unit_test(ray_units_are_told_from_emulation),
        cmocka_unit_test(device_nodes_give_the_likely_cause_of_a_missing_driver),
        cmocka_unit_test(a_missing_driver_or_layer_is_an_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
