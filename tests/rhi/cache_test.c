// Lavapipe caches nothing, so a driver of the test's own stands in: its cache is `held` bytes of FILLER.
#include <string.h>

#include "support/test.h"
#include "vulkan/rhi/gpu_cache.h"

enum { FILLER = 0x5a, SIZE = 1000 };

static size_t held;

static VkResult create_cache(VkDevice, const VkPipelineCacheCreateInfo *info, const VkAllocationCallbacks *,
                             VkPipelineCache *cache) {
    held = info->initialDataSize;
    for (size_t i = 0; i < held; i++) assert_int_equal(((const uint8_t *)info->pInitialData)[i], FILLER);
    *cache = (VkPipelineCache)&held;
    return VK_SUCCESS;
}

static VkResult read_cache(VkDevice, VkPipelineCache, size_t *size, void *data) {
    *size = held;
    if (data) memset(data, FILLER, held);
    return VK_SUCCESS;
}

// One run of the program, which adds to the cache. Returns the bytes that it started with.
static size_t run(GpuAdapter adapter, size_t added) {
    GpuContext context = {.adapter = adapter,
                          .vk = {.CreatePipelineCache = create_cache, .GetPipelineCacheData = read_cache}};
    firn_error error;
    assert_ok(gpu_cache_load(&context, &error), error);
    held += added;
    gpu_cache_save(&context);
    return held - added;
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
        cmocka_unit_test(the_cache_is_kept_for_the_same_device_and_driver),
        cmocka_unit_test(a_damaged_file_is_ignored_and_left_until_the_cache_grows),
        cmocka_unit_test(a_cache_past_its_limit_starts_afresh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
