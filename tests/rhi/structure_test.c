// Acceleration structures on devices unlike lavapipe: with lower limits, other alignments and too little memory.
#include "rhi/rig.h"
#include "vulkan/rhi/gpu_top_level.h"

enum { SHAPES = 6 };

// Two squares in each of several shapes, and a placement of each shape.
typedef struct {
    Rig rig;
    GpuGeometry geometries[2];
    uint32_t custom_index;
} Scene;

static void scene_open(Scene *scene) {
    *scene = (Scene){};
    rig_open(&scene->rig, GPU_RAYS_QUERY);
    for (int i = 0; i < 2; i++) scene->geometries[i] = rig_square(&scene->rig, i, 0, true);
}

// Builds both levels and destroys them. Whether or not that works, nothing may be left.
static bool scene_builds(Scene *scene) {
    Rig *rig = &scene->rig;
    uint64_t used = rig->context->memory.used;
    GpuShape shapes[SHAPES];
    GpuPlacement placements[SHAPES];
    for (int i = 0; i < SHAPES; i++) shapes[i] = (GpuShape){scene->geometries, 2};
    GpuBottomLevels bottoms;
    GpuTopLevel top;
    bool built = gpu_bottom_levels_build(&rig->staging, &(GpuBottomParams){.shapes = shapes, .count = SHAPES}, &bottoms,
                                         &rig->error);
    if (built) {
        for (int i = 0; i < SHAPES; i++)
            placements[i] = (GpuPlacement){.transform = {{1}, {0, 1}, {0, 0, 1}},
                                           .bottom = bottoms.at[i].address,
                                           .custom_index = scene->custom_index};
        built = gpu_top_level_build(&rig->staging, &(GpuTopParams){.placements = placements, .count = SHAPES}, &top,
                                    &rig->error);
        if (built) gpu_top_level_destroy(&top);
        gpu_bottom_levels_destroy(&bottoms);
    }
    assert_int_equal(rig->context->memory.used, used);
    return built;
}

static void expect_failure(Scene *scene, const char *cause) {
    assert_false(scene_builds(scene));
    assert_contains(scene->rig.error.message, cause);
}

TEST(a_scene_is_built_at_each_limit_and_refused_past_it) {
    Scene scene;
    scene_open(&scene);
    GpuRayLimits *limits = &scene.rig.context->adapter.rays;
    limits->max_geometries = 1;
    limits->max_primitives = 3;
    limits->max_instances = SHAPES - 1;
    scene.custom_index = 1 << 24;
    expect_failure(&scene, "2 parts, and the device's ray tracing takes at most 1");
    limits->max_geometries++;
    expect_failure(&scene, "4 primitives, and the device's ray tracing takes at most 3");
    limits->max_primitives++;
    expect_failure(&scene, "6 instances, and the device's ray tracing takes at most 5");
    limits->max_instances++;
    expect_failure(&scene, "custom index 16777216");
    scene.custom_index--;
    assert_works(&scene.rig, scene_builds(&scene));
    scene.geometries[1].boxes = scene.geometries[1].vertices;
    expect_failure(&scene, "both triangles and boxes");
    rig_close(&scene.rig);
}

static GpuFunctions real;
static int calls_left;

static VkResult allocate_until_full(VkDevice device, const VkMemoryAllocateInfo *info,
                                    const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory) {
    return calls_left-- > 0 ? real.AllocateMemory(device, info, callbacks, memory) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

TEST(running_out_of_memory_at_any_step_leaves_nothing_behind) {
    Scene scene;
    scene_open(&scene);
    real = scene.rig.context->vk;
    scene.rig.context->vk.AllocateMemory = allocate_until_full;
    int allowed = 0;
    for (calls_left = 0; !scene_builds(&scene); calls_left = ++allowed)
        assert_contains(scene.rig.error.message, "out of device memory");
    assert_true(allowed > 0);
    rig_close(&scene.rig);
}

static VkResult submit_until_lost(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    return calls_left-- > 0 ? real.QueueSubmit(queue, count, submits, fence) : VK_ERROR_DEVICE_LOST;
}

TEST(losing_the_device_during_a_build_is_an_error) {
    // The upload, the build, the compaction and the instances are a submission each.
    for (int allowed = 1; allowed <= 3; allowed++) {
        Scene scene;
        scene_open(&scene);
        real = scene.rig.context->vk;
        scene.rig.context->vk.QueueSubmit = submit_until_lost;
        calls_left = allowed;
        expect_failure(&scene, "the device was lost");
        rig_close(&scene.rig);
    }
}

// Three times a power of two, so that a page boundary seldom meets it by chance.
enum { ODD_ALIGNMENT = 3 * 4096 };

static void check_scratch(VkCommandBuffer buffer, uint32_t count,
                          const VkAccelerationStructureBuildGeometryInfoKHR *builds,
                          const VkAccelerationStructureBuildRangeInfoKHR *const *ranges) {
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(builds[i].scratchData.deviceAddress % ODD_ALIGNMENT, 0);
        assert_true(i == 0 || builds[i].scratchData.deviceAddress > builds[i - 1].scratchData.deviceAddress);
        calls_left--;
    }
    real.CmdBuildAccelerationStructuresKHR(buffer, count, builds, ranges);
}

TEST(scratch_follows_the_alignment_of_the_device) {
    Scene scene;
    scene_open(&scene);
    real = scene.rig.context->vk;
    scene.rig.context->vk.CmdBuildAccelerationStructuresKHR = check_scratch;
    scene.rig.context->adapter.rays.scratch_alignment = ODD_ALIGNMENT;
    calls_left = SHAPES + 1;
    assert_works(&scene.rig, scene_builds(&scene));
    assert_int_equal(calls_left, 0);
    rig_close(&scene.rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_built_at_each_limit_and_refused_past_it),
        cmocka_unit_test(running_out_of_memory_at_any_step_leaves_nothing_behind),
        cmocka_unit_test(losing_the_device_during_a_build_is_an_error),
        cmocka_unit_test(scratch_follows_the_alignment_of_the_device),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
