// The CPU device: Embree and OpenMP around the kernels.
#pragma once

#include "pack/device.h"

firn_device_info cpu_device_info(void);
[[nodiscard]] firn_device *cpu_device_open(firn_error *error);
