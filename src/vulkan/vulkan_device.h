// The Vulkan device: choosing and opening one.
#pragma once

#include <stdatomic.h>

#include "pack/device.h"
#include "vulkan/rhi/gpu_context.h"
#include "vulkan/shader_set.h"
#include "vulkan/shelf.h"

typedef struct {
    firn_device base;
    GpuInstance *instance;
    GpuContext *context;
    firn_tracer tracer; // Never FIRN_TRACER_AUTO.
    firn_schedule schedule;
    ShaderSet *shaders;
    Shelf shelf;
    uint32_t workers;
    Stage *spare;       // A worker's last stage, without its scene.
    atomic_bool staged; // The context has one queue and one descriptor set, so it serves one stage at a time.
} VulkanDevice;

// As firn_device_list, for the Vulkan devices alone. `capacity` is at least 1.
size_t vulkan_device_list(firn_device_info *devices, size_t capacity);

// With FIRN_DEVICE_AUTO, a machine that shows no sign of a GPU gives NULL and an empty message.
[[nodiscard]] firn_device *vulkan_device_open(const firn_device_options *options, firn_error *error);

void vulkan_device_close(firn_device *base);

const char *tracer_name(firn_tracer tracer);
