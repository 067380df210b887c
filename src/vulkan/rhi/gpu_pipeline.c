#include "vulkan/rhi/gpu_pipeline.h"

#include <string.h>

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

enum { MAX_STATISTICS = 64 };

bool gpu_specialize(GpuConstants constants, GpuSpecialization *specialization, firn_error *error) {
    if (constants.count > GPU_MAX_CONSTANTS)
        return error_set(error, "a pipeline takes at most %d specialisation constants", GPU_MAX_CONSTANTS);
    for (uint32_t i = 0; i < constants.count; i++)
        specialization->entries[i] = (VkSpecializationMapEntry){i, i * sizeof(uint32_t), sizeof(uint32_t)};
    specialization->info = (VkSpecializationInfo){
        .mapEntryCount = constants.count,
        .pMapEntries = specialization->entries,
        .dataSize = constants.count * sizeof(uint32_t),
        .pData = constants.values,
    };
    return true;
}

VkPipelineCreateFlags gpu_pipeline_flags(const GpuContext *context) {
    return context->statistics ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
}

bool gpu_stage_create(const GpuContext *context, Spirv shader, VkShaderStageFlagBits kind,
                      const GpuSpecialization *specialization, VkPipelineShaderStageCreateInfo *stage,
                      firn_error *error) {
    if (!shader.words) return error_set(error, "this build has no shader \"%s\"", shader.name ? shader.name : "");
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
        .pSpecializationInfo = &specialization->info,
    };
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader.size,
        .pCode = shader.words,
    };
    return gpu_check(context->vk.CreateShaderModule(context->device, &info, nullptr, &stage->module), "load it",
                     error) ||
           error_prefix(error, "shader \"%s\"", shader.name);
}

bool gpu_compute_create(const GpuContext *context, const GpuComputeParams *params, VkPipeline *pipeline,
                        firn_error *error) {
    *pipeline = nullptr;
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = gpu_pipeline_flags(context),
        .layout = context->layout.handle,
    };
    GpuSpecialization specialization;
    if (!gpu_specialize(params->constants, &specialization, error) ||
        !gpu_stage_create(context, params->shader, VK_SHADER_STAGE_COMPUTE_BIT, &specialization, &info.stage, error))
        return false;
    if (params->full_subgroups && context->adapter.features.full_subgroups)
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;

    VkResult result =
        context->vk.CreateComputePipelines(context->device, context->cache.handle, 1, &info, nullptr, pipeline);
    context->vk.DestroyShaderModule(context->device, info.stage.module, nullptr);
    return gpu_check(result, "compile it", error) || error_prefix(error, "shader \"%s\"", params->shader.name);
}

void gpu_pipeline_destroy(const GpuContext *context, VkPipeline *pipeline) {
    if (*pipeline) context->vk.DestroyPipeline(context->device, *pipeline, nullptr);
    *pipeline = nullptr;
}

// Each driver names its statistics: these are NVIDIA's, RADV's and AMD's.
static bool counts_registers(const VkPipelineExecutableStatisticKHR *statistic) {
    const char *name = statistic->name;
    return statistic->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR &&
           (strcmp(name, "Register Count") == 0 || strcmp(name, "VGPRs") == 0 || strcmp(name, "numUsedVgprs") == 0);
}

uint32_t gpu_pipeline_registers(const GpuContext *context, VkPipeline pipeline) {
    if (!context->statistics) return 0;
    const GpuFunctions *vk = &context->vk;
    VkPipelineInfoKHR whole = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    uint32_t executables;
    if (vk->GetPipelineExecutablePropertiesKHR(context->device, &whole, &executables, nullptr) < 0 || executables == 0)
        return 0;

    VkPipelineExecutableInfoKHR first = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS] = {};
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++) statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (vk->GetPipelineExecutableStatisticsKHR(context->device, &first, &count, statistics) < 0) return 0;
    for (uint32_t i = 0; i < count; i++)
        if (counts_registers(&statistics[i])) return (uint32_t)statistics[i].value.u64;
    return 0;
}

void gpu_bind(GpuCommands *commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    const GpuContext *context = commands->context;
    context->vk.CmdBindPipeline(commands->recording, point, pipeline);
    context->vk.CmdBindDescriptorSets(commands->recording, point, context->layout.handle, 0, 1, &context->layout.set, 0,
                                      nullptr);
}

void gpu_dispatch(GpuCommands *commands, VkPipeline pipeline, uint32_t x, uint32_t y, uint32_t z) {
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    commands->context->vk.CmdDispatch(commands->recording, x, y, z);
}

void gpu_dispatch_indirect(GpuCommands *commands, VkPipeline pipeline, const GpuBuffer *counts, uint64_t offset) {
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    commands->context->vk.CmdDispatchIndirect(commands->recording, counts->handle, offset);
}
