#include "vulkan/rhi/gpu_instance.h"

#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/system.h"
#include "vulkan/rhi/gpu_result.h"

static bool has_node(const char *folder, const char *name) {
    char path[PATH_SIZE];
    return path_join(folder, name, path) && path_kind(path) != PATH_ABSENT;
}

const char *gpu_missing_driver_cause(const char *folder) {
    if (has_node(folder, "nvidiactl"))
        return "an NVIDIA GPU is present without its Vulkan driver; in a container, add \"graphics\" to "
               "NVIDIA_DRIVER_CAPABILITIES";
    if (has_node(folder, "dri/renderD128"))
        return "a GPU is present without a Vulkan driver that this user can open; install Mesa's Vulkan drivers, or "
               "join the group that owns /dev/dri/renderD128";
    return nullptr;
}

bool gpu_no_driver(firn_error *error) {
    const char *cause = gpu_missing_driver_cause("/dev");
    return error_set(error, "no Vulkan driver was found: %s", cause ? cause : "this machine shows no GPU");
}

static VKAPI_ATTR VkBool32 VKAPI_CALL
report_validation([[maybe_unused]] VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                  [[maybe_unused]] VkDebugUtilsMessageTypeFlagsEXT types,
                  const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    GpuInstance *instance = user;
    instance->validation_messages++;
    warning("Vulkan validation: %s: %s", data->pMessageIdName ? data->pMessageIdName : "unnamed", data->pMessage);
    return VK_FALSE;
}

static bool validation_is_wanted(void) {
    const char *value = getenv("FIRN_VALIDATE");
    return value && strcmp(value, "1") == 0;
}

// With validation where there is a messenger.
static VkResult create_handle(PFN_vkGetInstanceProcAddr find, const VkDebugUtilsMessengerCreateInfoEXT *messenger,
                              VkInstance *handle) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .pNext = messenger,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "firn",
        .apiVersion = VK_API_VERSION_1_2,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = messenger ? &validation : nullptr,
        .pApplicationInfo = &application,
        .enabledLayerCount = messenger ? 1 : 0,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = messenger ? COUNT_OF(extensions) : 0,
        .ppEnabledExtensionNames = extensions,
    };
    return ((PFN_vkCreateInstance)find(nullptr, "vkCreateInstance"))(&info, nullptr, handle);
}

static bool start(GpuInstance *instance, PFN_vkGetInstanceProcAddr find, firn_error *error) {
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = report_validation,
        .pUserData = instance,
    };
    bool validate = validation_is_wanted();
    VkInstance handle;
    VkResult result = create_handle(find, validate ? &messenger : nullptr, &handle);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return gpu_no_driver(error);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && validate)
        return error_set(error, "FIRN_VALIDATE is set, but VK_LAYER_KHRONOS_validation is not installed");
    if (!gpu_check(result, "start Vulkan", error)) return false;

    instance->handle = handle;
#define LOAD(name) instance->vk.name = (PFN_vk##name)find(handle, "vk" #name);
    GPU_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    return !validate ||
           gpu_check(instance->vk.CreateDebugUtilsMessengerEXT(handle, &messenger, nullptr, &instance->messenger),
                     "start validation", error);
}

static PFN_vkGetInstanceProcAddr open_loader(firn_error *error) {
    void *library = library_open("libvulkan.so.1", error);
    if (!library) {
        error_prefix(error, "no Vulkan loader is installed");
        return nullptr;
    }
    void *entry = library_symbol(library, "vkGetInstanceProcAddr");
    if (!entry) error_set(error, "libvulkan.so.1 is not a Vulkan loader");
    return (PFN_vkGetInstanceProcAddr)entry;
}

GpuInstance *gpu_instance_open(firn_error *error) {
    PFN_vkGetInstanceProcAddr find = open_loader(error);
    GpuInstance *instance;
    if (!find || !ALLOCATE(instance, 1, error)) return nullptr;
    if (start(instance, find, error)) return instance;
    gpu_instance_close(instance);
    return nullptr;
}

void gpu_instance_close(GpuInstance *instance) {
    if (!instance) return;
    if (instance->messenger) instance->vk.DestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, nullptr);
    if (instance->handle) instance->vk.DestroyInstance(instance->handle, nullptr);
    free(instance);
}
