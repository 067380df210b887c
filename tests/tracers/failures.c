// A whole render on a device that runs out of memory, is lost, or has low limits. The driver's functions are replaced
// with ones that fail at each call in turn.
#include "light/blocks.h"
#include "light/showroom.h"
#include "tracers/tracing.h"
#include "vulkan/vulkan_device.h"

// The loop schedule's stages are set up as the wavefront's are, so one of them does.
#define FAILING_RIGS "@(*-wavefront|pipeline-loop)"

static GpuContext sound;
static int calls_left;

typedef struct {
    firn_scene *scene;
    firn_settings settings;
    const firn_image *expected;
} Job;

// A target for noise makes the render measure its film as well.
static Job job_begin(void) {
    rigs_only(FAILING_RIGS);
    const Showroom room = {1, .instanced = true};
    Job job = {showroom_scene(room), showroom_settings(room), nullptr};
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(grey(0.5)), ivec3(1, 0, 1), ivec3(1, 0, 1));
    blocks_place(job.scene, volume, firn_transform_identity());
    job.settings.size[0] = job.settings.size[1] = 8;
    job.settings.bounces = 1;
    job.settings.spp = 0;
    job.settings.noise = 0.5;
    job.expected = rigs_render(job.scene, job.settings);
    sound = *rigs_context();
    return job;
}

// The binding tables of the pipelines that the device keeps for the next render.
static uint64_t shelved_bytes(void) {
    const Shelf *shelf = &((VulkanDevice *)rigs_device())->shelf;
    uint64_t bytes = 0;
    for (size_t i = 0; i < shelf->count; i++) bytes += shelf->at[i].rays.table.size;
    return bytes;
}

// Renders on the device as the test has changed it, and then restores it. Only the whole picture or the error will do.
static bool job_fails(Job job, const char *cause) {
    firn_error error;
    GpuContext *context = rigs_context();
    firn_image *image = firn_render(rigs_device(), job.scene, &job.settings, &error);
    bool failed = !image, whole = image && same_bits(image, job.expected);
    firn_image_free(image);
    context->vk = sound.vk;
    context->adapter = sound.adapter;
    context->memory.cap = sound.memory.cap;
    assert_int_equal(context->memory.used, shelved_bytes());
    if (failed) assert_contains(error.message, cause);
    assert_true(failed || whole);
    return failed;
}

static void check_each_call(void (*spoil)(GpuFunctions *vk), const char *cause) {
    Job job = job_begin();
    int allowed = 0;
    do {
        calls_left = allowed++;
        spoil(&rigs_context()->vk);
    } while (job_fails(job, cause));
    assert_true(allowed > 3 && calls_left >= 0); // No failure went unnoticed.
}

static VkResult allocate_until_full(VkDevice device, const VkMemoryAllocateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    return calls_left-- > 0 ? sound.vk.AllocateMemory(device, info, allocator, memory) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void spoil_allocating(GpuFunctions *vk) { vk->AllocateMemory = allocate_until_full; }

TEST(running_out_of_memory_at_any_point_is_an_error) { check_each_call(spoil_allocating, "out of device memory"); }

static VkResult submit_until_lost(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    return calls_left-- > 0 ? sound.vk.QueueSubmit(queue, count, submits, fence) : VK_ERROR_DEVICE_LOST;
}

static VkResult wait_until_lost(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t time) {
    return calls_left-- > 0 ? sound.vk.WaitForFences(device, count, fences, all, time) : VK_ERROR_DEVICE_LOST;
}

static void spoil_working(GpuFunctions *vk) {
    vk->QueueSubmit = submit_until_lost;
    vk->WaitForFences = wait_until_lost;
}

TEST(losing_the_device_at_any_point_is_an_error) { check_each_call(spoil_working, "the device was lost"); }

TEST(a_cap_on_memory_is_named) {
    Job job = job_begin();
    rigs_context()->memory.cap = 1 << 19; // Less than the tables.
    assert_true(job_fails(job, "FIRN_DEVICE_MEMORY"));
}

static uint64_t largest_allocation;

static VkResult allocate_and_note(VkDevice device, const VkMemoryAllocateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    largest_allocation = gpu_max(largest_allocation, info->allocationSize);
    return calls_left-- == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY : sound.vk.AllocateMemory(device, info, allocator, memory);
}

TEST(a_worker_keeps_its_film_until_a_scene_needs_the_room) {
    Job job = job_begin();
    VulkanDevice *device = (VulkanDevice *)rigs_device();
    firn_settings larger = job.settings;
    larger.size[0] = 24;
    larger.bounces = 3;
    device->workers = 2;
    rigs_render(job.scene, larger);
    uint64_t held = device->context->memory.used;
    device->context->vk.AllocateMemory = allocate_and_note;
    calls_left = -1;
    largest_allocation = 0;
    assert_true(same_bits(rigs_render(job.scene, job.settings), job.expected));
    assert_int_equal(device->context->memory.used, held);
    assert_uint_in_range(largest_allocation, 1, GPU_STAGING_HALF);
    calls_left = 0;
    device->workers = 0;
    assert_false(job_fails(job, ""));
}

// Only the device's own ray tracing has these limits.
TEST(a_scene_past_the_devices_limits_is_refused_by_name) {
    Job job = job_begin();
    GpuRayLimits *limits = &rigs_context()->adapter.rays;
    bool limited = rigs_options().tracer != FIRN_TRACER_BVH;
    limits->max_geometries = 2;
    assert_int_equal(job_fails(job, "parts, and the device's ray tracing takes at most 2"), limited);
    limits->max_primitives = 100;
    assert_int_equal(job_fails(job, "primitives, and the device's ray tracing takes at most 100"), limited);
    limits->max_instances = 5;
    assert_int_equal(job_fails(job, "instances, and the device's ray tracing takes at most 5"), limited);
}

SUITE(FAILURE_TESTS, RIG_TEST(running_out_of_memory_at_any_point_is_an_error),
      RIG_TEST(losing_the_device_at_any_point_is_an_error), RIG_TEST(a_cap_on_memory_is_named),
      RIG_TEST(a_worker_keeps_its_film_until_a_scene_needs_the_room),
      RIG_TEST(a_scene_past_the_devices_limits_is_refused_by_name));
