#include "vulkan/vulkan_device.h"

#include <stdio.h>

#include "base/error.h"
#include "vulkan/stage.h"

const char *tracer_name(firn_tracer tracer) {
    static const char *const NAMES[] = {"auto", "bvh", "pipeline", "query"};
    return NAMES[tracer];
}

// A ray query runs inside a plain compute pass, and so suits the wavefront best.
static firn_tracer automatic_tracer(const GpuAdapter *adapter, const char **reason) {
    if (!gpu_has_ray_units(adapter, reason)) return FIRN_TRACER_BVH;
    return adapter->features.ray_query ? FIRN_TRACER_QUERY : FIRN_TRACER_PIPELINE;
}

// Null where none is usable.
static const GpuAdapter *best_adapter(const GpuAdapters *adapters) {
    const GpuAdapter *best = nullptr;
    for (const GpuAdapter *adapter = adapters->at; adapter < adapters->at + adapters->count; adapter++) {
        if (adapter->unusable[0]) continue;
        if (!best || adapter->type > best->type || (adapter->type == best->type && adapter->memory > best->memory))
            best = adapter;
    }
    return best;
}

static firn_device_info describe(const GpuAdapters *adapters, uint32_t index) {
    const GpuAdapter *adapter = &adapters->at[index];
    const char *reason;
    firn_device_info info = {
        .usable = !adapter->unusable[0],
        .software = adapter->type == GPU_SOFTWARE,
        .automatic = adapter == best_adapter(adapters) && adapter->type != GPU_SOFTWARE,
        .memory = adapter->memory,
        .tracers = {true, true, adapter->features.ray_pipeline, adapter->features.ray_query},
        .tracer = tracer_name(automatic_tracer(adapter, &reason)),
    };
    snprintf(info.id, sizeof info.id, "vulkan:%u", index);
    snprintf(info.name, sizeof info.name, "%s", adapter->name);
    snprintf(info.driver, sizeof info.driver, "%s", adapter->driver);
    snprintf(info.note, sizeof info.note, "%s", info.usable ? reason : adapter->unusable);
    return info;
}

size_t vulkan_device_list(firn_device_info *devices, size_t capacity) {
    firn_error error;
    GpuAdapters adapters;
    GpuInstance *instance = gpu_instance_open(&error);
    size_t count = 0;
    if (instance && gpu_adapters_list(instance, &adapters, &error)) {
        for (; count < adapters.count && count < capacity; count++)
            devices[count] = describe(&adapters, (uint32_t)count);
    } else {
        devices[count++] = (firn_device_info){.id = "vulkan", .name = "Vulkan", .tracer = "bvh"};
        snprintf(devices->note, sizeof devices->note, "%.*s", (int)sizeof devices->note - 1, error.message);
    }
    gpu_instance_close(instance);
    return count;
}

// Sets the message that vulkan_device_open promises where there is nothing for FIRN_DEVICE_AUTO to take.
static void explain_no_gpu(const GpuAdapters *adapters, firn_error *error) {
    const char *cause = gpu_missing_driver_cause("/dev");
    error_set(error, "%s", cause ? cause : "");
    for (uint32_t i = 0; i < adapters->count; i++)
        if (adapters->at[i].type != GPU_SOFTWARE)
            error_set(error, "%s: %s", adapters->at[i].name, adapters->at[i].unusable);
}

static const GpuAdapter *choose_adapter(const GpuAdapters *adapters, const firn_device_options *options,
                                        firn_error *error) {
    if (options->indexed && options->index < adapters->count) return &adapters->at[options->index];
    if (options->indexed) {
        error_set(error, "there is no device vulkan:%u; `firn devices` lists the %u here", options->index,
                  adapters->count);
        return nullptr;
    }
    const GpuAdapter *best = best_adapter(adapters);
    if (options->type == FIRN_DEVICE_VULKAN) return best ? best : &adapters->at[0];
    if (best && best->type != GPU_SOFTWARE) return best;
    explain_no_gpu(adapters, error);
    return nullptr;
}

void vulkan_device_close(firn_device *base) {
    VulkanDevice *device = (VulkanDevice *)base;
    stage_drop_spare(device);
    shelf_clear(&device->shelf, device->context);
    gpu_context_close(device->context);
    gpu_instance_close(device->instance);
    shader_set_free(device->shaders);
    free(device);
}

static bool open_context(VulkanDevice *device, const firn_device_options *options, firn_error *error) {
    GpuAdapters adapters = {};
    device->instance = gpu_instance_open(error);
    if (!device->instance || !gpu_adapters_list(device->instance, &adapters, error)) {
        if (options->type == FIRN_DEVICE_AUTO) explain_no_gpu(&(GpuAdapters){}, error);
        return false;
    }
    const GpuAdapter *adapter = choose_adapter(&adapters, options, error);
    if (!adapter) return false;

    const char *reason;
    device->tracer = options->tracer == FIRN_TRACER_AUTO ? automatic_tracer(adapter, &reason) : options->tracer;
    snprintf(device->base.name, sizeof device->base.name, "%s", adapter->name);
    GpuRays rays = device->tracer == FIRN_TRACER_PIPELINE ? GPU_RAYS_PIPELINE
                   : device->tracer == FIRN_TRACER_QUERY  ? GPU_RAYS_QUERY
                                                          : GPU_RAYS_NONE;
    device->context =
        gpu_context_open(&(GpuContextParams){.instance = device->instance, .adapter = adapter, .rays = rays}, error);
    if (device->context) device->base.memory = gpu_memory_available(device->context);
    return device->context != nullptr;
}

firn_device *vulkan_device_open(const firn_device_options *options, firn_error *error) {
    VulkanDevice *device;
    if (!ALLOCATE(device, 1, error)) return nullptr;
    *device = (VulkanDevice){.base.calls = &VULKAN_CALLS, .schedule = options->schedule, .workers = options->workers};
    device->shaders = shader_set_create(error);
    if (device->shaders && open_context(device, options, error)) return &device->base;
    vulkan_device_close(&device->base);
    return nullptr;
}
