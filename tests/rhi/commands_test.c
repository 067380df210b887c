#include "rhi/rig.h"

TEST(submissions_run_in_order_while_the_host_runs_ahead) {
    enum { STEPS = 10, WORD = sizeof(uint32_t), VALUE = 42 };
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    GpuBuffer words = rig_buffer(&rig, GPU_MEMORY_READBACK, (STEPS + 1) * WORD);
    assert_works(&rig, gpu_begin(rig.commands, &rig.error));
    gpu_fill(rig.commands, &words, 0, WORD, VALUE);
    for (uint64_t i = 0; i < STEPS; i++) {
        assert_works(&rig, gpu_begin(rig.commands, &rig.error));
        gpu_copy(rig.commands, &words, &words, (VkBufferCopy){i * WORD, (i + 1) * WORD, WORD});
        assert_int_equal(gpu_submit(rig.commands, &rig.error), i + 2);
    }
    assert_int_equal(rig.commands->submitted - rig.commands->finished, GPU_SUBMISSIONS);
    assert_works(&rig, gpu_wait_all(rig.commands, &rig.error));
    assert_int_equal(((uint32_t *)words.mapped)[STEPS], VALUE);
    gpu_buffer_destroy(rig.context, &words);
    rig_close(&rig);
}

TEST(a_temporary_buffer_lasts_until_its_submission_ends) {
    enum { SIZE = 4096 };
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    GpuBuffer buffer = rig_buffer(&rig, GPU_MEMORY_DEVICE, SIZE);
    assert_works(&rig, gpu_begin(rig.commands, &rig.error));
    gpu_fill(rig.commands, &buffer, 0, VK_WHOLE_SIZE, 0);
    assert_works(&rig, gpu_destroy_later(rig.commands, &buffer, &rig.error));
    GpuTicket ticket = gpu_submit(rig.commands, &rig.error);
    assert_int_equal(rig.context->memory.used, SIZE);
    assert_works(&rig, gpu_wait(rig.commands, ticket, &rig.error));
    assert_int_equal(rig.context->memory.used, 0);
    rig_close(&rig);
}

TEST(validation_reports_a_missing_barrier) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    const char *warnings = capture_warnings();
    GpuBuffer buffer = rig_buffer(&rig, GPU_MEMORY_DEVICE, 64);
    assert_works(&rig, gpu_begin(rig.commands, &rig.error));
    for (uint32_t word = 0; word < 2; word++) gpu_fill(rig.commands, &buffer, 0, VK_WHOLE_SIZE, word);
    assert_works(&rig, gpu_destroy_later(rig.commands, &buffer, &rig.error));
    firn_set_warning_handler(nullptr, nullptr);
    assert_contains(warnings, "Vulkan validation: SYNC-HAZARD-WRITE-AFTER-WRITE");
    assert_int_equal(atomic_exchange(&rig.instance->validation_messages, 0), 1);
    rig_close(&rig);
}

// Timestamp i comes i * i ticks after the first, on a counter of 36 bits that is about to wrap.
static VkResult read_square_times(VkDevice, VkQueryPool, uint32_t, uint32_t count, size_t, void *data, VkDeviceSize,
                                  VkQueryResultFlags) {
    for (uint64_t i = 0; i < count; i++) ((uint64_t *)data)[i] = (i * i - 2) % (1ULL << 36);
    return VK_SUCCESS;
}

TEST(marks_charge_each_interval_to_its_stage) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    rig.context->vk.GetQueryPoolResults = read_square_times;
    rig.context->adapter.timestamp_bits = 36;
    rig.context->adapter.limits.timestampPeriod = 1e9f;
    assert_works(&rig, gpu_begin(rig.commands, &rig.error));
    gpu_mark(rig.commands, 2);
    gpu_mark(rig.commands, 5);
    gpu_mark(rig.commands, 2);
    GpuTicket ticket = gpu_submit(rig.commands, &rig.error);
    assert_works(&rig, gpu_wait(rig.commands, ticket, &rig.error));
    assert_near(rig.commands->stage_seconds[2], (1 - 0) + (9 - 4), 1e-9);
    assert_near(rig.commands->stage_seconds[5], 4 - 1, 1e-9);
    assert_near(gpu_seconds(rig.commands, ticket), 16, 1e-9);
    rig_close(&rig);
}

TEST(marks_past_the_limit_are_ignored) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    assert_works(&rig, gpu_begin(rig.commands, &rig.error));
    for (int i = 0; i < GPU_MAX_MARKS + 10; i++) gpu_mark(rig.commands, i >= GPU_MAX_MARKS);
    assert_works(&rig, gpu_wait_all(rig.commands, &rig.error));
    assert_true(rig.commands->stage_seconds[0] > 0 && rig.commands->stage_seconds[0] <= gpu_seconds(rig.commands, 1));
    assert_true(rig.commands->stage_seconds[1] == 0);
    rig_close(&rig);
}

static VkResult lose_on_submit(VkQueue, uint32_t, const VkSubmitInfo *, VkFence) { return VK_ERROR_DEVICE_LOST; }
static VkResult lose_on_wait(VkDevice, uint32_t, const VkFence *, VkBool32, uint64_t) { return VK_ERROR_DEVICE_LOST; }

TEST(a_lost_device_fails_every_later_call_and_still_closes) {
    for (int at_submit = 0; at_submit < 2; at_submit++) {
        Rig rig;
        rig_open(&rig, GPU_RAYS_NONE);
        if (at_submit) rig.context->vk.QueueSubmit = lose_on_submit;
        if (!at_submit) rig.context->vk.WaitForFences = lose_on_wait;
        uint32_t word = 1;
        rig_upload(&rig, &word, sizeof word);
        const GpuBuffer *block = &rig.arena.blocks.at[0];
        firn_error errors[4];
        assert_false(gpu_download(&rig.staging, block, 0, &word, sizeof word, &errors[0]));
        assert_false(gpu_upload(&rig.staging, block, 0, &word, sizeof word, &errors[1]));
        assert_false(gpu_begin(rig.commands, &errors[2]));
        assert_false(gpu_wait_all(rig.commands, &errors[3]));
        for (size_t i = 0; i < COUNT_OF(errors); i++) assert_contains(errors[i].message, "the device was lost");
        rig_close(&rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(submissions_run_in_order_while_the_host_runs_ahead),
        cmocka_unit_test(a_temporary_buffer_lasts_until_its_submission_ends),
        cmocka_unit_test(validation_reports_a_missing_barrier),
        cmocka_unit_test(marks_charge_each_interval_to_its_stage),
        cmocka_unit_test(marks_past_the_limit_are_ignored),
        cmocka_unit_test(a_lost_device_fails_every_later_call_and_still_closes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
