#include "rhi/rig.h"

enum { GROUP_SIZE = 64, WORDS = 4 * GROUP_SIZE, FIRST = 1000, SECOND = 200, LAST = 30, ADDED = FIRST + SECOND + LAST };

// The push constants of affine.comp, which reach to the last of the 128 bytes.
typedef struct {
    VkDeviceAddress words;
    uint32_t unused[29], last;
} Push;

// What affine.comp works on: word i starts as i.
typedef struct {
    GpuBuffer uniforms[GPU_UNIFORM_BINDINGS], words;
} Job;

// These helpers return instead of asserting, so that they can run on any thread.
static bool job_begin(Rig *rig, Job *job) {
    const uint32_t values[GPU_UNIFORM_BINDINGS] = {FIRST, SECOND};
    for (uint32_t i = 0; i < GPU_UNIFORM_BINDINGS; i++) {
        if (!gpu_buffer_create(rig->context, GPU_MEMORY_DEVICE, sizeof *values, &job->uniforms[i], &rig->error) ||
            !gpu_upload(&rig->staging, &job->uniforms[i], 0, &values[i], sizeof *values, &rig->error))
            return false;
        gpu_set_uniforms(rig->context, i, &job->uniforms[i]);
    }
    if (!gpu_buffer_create(rig->context, GPU_MEMORY_READBACK, WORDS * sizeof(uint32_t), &job->words, &rig->error) ||
        !gpu_begin(rig->commands, &rig->error))
        return false;
    for (uint32_t i = 0; i < WORDS; i++) ((uint32_t *)job->words.mapped)[i] = i;
    gpu_push(rig->commands, &(Push){.words = job->words.address, .last = LAST}, sizeof(Push));
    return true;
}

static bool compile(const Rig *rig, const char *name, uint32_t factor, VkPipeline *pipeline, firn_error *error) {
    GpuComputeParams params = {rig_shader(name), {(uint32_t[]){0, factor}, 2}, .full_subgroups = true};
    return gpu_compute_create(rig->context, &params, pipeline, error);
}

// Checks that the first `count` words became i * factor + added, and that the rest are untouched.
static void job_end(Rig *rig, Job *job, uint32_t count, uint32_t factor, uint32_t added) {
    assert_works(rig, gpu_wait_all(rig->commands, &rig->error));
    const uint32_t *words = job->words.mapped;
    for (uint32_t i = 0; i < WORDS; i++) assert_int_equal(words[i], i < count ? i * factor + added : i);
    for (int i = 0; i < GPU_UNIFORM_BINDINGS; i++) gpu_buffer_destroy(rig->context, &job->uniforms[i]);
    gpu_buffer_destroy(rig->context, &job->words);
}

TEST(pipelines_compiled_in_parallel_get_their_own_defines_and_constants) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    VkPipeline pipelines[2];
    firn_error errors[2];
    bool compiled[2];
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++)
        compiled[i] = compile(&rig, i ? "affine_negated" : "affine", i ? 5 : 3, &pipelines[i], &errors[i]);

    Job job;
    assert_works(&rig, job_begin(&rig, &job));
    for (int i = 0; i < 2; i++) {
        assert_ok(compiled[i], errors[i]);
        gpu_dispatch(rig.commands, pipelines[i], WORDS / GROUP_SIZE, 1, 1);
        gpu_barrier(rig.commands);
    }
    job_end(&rig, &job, WORDS, -15U, -6U * ADDED);
    for (int i = 0; i < 2; i++) gpu_pipeline_destroy(rig.context, &pipelines[i]);
    rig_close(&rig);
}

TEST(an_indirect_dispatch_reads_its_size_from_the_device) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    GpuBuffer counts = rig_buffer(&rig, GPU_MEMORY_DEVICE, 4 * sizeof(uint32_t));
    VkPipeline pipeline;
    Job job;
    assert_works(&rig, compile(&rig, "affine", 7, &pipeline, &rig.error) && job_begin(&rig, &job));
    gpu_update(rig.commands, &counts, 0, (uint32_t[]){4, 3, 1, 1}, counts.size);
    gpu_barrier(rig.commands);
    gpu_dispatch_indirect(rig.commands, pipeline, &counts, sizeof(uint32_t));
    assert_works(&rig, gpu_destroy_later(rig.commands, &counts, &rig.error));
    job_end(&rig, &job, 3 * GROUP_SIZE, 7, ADDED);
    gpu_pipeline_destroy(rig.context, &pipeline);
    rig_close(&rig);
}

TEST(two_contexts_work_in_two_threads) {
    Rig rigs[2];
    Job jobs[2];
    VkPipeline pipelines[2];
    bool worked[2];
    for (int i = 0; i < 2; i++) rig_open(&rigs[i], GPU_RAYS_NONE);
#pragma omp parallel for num_threads(2)
    for (uint32_t i = 0; i < 2; i++) {
        Rig *rig = &rigs[i];
        worked[i] = compile(rig, "affine", 2 + i, &pipelines[i], &rig->error) && job_begin(rig, &jobs[i]);
        if (worked[i]) gpu_dispatch(rig->commands, pipelines[i], WORDS / GROUP_SIZE, 1, 1);
        worked[i] = worked[i] && gpu_wait_all(rig->commands, &rig->error);
    }
    for (uint32_t i = 0; i < 2; i++) {
        assert_works(&rigs[i], worked[i]);
        job_end(&rigs[i], &jobs[i], WORDS, 2 + i, ADDED);
        gpu_pipeline_destroy(rigs[i].context, &pipelines[i]);
        rig_close(&rigs[i]);
    }
}

TEST(an_unknown_shader_is_named) {
    Rig rig;
    rig_open(&rig, GPU_RAYS_NONE);
    VkPipeline pipeline;
    assert_false(
        gpu_compute_create(rig.context, &(GpuComputeParams){.shader = spirv_find("absent")}, &pipeline, &rig.error));
    assert_contains(rig.error.message, "no shader \"absent\"");
    assert_null(pipeline);
    rig_close(&rig);
}

static VkResult count_executables(VkDevice, const VkPipelineInfoKHR *, uint32_t *count,
                                  VkPipelineExecutablePropertiesKHR *) {
    *count = 1;
    return VK_SUCCESS;
}

static VkResult list_statistics(VkDevice, const VkPipelineExecutableInfoKHR *, uint32_t *count,
                                VkPipelineExecutableStatisticKHR *statistics) {
    VkPipelineExecutableStatisticFormatKHR format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    statistics[0] = (VkPipelineExecutableStatisticKHR){.name = "Binary Size", .format = format, .value.u64 = 9000};
    statistics[1] = (VkPipelineExecutableStatisticKHR){.name = "Register Count", .format = format, .value.u64 = 72};
    *count = 2;
    return VK_SUCCESS;
}

TEST(registers_are_read_from_the_statistics_if_those_are_on) {
    GpuContext context = {};
    context.vk.GetPipelineExecutablePropertiesKHR = count_executables;
    context.vk.GetPipelineExecutableStatisticsKHR = list_statistics;
    assert_int_equal(gpu_pipeline_registers(&context, nullptr), 0);
    context.statistics = true;
    assert_int_equal(gpu_pipeline_registers(&context, nullptr), 72);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipelines_compiled_in_parallel_get_their_own_defines_and_constants),
        cmocka_unit_test(an_indirect_dispatch_reads_its_size_from_the_device),
        cmocka_unit_test(two_contexts_work_in_two_threads),
        cmocka_unit_test(an_unknown_shader_is_named),
        cmocka_unit_test(registers_are_read_from_the_statistics_if_those_are_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
