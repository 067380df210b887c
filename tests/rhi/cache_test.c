// Lavapipe caches nothing, so a driver of the test's own stands in. Its pipelines are bytes: a cache is a count of each
// value, and merging takes the greater.
#include <string.h>

#include "support/test.h"
#include "vulkan/rhi/gpu_cache.h"

enum { KINDS = 2, SIZE = 1000 };

struct VkPipelineCache_T {
    size_t counts[KINDS];
};

static VkResult create_cache(VkDevice, const VkPipelineCacheCreateInfo *info, const VkAllocationCallbacks *,
                             VkPipelineCache *cache) {
    *cache = calloc(1, sizeof **cache);
    const uint8_t *data = info->pInitialData;
    for (size_t i = 0; i < info->initialDataSize; i++) {
        assert_uint_in_range(data[i], 0, KINDS - 1);
        (*cache)->counts[data[i]]++;
    }
    return VK_SUCCESS;
}

static void destroy_cache(VkDevice, VkPipelineCache cache, const VkAllocationCallbacks *) { free(cache); }

static VkResult merge_caches(VkDevice, VkPipelineCache cache, uint32_t, const VkPipelineCache *other) {
    for (int i = 0; i < KINDS; i++)
        if ((*other)->counts[i] > cache->counts[i]) cache->counts[i] = (*other)->counts[i];
    return VK_SUCCESS;
}

static VkResult read_cache(VkDevice, VkPipelineCache cache, size_t *size, void *data) {
    *size = cache->counts[0] + cache->counts[1];
    if (data) memset(memset(data, 1, *size), 0, cache->counts[0]);
    return VK_SUCCESS;
}

static GpuContext start(GpuAdapter adapter) {
    GpuContext context = {.adapter = adapter,
                          .vk = {.CreatePipelineCache = create_cache,
                                 .DestroyPipelineCache = destroy_cache,
                                 .MergePipelineCaches = merge_caches,
                                 .GetPipelineCacheData = read_cache}};
    firn_error error;
    assert_ok(gpu_cache_load(&context, &error), error);
    return context;
}

static void compile(GpuContext *context, int kind, size_t added) {
    context->cache.handle->counts[kind] += added;
    gpu_cache_save(context);
}

// One run of the program, which adds to the cache. Returns the bytes that it started with.
static size_t run(GpuAdapter adapter, size_t added) {
    GpuContext context = start(adapter);
    size_t held = context.cache.handle->counts[0] + context.cache.handle->counts[1];
    compile(&context, 0, added);
    free(context.cache.handle);
    return held;
}

TEST(processes_that_run_side_by_side_share_what_they_compile) {
    GpuAdapter adapter = {.uuid = {5}};
    GpuContext first = start(adapter), second = start(adapter);
    compile(&first, 0, SIZE);
    compile(&second, 1, 7);
    assert_int_equal(run(adapter, 0), SIZE + 7);
    gpu_cache_refresh(&first);
    assert_int_equal(first.cache.handle->counts[1], 7);
    free(first.cache.handle);
    free(second.cache.handle);
}

TEST(the_cache_is_kept_for_the_same_device_and_driver) {
    assert_int_equal(run((GpuAdapter){.uuid = {1}}, SIZE), 0);
    assert_int_equal(run((GpuAdapter){.uuid = {2}}, 1), 0);
    assert_int_equal(run((GpuAdapter){.uuid = {1}, .driver_id = VK_DRIVER_ID_MESA_RADV}, 1), 0);
    assert_int_equal(run((GpuAdapter){.uuid = {1}, .driver_version = 2}, 0), 0);
    assert_int_equal(run((GpuAdapter){.uuid = {1}}, 0), SIZE);
}

TEST(a_damaged_file_is_ignored_and_left_until_the_cache_grows) {
    GpuAdapter adapter = {.uuid = {3}};
    char path[PATH_SIZE];
    firn_error error;
    Bytes intact, after;
    run(adapter, SIZE);
    assert_true(gpu_cache_path(&adapter, path));
    assert_ok(file_read(path, &intact, &error), error);
    ((uint8_t *)intact.data)[SIZE / 2] ^= 1;

    const size_t lengths[] = {0, 5, SIZE / 4, intact.size};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_int_equal(rename(scratch_file("damaged", intact.data, lengths[i]), path), 0);
        assert_int_equal(run(adapter, 0), 0);
        assert_ok(file_read(path, &after, &error), error);
        assert_int_equal(after.size, lengths[i]);
        bytes_free(&after);
    }
    bytes_free(&intact);
}

TEST(a_cache_past_its_limit_starts_afresh) {
    GpuAdapter adapter = {.uuid = {4}};
    run(adapter, SIZE);
    assert_int_equal(run(adapter, GPU_MAX_CACHE_SIZE), SIZE);
    assert_int_equal(run(adapter, 0), 0);
}

int main(void) {
    setenv("XDG_CACHE_HOME", scratch_path("cache"), true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(processes_that_run_side_by_side_share_what_they_compile),
        cmocka_unit_test(the_cache_is_kept_for_the_same_device_and_driver),
        cmocka_unit_test(a_damaged_file_is_ignored_and_left_until_the_cache_grows),
        cmocka_unit_test(a_cache_past_its_limit_starts_afresh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
