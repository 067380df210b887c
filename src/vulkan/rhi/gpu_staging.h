// Transfers between host arrays and device-local buffers, through two halves of one small buffer: the host copies
// through one half while the GPU copies through the other.
//
// Transfers make their own submissions, so they do not belong between a gpu_begin and its gpu_submit. They are ordered
// with the submissions around them, and need neither a flush nor a barrier. Before a buffer that was uploaded to is
// destroyed, gpu_drain or gpu_wait_all must run.
#pragma once

#include "vulkan/rhi/gpu_commands.h"

enum { GPU_STAGING_HALF = 16 << 20 };

// Starts as {.commands = commands}, and takes its memory on first use.
typedef struct {
    GpuCommands *commands;
    GpuBuffer buffer;
    GpuTicket last_use[2];
    uint32_t half;
    uint64_t used; // Bytes of the current half.
} GpuStaging;

// Drains the commands first.
void gpu_staging_destroy(GpuStaging *staging);

// `data` is free again on return, though the GPU may not have the bytes yet.
[[nodiscard]] bool gpu_upload(GpuStaging *staging, const GpuBuffer *to, uint64_t offset, const void *data, size_t size,
                              firn_error *error);
// The same without a barrier, for a range that no command has touched.
[[nodiscard]] bool gpu_upload_fresh(GpuStaging *staging, const GpuBuffer *to, uint64_t offset, const void *data,
                                    size_t size, firn_error *error);

// Waits for all earlier submissions, and for the bytes.
[[nodiscard]] bool gpu_download(GpuStaging *staging, const GpuBuffer *from, uint64_t offset, void *data, size_t size,
                                firn_error *error);
