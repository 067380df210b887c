#include "vulkan/rhi/gpu_staging.h"

#include <string.h>

// Copies are fastest from the start of a cache line.
enum { COPY_ALIGNMENT = 64 };

static bool prepare(GpuStaging *staging, firn_error *error) {
    return staging->buffer.handle || gpu_buffer_create(staging->commands->context, GPU_MEMORY_READBACK,
                                                       2 * GPU_STAGING_HALF, &staging->buffer, error);
}

void gpu_staging_destroy(GpuStaging *staging) {
    if (!staging->buffer.handle) return;
    gpu_drain(staging->commands);
    gpu_buffer_destroy(staging->commands->context, &staging->buffer);
    *staging = (GpuStaging){.commands = staging->commands};
}

// Leaves a submission open, and some room in the current half.
static bool make_room(GpuStaging *staging, firn_error *error) {
    GpuCommands *commands = staging->commands;
    if (staging->used < GPU_STAGING_HALF) return commands->recording || gpu_begin(commands, error);
    if (!gpu_begin(commands, error) || !gpu_wait(commands, staging->last_use[staging->half ^ 1], error)) return false;
    staging->half ^= 1;
    staging->used = 0;
    return true;
}

bool gpu_upload_fresh(GpuStaging *staging, const GpuBuffer *to, uint64_t offset, const void *data, size_t size,
                      firn_error *error) {
    for (size_t done = 0; done < size;) {
        if (!prepare(staging, error) || !make_room(staging, error)) return false;
        VkBufferCopy region = {
            .srcOffset = staging->half * GPU_STAGING_HALF + staging->used,
            .dstOffset = offset + done,
            .size = gpu_min(size - done, GPU_STAGING_HALF - staging->used),
        };
        memcpy((uint8_t *)staging->buffer.mapped + region.srcOffset, (const uint8_t *)data + done, region.size);
        gpu_copy(staging->commands, &staging->buffer, to, region);
        staging->last_use[staging->half] = staging->commands->submitted + 1;
        staging->used = gpu_align(staging->used + region.size, COPY_ALIGNMENT);
        done += region.size;
    }
    return true;
}

bool gpu_upload(GpuStaging *staging, const GpuBuffer *to, uint64_t offset, const void *data, size_t size,
                firn_error *error) {
    if (staging->commands->recording) gpu_barrier(staging->commands);
    return gpu_upload_fresh(staging, to, offset, data, size, error);
}

// A download's pieces alternate between the halves. Offsets in the source count from the download's start.
static VkBufferCopy download_piece(size_t index, size_t size) {
    uint64_t start = index * GPU_STAGING_HALF;
    return (VkBufferCopy){start, index % 2 * GPU_STAGING_HALF, gpu_min(size - start, GPU_STAGING_HALF)};
}

bool gpu_download(GpuStaging *staging, const GpuBuffer *from, uint64_t offset, void *data, size_t size,
                  firn_error *error) {
    GpuCommands *commands = staging->commands;
    size_t pieces = gpu_align(size, GPU_STAGING_HALF) / GPU_STAGING_HALF;
    if (!prepare(staging, error)) return false;
    for (size_t requested = 0, received = 0; received < pieces; received++) {
        for (; requested < gpu_min(received + 2, pieces); requested++) {
            VkBufferCopy region = download_piece(requested, size);
            region.srcOffset += offset;
            if (!gpu_begin(commands, error)) return false;
            gpu_copy(commands, from, &staging->buffer, region);
            staging->last_use[requested % 2] = gpu_submit(commands, error);
            if (!staging->last_use[requested % 2]) return false;
        }
        if (!gpu_wait(commands, staging->last_use[received % 2], error)) return false;
        VkBufferCopy region = download_piece(received, size);
        memcpy((uint8_t *)data + region.srcOffset, (uint8_t *)staging->buffer.mapped + region.dstOffset, region.size);
    }
    return gpu_wait_all(commands, error);
}
