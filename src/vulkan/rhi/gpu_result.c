#include "vulkan/rhi/gpu_result.h"

#include "base/error.h"

static const char *result_cause(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_DEVICE_LOST: return "the device was lost: its driver was reset, or a submission hung or faulted";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver failed to start";
    case VK_ERROR_MEMORY_MAP_FAILED: return "the driver cannot map the memory";
    case VK_ERROR_LAYER_NOT_PRESENT: return "a layer is not installed";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "the driver lacks an extension";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "the driver lacks a feature";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan driver was found";
    case VK_ERROR_TOO_MANY_OBJECTS: return "the driver has too many objects";
    default: return nullptr;
    }
}

bool gpu_check(VkResult result, const char *action, firn_error *error) {
    if (result >= VK_SUCCESS) return true;
    const char *cause = result_cause(result);
    if (!cause) return error_set(error, "cannot %s: the driver failed with VkResult %d", action, result);
    return error_set(error, "cannot %s: %s", action, cause);
}
