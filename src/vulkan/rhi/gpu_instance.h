// The Vulkan loader and an instance. FIRN_VALIDATE=1 adds the validation layer, with synchronization validation.
#pragma once

#include <stdatomic.h>

#include "vulkan/rhi/gpu_functions.h"

typedef struct {
    VkInstance handle;
    GpuFunctions vk; // Those of the instance alone.
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint validation_messages; // Each is also a warning that starts "Vulkan validation:".
} GpuInstance;

// Where there is no loader or no driver, the error gives the likely cause. Thread-safe.
[[nodiscard]] GpuInstance *gpu_instance_open(firn_error *error);
// After its contexts. Accepts null.
void gpu_instance_close(GpuInstance *instance);

// Why a machine has no Vulkan driver for a GPU, going by the device nodes in `folder` ("/dev"). Null if it shows no
// GPU.
const char *gpu_missing_driver_cause(const char *folder);

// Reports that Vulkan shows no device, with the likely cause. Returns false.
bool gpu_no_driver(firn_error *error);
