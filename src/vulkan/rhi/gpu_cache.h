// The driver's compiled pipelines, kept in the user's cache folder in a file per device and driver. A file that is
// missing, damaged or unwritable only costs time.
#pragma once

#include "base/file.h"
#include "vulkan/rhi/gpu_context.h"

enum { GPU_MAX_CACHE_SIZE = 64 << 20 };

// Writes the file if the cache grew. No pipeline may be in creation.
void gpu_cache_save(GpuContext *context);

// False where there is no cache folder.
[[nodiscard]] bool gpu_cache_path(const GpuAdapter *adapter, char path[static PATH_SIZE]);

// For gpu_context.c.
[[nodiscard]] bool gpu_cache_load(GpuContext *context, firn_error *error);
