#include <string.h>

#include "rhi/rig.h"

enum { MIB = 1 << 20 };

static uint8_t *random_bytes(size_t size, uint64_t seed) {
    uint64_t *words = malloc(size + sizeof *words);
    for (size_t i = 0; i <= size / sizeof *words; i++) words[i] = random_bits(&seed);
    return (uint8_t *)words;
}

TEST(an_array_larger_than_the_staging_buffer_comes_back_unchanged) {
    enum { SIZE = 5 * GPU_STAGING_HALF / 2 + 13, OFFSET = 7, PATCH = 100 };
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    uint8_t *sent = random_bytes(SIZE, 1), *received = malloc(SIZE);
    GpuBuffer buffer = rig_buffer(&rig, GPU_MEMORY_DEVICE, OFFSET + SIZE);
    assert_works(&rig, gpu_upload(&rig.staging, &buffer, OFFSET, sent, SIZE, &rig.error));
    memset(sent + SIZE - PATCH, 0xab, PATCH);
    assert_works(&rig,
                 gpu_upload(&rig.staging, &buffer, OFFSET + SIZE - PATCH, sent + SIZE - PATCH, PATCH, &rig.error));
    assert_works(&rig, gpu_download(&rig.staging, &buffer, OFFSET, received, SIZE, &rig.error));
    assert_int_equal(memcmp(sent, received, SIZE), 0);
    free(sent);
    free(received);
    gpu_buffer_destroy(rig.context, &buffer);
    rig_close(&rig);
}

static void read_arena(Rig *rig, VkDeviceAddress address, void *data, size_t size) {
    for (size_t i = 0; i < rig->arena.blocks.count; i++) {
        const GpuBuffer *block = &rig->arena.blocks.at[i];
        if (address < block->address || address + size > block->address + block->size) continue;
        assert_works(rig, gpu_download(&rig->staging, block, address - block->address, data, size, &rig->error));
        return;
    }
    fail_msg("the array is in no block");
}

TEST(an_arena_keeps_thousands_of_arrays_aligned_and_intact_in_few_blocks) {
    enum { ARRAYS = 3000, SMALL = 8000, LARGE = 5 * MIB, CHECKED_EVERY = 25 };
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    uint8_t *source = random_bytes(LARGE + ARRAYS, 2), *received = malloc(LARGE);
    VkDeviceAddress addresses[ARRAYS];
    size_t sizes[ARRAYS], total = 0;
    uint64_t seed = 3;
    for (size_t i = 0; i < ARRAYS; i++) {
        sizes[i] = i == 0 ? 0 : i % 500 == 0 ? LARGE : random_bits(&seed) % SMALL;
        addresses[i] = rig_upload(&rig, source + i, sizes[i]);
        assert_int_equal(addresses[i] % 256, 0);
        total += sizes[i];
    }
    assert_uint_in_range(rig.arena.blocks.count, 1, 16);
    assert_uint_in_range(rig.context->memory.used, total, total * 3 / 2);
    for (size_t i = 0; i < ARRAYS; i += CHECKED_EVERY) {
        read_arena(&rig, addresses[i], received, sizes[i]);
        assert_int_equal(memcmp(received, source + i, sizes[i]), 0);
    }
    free(source);
    free(received);
    rig_close(&rig);
}

TEST(the_cap_counts_device_memory_that_is_held) {
    Rig rig;
    setenv("FIRN_DEVICE_MEMORY", "8", true);
    rig_open(&rig, GPU_RAYS_NONE);
    unsetenv("FIRN_DEVICE_MEMORY");
    GpuBuffer first = rig_buffer(&rig, GPU_MEMORY_DEVICE, 5 * MIB), second;
    GpuBuffer mapped = rig_buffer(&rig, GPU_MEMORY_UPLOAD, 9 * MIB);
    assert_int_equal(gpu_memory_available(rig.context), 3 * MIB);
    assert_false(gpu_buffer_create(rig.context, GPU_MEMORY_DEVICE, 4 * MIB, &second, &rig.error));
    assert_contains(rig.error.message, "out of device memory: 4.0 MiB more are needed");
    assert_contains(rig.error.message, "5.0 of the 8 MiB that FIRN_DEVICE_MEMORY allows");

    gpu_buffer_destroy(rig.context, &first);
    second = rig_buffer(&rig, GPU_MEMORY_DEVICE, 4 * MIB);
    assert_int_equal(rig.context->memory.peak, 5 * MIB);
    gpu_buffer_destroy(rig.context, &second);
    gpu_buffer_destroy(rig.context, &mapped);
    rig_close(&rig);
}

static VkResult refuse_memory(VkDevice, const VkMemoryAllocateInfo *, const VkAllocationCallbacks *, VkDeviceMemory *) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

TEST(buffers_that_the_device_cannot_hold_are_refused) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    GpuBuffer buffer;
    assert_false(gpu_buffer_create(rig.context, GPU_MEMORY_DEVICE, rig.context->adapter.max_allocation + 1, &buffer,
                                   &rig.error));
    assert_contains(rig.error.message, "in one allocation");
    rig.context->vk.AllocateMemory = refuse_memory;
    assert_false(gpu_buffer_create(rig.context, GPU_MEMORY_DEVICE, MIB, &buffer, &rig.error));
    assert_contains(rig.error.message, "out of device memory");
    assert_null(buffer.handle);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_larger_than_the_staging_buffer_comes_back_unchanged),
        cmocka_unit_test(an_arena_keeps_thousands_of_arrays_aligned_and_intact_in_few_blocks),
        cmocka_unit_test(the_cap_counts_device_memory_that_is_held),
        cmocka_unit_test(buffers_that_the_device_cannot_hold_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
