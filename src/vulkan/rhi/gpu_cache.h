// The driver's compiled pipelines, kept in the user's cache folder in a file per device and driver. A file that is
// missing, damaged or unwritable only costs time.
#pragma once

#include "base/file.h"
#include "vulkan/rhi/gpu_context.h"

enum { GPU_MAX_CACHE_SIZE = 64 << 20 };

// Processes that run side by side share their work by calling these two before and after they compile. During either,
// no pipeline may be in creation.
//
// Adds what another process has saved since.
void gpu_cache_refresh(GpuContext *context);
// Writes the file if the cache grew, with what others have saved.
void gpu_cache_save(GpuContext *context);

// False where there is no cache folder.
[[nodiscard]] bool gpu_cache_path(const GpuAdapter *adapter, char path[static PATH_SIZE]);

// For gpu_context.c.
[[nodiscard]] bool gpu_cache_load(GpuContext *context, firn_error *error);
