#include "vulkan/rhi/gpu_adapter.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "vulkan/rhi/gpu_feature_chain.h"
#include "vulkan/rhi/gpu_result.h"

enum { MAX_QUEUE_FAMILIES = 32 };

typedef struct {
    VkExtensionProperties *at;
    uint32_t count;
} Extensions;

static bool list_extensions(const GpuFunctions *vk, VkPhysicalDevice handle, Extensions *list, firn_error *error) {
    const char *action = "list a device's extensions";
    return gpu_check(vk->EnumerateDeviceExtensionProperties(handle, nullptr, &list->count, nullptr), action, error) &&
           ALLOCATE(list->at, list->count, error) &&
           gpu_check(vk->EnumerateDeviceExtensionProperties(handle, nullptr, &list->count, list->at), action, error);
}

static bool has_extension(const Extensions *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->at[i].extensionName, name) == 0) return true;
    return false;
}

static void require(GpuAdapter *adapter, bool present, const char *what) {
    if (!present && !adapter->unusable[0]) snprintf(adapter->unusable, sizeof adapter->unusable, "it lacks %s", what);
}

static void read_features(const GpuFunctions *vk, const Extensions *extensions, GpuAdapter *adapter) {
    bool structures = has_extension(extensions, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME);
    GpuFeatures offered = {
        .ray_pipeline = structures && has_extension(extensions, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME),
        .ray_query = structures && has_extension(extensions, VK_KHR_RAY_QUERY_EXTENSION_NAME),
        .full_subgroups = has_extension(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME),
        .statistics = has_extension(extensions, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME),
    };
    GpuFeatureChain chain;
    gpu_feature_chain(offered, &chain);
    vk->GetPhysicalDeviceFeatures2(adapter->handle, &chain.head);

    require(adapter, chain.core.bufferDeviceAddress, "the feature bufferDeviceAddress");
    require(adapter, chain.head.features.shaderInt64, "the feature shaderInt64");
    require(adapter, chain.core.uniformBufferStandardLayout, "the feature uniformBufferStandardLayout");
    adapter->features = (GpuFeatures){
        .ray_pipeline = chain.structures.accelerationStructure && chain.ray_pipeline.rayTracingPipeline &&
                        chain.ray_pipeline.rayTracingPipelineTraceRaysIndirect,
        .ray_query = chain.structures.accelerationStructure && chain.ray_query.rayQuery,
        .float16 = chain.core.shaderFloat16,
        .full_subgroups = chain.subgroups.subgroupSizeControl && chain.subgroups.computeFullSubgroups,
        .statistics = chain.statistics.pipelineExecutableInfo,
        .shading_rate = has_extension(extensions, VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME),
    };
}

static void read_properties(const GpuFunctions *vk, const Extensions *extensions, GpuAdapter *adapter) {
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceVulkan11Properties core = {};
    VkPhysicalDeviceDriverProperties driver = {};
    VkPhysicalDeviceMaintenance4PropertiesKHR buffers = {.maxBufferSize = UINT64_MAX};
    gpu_link(&head, &core, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    gpu_link(&head, &driver, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (has_extension(extensions, VK_KHR_MAINTENANCE_4_EXTENSION_NAME))
        gpu_link(&head, &buffers, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR);
    vk->GetPhysicalDeviceProperties2(adapter->handle, &head);

    snprintf(adapter->driver, sizeof adapter->driver, "%.100s %.150s", driver.driverName, driver.driverInfo);
    adapter->driver_id = driver.driverID;
    memcpy(adapter->uuid, core.deviceUUID, VK_UUID_SIZE);
    adapter->max_allocation = gpu_min(core.maxMemoryAllocationSize, buffers.maxBufferSize);
    adapter->subgroup_size = core.subgroupSize;

    VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                        VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    require(adapter,
            (core.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
                (core.subgroupSupportedOperations & operations) == operations,
            "subgroup votes, ballots or arithmetic in compute shaders");
}

static GpuRayLimits ray_limits(const GpuFunctions *vk, const GpuAdapter *adapter) {
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceAccelerationStructurePropertiesKHR structures = {};
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR pipeline = {};
    if (adapter->features.ray_pipeline || adapter->features.ray_query)
        gpu_link(&head, &structures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR);
    if (adapter->features.ray_pipeline)
        gpu_link(&head, &pipeline, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
    vk->GetPhysicalDeviceProperties2(adapter->handle, &head);
    return (GpuRayLimits){
        .handle_size = pipeline.shaderGroupHandleSize,
        .handle_alignment = pipeline.shaderGroupHandleAlignment,
        .base_alignment = pipeline.shaderGroupBaseAlignment,
        .max_recursion = pipeline.maxRayRecursionDepth,
        .max_invocations = pipeline.maxRayDispatchInvocationCount,
        .scratch_alignment = structures.minAccelerationStructureScratchOffsetAlignment,
        .max_geometries = structures.maxGeometryCount,
        .max_primitives = structures.maxPrimitiveCount,
        .max_instances = structures.maxInstanceCount,
    };
}

static void read_memory(const GpuFunctions *vk, const Extensions *extensions, GpuAdapter *adapter) {
    VkPhysicalDeviceMemoryProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2};
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budgets = {};
    bool has_budget = has_extension(extensions, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    if (has_budget) gpu_link(&head, &budgets, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    vk->GetPhysicalDeviceMemoryProperties2(adapter->handle, &head);

    adapter->memory_types = head.memoryProperties;
    for (uint32_t i = 0; i < head.memoryProperties.memoryHeapCount; i++) {
        VkMemoryHeap heap = head.memoryProperties.memoryHeaps[i];
        if (!(heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) || heap.size <= adapter->memory) continue;
        adapter->memory = heap.size;
        adapter->budget = has_budget ? gpu_remainder(budgets.heapBudget[i], budgets.heapUsage[i]) : heap.size;
    }
}

static void choose_queue_family(const GpuFunctions *vk, GpuAdapter *adapter) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t i = 0; i < count && adapter->timestamp_bits == 0; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)) continue;
        adapter->queue_family = i;
        adapter->draws = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
        adapter->timestamp_bits = families[i].timestampValidBits;
    }
    require(adapter, adapter->timestamp_bits > 0, "a compute queue with timestamps");
}

static GpuType adapter_type(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) return GPU_SOFTWARE;
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? GPU_DISCRETE : GPU_INTEGRATED;
}

static void describe(const GpuFunctions *vk, VkPhysicalDevice handle, GpuAdapter *adapter) {
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(handle, &properties);
    *adapter = (GpuAdapter){
        .handle = handle,
        .type = adapter_type(properties.deviceType),
        .vendor = properties.vendorID,
        .driver_version = properties.driverVersion,
        .limits = properties.limits,
    };
    memcpy(adapter->name, properties.deviceName, sizeof adapter->name);
    require(adapter, properties.apiVersion >= VK_API_VERSION_1_2, "Vulkan 1.2");
    if (adapter->unusable[0]) return;

    // One broken driver must not hide the others.
    firn_error error;
    Extensions extensions = {};
    if (list_extensions(vk, handle, &extensions, &error)) {
        read_features(vk, &extensions, adapter);
        read_properties(vk, &extensions, adapter);
        read_memory(vk, &extensions, adapter);
        choose_queue_family(vk, adapter);
        adapter->rays = ray_limits(vk, adapter);
    } else {
        snprintf(adapter->unusable, sizeof adapter->unusable, "%.200s", error.message);
    }
    free(extensions.at);
}

bool gpu_adapters_list(const GpuInstance *instance, GpuAdapters *adapters, firn_error *error) {
    VkPhysicalDevice handles[GPU_MAX_ADAPTERS];
    uint32_t count = GPU_MAX_ADAPTERS;
    adapters->count = 0;
    VkResult result = instance->vk.EnumeratePhysicalDevices(instance->handle, &count, handles);
    // The loader fails in this way when it has drivers, but none of them finds its hardware.
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && count == 0)) return gpu_no_driver(error);
    if (!gpu_check(result, "list the Vulkan devices", error)) return false;
    for (uint32_t i = 0; i < count; i++) describe(&instance->vk, handles[i], &adapters->at[i]);
    adapters->count = count;
    return true;
}

// Vulkan does not tell, so this goes by what each driver offers only on chips that have the units.
static const char *why_no_ray_units(const GpuAdapter *adapter) {
    GpuFeatures features = adapter->features;
    if (!features.ray_pipeline && !features.ray_query) return "its driver offers no ray tracing";
    if (adapter->type == GPU_SOFTWARE) return "a software driver only emulates ray tracing";
    if (adapter->driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY && !features.ray_query)
        return "its driver only emulates ray tracing, as on every NVIDIA GPU without ray query";
    // Variable-rate shading and ray accelerators both came with RDNA 2.
    if (adapter->driver_id == VK_DRIVER_ID_MESA_RADV && !features.shading_rate)
        return "its driver only emulates ray tracing, as on every Radeon before RDNA 2";
    return nullptr;
}

bool gpu_has_ray_units(const GpuAdapter *adapter, const char **reason) {
    const char *why_not = why_no_ray_units(adapter);
    *reason = why_not ? why_not : "it has ray-tracing units";
    return !why_not;
}
