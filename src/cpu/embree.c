#include "cpu/embree.h"

#include <omp.h>
#include <stdio.h>

#include "base/error.h"
#include "base/system.h"

// Embree asks before each block that it takes, so a tree too large for memory fails instead of being killed.
static bool may_allocate(void *, ssize_t bytes, bool) {
    return bytes < (16 << 20) || (uint64_t)bytes + system_memory_used() < system_memory_limit();
}

bool embree_check(RTCDevice device, firn_error *error) {
    enum RTCError code = rtcGetDeviceError(device);
    if (code == RTC_ERROR_OUT_OF_MEMORY) return error_set(error, "too large for memory: the scene's tree does not fit");
    return code == RTC_ERROR_NONE || error_set(error, "Embree failed: %s", rtcGetDeviceLastErrorMessage(device));
}

RTCDevice embree_open(firn_error *error) {
    char configuration[32];
    snprintf(configuration, sizeof configuration, "threads=%d", omp_get_max_threads());
    RTCDevice device = rtcNewDevice(configuration);
    if (device) {
        rtcSetDeviceMemoryMonitorFunction(device, may_allocate, nullptr);
    } else {
        error_set(error, "Embree cannot start: %s", rtcGetErrorString(rtcGetDeviceError(nullptr)));
    }
    return device;
}
