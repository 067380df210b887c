// The structures through which features are both asked about and enabled.
#pragma once

#include "vulkan/rhi/gpu_adapter.h"

// It points into itself, so it must not be copied.
typedef struct {
    VkPhysicalDeviceFeatures2 head;
    VkPhysicalDeviceVulkan12Features core;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_pipeline;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroups;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics;
    const char *extensions[6];
    uint32_t extension_count;
} GpuFeatureChain;

// Links the structures of the required features and of `optional`, with those features set, and lists their extensions.
void gpu_feature_chain(GpuFeatures optional, GpuFeatureChain *chain);

// Puts a Vulkan structure after `head` in its pNext chain.
void gpu_link(void *head, void *structure, VkStructureType type);
