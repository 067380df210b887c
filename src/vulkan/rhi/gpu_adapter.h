// What each physical device can do.
#pragma once

#include "vulkan/rhi/gpu_instance.h"
#include "vulkan/rhi/gpu_size.h"

enum { GPU_MAX_ADAPTERS = 32 };

// From worst to best.
typedef enum { GPU_SOFTWARE, GPU_INTEGRATED, GPU_DISCRETE } GpuType;

// The features that firn can do without.
typedef struct {
    bool ray_pipeline; // VK_KHR_ray_tracing_pipeline, with indirect traces and acceleration structures
    bool ray_query;    // VK_KHR_ray_query, with acceleration structures
    bool float16;
    bool full_subgroups;
    bool statistics;   // VK_KHR_pipeline_executable_properties
    bool shading_rate; // Never enabled: it tells a Radeon's generation.
} GpuFeatures;

// Zero where the adapter lacks the extension.
typedef struct {
    uint32_t handle_size, handle_alignment, base_alignment;
    uint32_t max_recursion, max_invocations;
    uint32_t scratch_alignment;
    uint64_t max_geometries, max_primitives; // In one bottom level.
    uint64_t max_instances;
} GpuRayLimits;

typedef struct {
    VkPhysicalDevice handle;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    char driver[256];   // Its name and version.
    char unusable[256]; // Why firn cannot use the adapter, or empty.
    GpuType type;
    uint32_t vendor, driver_version;
    VkDriverId driver_id;
    uint8_t uuid[VK_UUID_SIZE];

    uint64_t memory;         // Bytes in the largest device-local heap.
    uint64_t budget;         // Those that were free for this process when the adapter was listed.
    uint64_t max_allocation; // Bytes in one buffer.
    VkPhysicalDeviceMemoryProperties memory_types;

    uint32_t queue_family, timestamp_bits, subgroup_size;
    bool draws; // The queue also runs graphics pipelines.
    VkPhysicalDeviceLimits limits;
    GpuFeatures features;
    GpuRayLimits rays;
} GpuAdapter;

// In the loader's order, and at least one.
typedef struct {
    GpuAdapter at[GPU_MAX_ADAPTERS];
    uint32_t count;
} GpuAdapters;

[[nodiscard]] bool gpu_adapters_list(const GpuInstance *instance, GpuAdapters *adapters, firn_error *error);

// Whether hardware runs the adapter's ray tracing. `reason` is a lasting phrase such as "it has ray-tracing units".
bool gpu_has_ray_units(const GpuAdapter *adapter, const char **reason);
