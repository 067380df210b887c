#include <string.h>

#include "support/test.h"
#include "vulkan/rhi/gpu_binding_table.h"

static GpuTableLayout layout_for(uint32_t size, uint32_t alignment, uint32_t base, uint32_t misses, uint32_t hits) {
    GpuRayLimits limits = {.handle_size = size, .handle_alignment = alignment, .base_alignment = base};
    return gpu_table_layout(&limits, misses, hits);
}

TEST(handles_of_32_bytes_on_bases_of_64_are_laid_out_as_expected) {
    GpuTableLayout layout = layout_for(32, 32, 64, 3, 2);
    assert_int_equal(layout.stride, 32);
    assert_int_equal(layout.offsets[GPU_REGION_GENERATION], 0);
    assert_int_equal(layout.offsets[GPU_REGION_MISS], 64);
    assert_int_equal(layout.offsets[GPU_REGION_HIT], 192);
    assert_int_equal(layout.size, 256);
}

// The rules of vkCmdTraceRaysKHR, and that record i holds handle i, whose bytes are all i + 1.
static void check_table(uint32_t size, uint32_t alignment, uint32_t base, uint32_t misses, uint32_t hits) {
    GpuTableLayout layout = layout_for(size, alignment, base, misses, hits);
    const uint32_t counts[] = {1, misses, hits}, groups = 1 + misses + hits;
    uint8_t *handles = malloc(groups * size), *table = calloc(layout.size, 1);
    for (uint32_t i = 0; i < groups; i++) memset(handles + i * size, (int)i + 1, size);
    gpu_table_fill(&layout, handles, size, table);

    assert_int_equal(layout.stride % alignment, 0);
    for (uint32_t region = 0, group = 0; region < GPU_REGIONS; region++) {
        assert_int_equal(layout.offsets[region] % base, 0);
        assert_true(layout.offsets[region] + counts[region] * layout.stride <= layout.size);
        for (uint32_t i = 0; i < counts[region]; i++, group++)
            assert_memory_equal(table + layout.offsets[region] + i * layout.stride, handles + group * size, size);
    }
    free(handles);
    free(table);
}

// Vulkan allows any power of two up to 32 between handles and up to 64 between regions, which covers every vendor.
TEST(every_alignment_gives_a_valid_table) {
    for (uint32_t size = 16; size <= 64; size += 8)
        for (uint32_t alignment = 1; alignment <= 64; alignment *= 2)
            for (uint32_t base = 1; base <= 256; base *= 2)
                for (uint32_t counts = 0; counts < 4 * 6; counts++)
                    check_table(size, alignment, base, counts % 4, counts / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_of_32_bytes_on_bases_of_64_are_laid_out_as_expected),
        cmocka_unit_test(every_alignment_gives_a_valid_table),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
