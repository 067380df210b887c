#include "support/kept_pipelines.h"

#include <xxhash.h>

#include "base/memory.h"

// A shader module or a pipeline, under a hash of what it was made from.
typedef struct {
    uint64_t key;
    void *handle;
} Kept;
typedef List(Kept) Shelf;

static GpuFunctions real;
static Shelf modules, pipelines;

// A stage creates its pipelines in several threads.
static void *find(const Shelf *shelf, uint64_t key) {
    void *handle = nullptr;
#pragma omp critical(shelves)
    for (size_t i = 0; i < shelf->count; i++)
        if (shelf->at[i].key == key) handle = shelf->at[i].handle;
    return handle;
}

static VkResult keep(Shelf *shelf, uint64_t key, void *handle, VkResult result) {
    firn_error error;
#pragma omp critical(shelves)
    if (result == VK_SUCCESS && !list_push(shelf, &error, (Kept){key, handle})) result = VK_ERROR_OUT_OF_HOST_MEMORY;
    return result;
}

// Shaders are embedded in the program, so an address names one.
static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    VkResult result = VK_SUCCESS;
#pragma omp critical(modules)
    if (!(*module = find(&modules, (uintptr_t)info->pCode))) {
        result = real.CreateShaderModule(device, info, allocator, module);
        result = keep(&modules, (uintptr_t)info->pCode, *module, result);
    }
    return result;
}

static uint64_t key_of(const VkPipelineShaderStageCreateInfo *stages, uint32_t count) {
    uint64_t key = 0;
    for (const VkPipelineShaderStageCreateInfo *stage = stages; stage < stages + count; stage++)
        key = XXH64(stage->pSpecializationInfo->pData, stage->pSpecializationInfo->dataSize,
                    key + (uintptr_t)stage->module);
    return key;
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t,
                               const VkComputePipelineCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkPipeline *pipeline) {
    uint64_t key = key_of(&info->stage, 1);
    if ((*pipeline = find(&pipelines, key))) return VK_SUCCESS;
    VkResult result = real.CreateComputePipelines(device, cache, 1, info, allocator, pipeline);
    return keep(&pipelines, key, *pipeline, result);
}

static VkResult create_ray_tracing(VkDevice device, VkDeferredOperationKHR deferred, VkPipelineCache cache, uint32_t,
                                   const VkRayTracingPipelineCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkPipeline *pipeline) {
    uint64_t key = key_of(info->pStages, info->stageCount);
    if ((*pipeline = find(&pipelines, key))) return VK_SUCCESS;
    VkResult result = real.CreateRayTracingPipelinesKHR(device, deferred, cache, 1, info, allocator, pipeline);
    return keep(&pipelines, key, *pipeline, result);
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t,
                                const VkGraphicsPipelineCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkPipeline *pipeline) {
    uint64_t key = key_of(info->pStages, info->stageCount);
    if ((*pipeline = find(&pipelines, key))) return VK_SUCCESS;
    VkResult result = real.CreateGraphicsPipelines(device, cache, 1, info, allocator, pipeline);
    return keep(&pipelines, key, *pipeline, result);
}

static void spare_module(VkDevice, VkShaderModule, const VkAllocationCallbacks *) {}
static void spare_pipeline(VkDevice, VkPipeline, const VkAllocationCallbacks *) {}

void pipelines_keep(GpuContext *context) {
    real = context->vk;
    context->vk.CreateShaderModule = create_module;
    context->vk.CreateComputePipelines = create_compute;
    context->vk.CreateRayTracingPipelinesKHR = create_ray_tracing;
    context->vk.CreateGraphicsPipelines = create_graphics;
    context->vk.DestroyShaderModule = spare_module;
    context->vk.DestroyPipeline = spare_pipeline;
}

void pipelines_release(GpuContext *context) {
    for (size_t i = 0; i < pipelines.count; i++) real.DestroyPipeline(context->device, pipelines.at[i].handle, nullptr);
    for (size_t i = 0; i < modules.count; i++) real.DestroyShaderModule(context->device, modules.at[i].handle, nullptr);
    free(pipelines.at);
    free(modules.at);
    pipelines = modules = (Shelf){};
    context->vk = real;
}
