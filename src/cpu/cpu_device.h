// The CPU device: firn's tracer and OpenMP around the kernels.
#pragma once

#include "pack/device.h"

firn_device_info cpu_device_info(void);
[[nodiscard]] firn_device *cpu_device_open(firn_error *error);
bool stage_is_on_cpu(const Stage *stage);

// For tests and benchmarks: uses no instructions beyond a level, even where the processor has them.
typedef enum { CPU_PLAIN, CPU_AVX2, CPU_AVX512 } CpuLevel;
[[nodiscard]] firn_device *cpu_device_open_up_to(CpuLevel most, firn_error *error);
