// Choosing between the CPU and Vulkan.
#include "base/error.h"
#include "cpu/cpu_device.h"
#include "vulkan/vulkan_device.h"

size_t firn_device_list(firn_device_info *devices, size_t capacity) {
    if (capacity == 0) return 0;
    devices[0] = cpu_device_info();
    devices[0].automatic = true;
    size_t count = capacity > 1 ? 1 + vulkan_device_list(&devices[1], capacity - 1) : 1;
    for (size_t i = 1; i < count; i++) devices[0].automatic &= !devices[i].automatic;
    return count;
}

static firn_device *open_cpu(const firn_device_options *options, firn_error *error) {
    if (options->tracer != FIRN_TRACER_PIPELINE && options->tracer != FIRN_TRACER_QUERY) return cpu_device_open(error);
    error_set(error, "the tracer \"%s\" needs a Vulkan device with %s, and this render is on the CPU",
              tracer_name(options->tracer),
              options->tracer == FIRN_TRACER_QUERY ? "VK_KHR_ray_query" : "VK_KHR_ray_tracing_pipeline");
    return nullptr;
}

firn_device *firn_device_open(const firn_device_options *options, firn_error *error) {
    static const firn_device_options DEFAULTS = {};
    if (!options) options = &DEFAULTS;
    if (options->type > FIRN_DEVICE_VULKAN || options->tracer > FIRN_TRACER_QUERY ||
        options->schedule > FIRN_SCHEDULE_LOOP) {
        error_set(error, "the device's type, tracer or schedule is unknown");
        return nullptr;
    }
    if (options->type == FIRN_DEVICE_CPU) return open_cpu(options, error);

    firn_error cause = {};
    firn_device *device = vulkan_device_open(options, &cause);
    if (device) return device;
    if (options->type == FIRN_DEVICE_VULKAN || (options->tracer != FIRN_TRACER_AUTO && cause.message[0])) {
        *error = cause;
        return nullptr;
    }
    if (cause.message[0]) warning("rendering on the CPU, because %s", cause.message);
    return open_cpu(options, error);
}

void firn_device_close(firn_device *device) {
    if (device) device->calls->close(device);
}
