#include "vulkan/rhi/gpu_context.h"

#include "base/error.h"
#include "vulkan/rhi/gpu_cache.h"
#include "vulkan/rhi/gpu_feature_chain.h"
#include "vulkan/rhi/gpu_layout.h"
#include "vulkan/rhi/gpu_result.h"

static bool check_adapter(const GpuAdapter *adapter, GpuRays rays, firn_error *error) {
    if (adapter->unusable[0]) return error_set(error, "%s", adapter->unusable);
    if (rays == GPU_RAYS_PIPELINE && !adapter->features.ray_pipeline)
        return error_set(error, "it lacks " VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME);
    if (rays == GPU_RAYS_QUERY && !adapter->features.ray_query)
        return error_set(error, "it lacks " VK_KHR_RAY_QUERY_EXTENSION_NAME);
    return true;
}

static bool read_memory_cap(uint64_t *cap, firn_error *error) {
    const char *text = getenv("FIRN_DEVICE_MEMORY");
    *cap = UINT64_MAX;
    if (!text || !text[0]) return true;
    char *end;
    unsigned long long mebibytes = strtoull(text, &end, 10);
    if (*end || mebibytes == 0 || mebibytes > UINT32_MAX)
        return error_set(error, "FIRN_DEVICE_MEMORY is \"%s\", which is not a whole number of MiB above 0", text);
    *cap = (uint64_t)mebibytes << 20;
    return true;
}

static bool create_device(GpuContext *context, firn_error *error) {
    GpuFeatures features = context->adapter.features;
    features.ray_pipeline = context->rays == GPU_RAYS_PIPELINE;
    features.ray_query = context->rays == GPU_RAYS_QUERY;
    features.statistics = context->statistics;
    GpuFeatureChain chain;
    gpu_feature_chain(features, &chain);

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = context->adapter.queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &chain.head,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = chain.extension_count,
        .ppEnabledExtensionNames = chain.extensions,
    };
    GpuFunctions *vk = &context->vk;
    VkDevice device;
    if (!gpu_check(vk->CreateDevice(context->adapter.handle, &info, nullptr, &device), "open the device", error))
        return false;

    context->device = device;
#define LOAD(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    GPU_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    vk->GetDeviceQueue(device, context->adapter.queue_family, 0, &context->queue);
    return true;
}

GpuContext *gpu_context_open(const GpuContextParams *params, firn_error *error) {
    GpuContext *context;
    if (!ALLOCATE(context, 1, error)) return nullptr;
    *context = (GpuContext){
        .vk = params->instance->vk,
        .adapter = *params->adapter,
        .rays = params->rays,
        .statistics = params->statistics && params->adapter->features.statistics,
    };
    if (check_adapter(params->adapter, params->rays, error) && read_memory_cap(&context->memory.cap, error) &&
        create_device(context, error) && gpu_layout_create(context, error) && gpu_cache_load(context, error))
        return context;
    error_prefix(error, "%s", params->adapter->name);
    gpu_context_close(context);
    return nullptr;
}

void gpu_context_close(GpuContext *context) {
    if (context && context->device) {
        context->vk.DestroyPipelineCache(context->device, context->cache.handle, nullptr);
        gpu_layout_destroy(context);
        context->vk.DestroyDevice(context->device, nullptr);
    }
    free(context);
}
