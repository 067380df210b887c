#include "vulkan/rhi/gpu_feature_chain.h"

#include <string.h>

void gpu_link(void *head, void *structure, VkStructureType type) {
    VkBaseOutStructure first; // Copied, since the structures only begin like this type.
    memcpy(&first, head, sizeof first);
    memcpy(structure, &(VkBaseOutStructure){type, first.pNext}, sizeof first);
    memcpy(head, &(VkBaseOutStructure){first.sType, structure}, sizeof first);
}

static void add_extension(GpuFeatureChain *chain, const char *name, void *features, VkStructureType type) {
    chain->extensions[chain->extension_count++] = name;
    gpu_link(&chain->head, features, type);
}

void gpu_feature_chain(GpuFeatures optional, GpuFeatureChain *chain) {
    bool structures = optional.ray_pipeline || optional.ray_query;
    *chain = (GpuFeatureChain){
        .head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .features.shaderInt64 = true},
        .core = {.bufferDeviceAddress = true, .uniformBufferStandardLayout = true, .shaderFloat16 = optional.float16},
        .structures.accelerationStructure = structures,
        .ray_pipeline = {.rayTracingPipeline = optional.ray_pipeline,
                         .rayTracingPipelineTraceRaysIndirect = optional.ray_pipeline},
        .ray_query.rayQuery = optional.ray_query,
        .subgroups = {.subgroupSizeControl = optional.full_subgroups, .computeFullSubgroups = optional.full_subgroups},
        .statistics.pipelineExecutableInfo = optional.statistics,
    };
    gpu_link(&chain->head, &chain->core, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (structures) {
        chain->extensions[chain->extension_count++] = VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME;
        add_extension(chain, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, &chain->structures,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR);
    }
    if (optional.ray_pipeline)
        add_extension(chain, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, &chain->ray_pipeline,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR);
    if (optional.ray_query)
        add_extension(chain, VK_KHR_RAY_QUERY_EXTENSION_NAME, &chain->ray_query,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR);
    if (optional.full_subgroups)
        add_extension(chain, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, &chain->subgroups,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT);
    if (optional.statistics)
        add_extension(chain, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, &chain->statistics,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
}
