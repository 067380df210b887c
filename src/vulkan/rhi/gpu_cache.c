// The file is a checksum and then the driver's data. Drivers trust that data, and may crash on a damaged copy.
#include "vulkan/rhi/gpu_cache.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "vulkan/rhi/gpu_result.h"

// Seeded with the driver's version, so that a new driver ignores the old one's file and then replaces it.
static uint64_t checksum(const GpuAdapter *adapter, Bytes data) {
    return XXH3_64bits_withSeed(data.data, data.size, adapter->driver_version);
}

bool gpu_cache_path(const GpuAdapter *adapter, char path[static PATH_SIZE]) {
    char name[64];
    snprintf(name, sizeof name, "pipelines-%016" PRIx64 ".bin",
             XXH3_64bits_withSeed(adapter->uuid, VK_UUID_SIZE, adapter->driver_id));
    return path_in_cache(name, path);
}

static Bytes intact_data(const GpuAdapter *adapter, Bytes file) {
    Cursor cursor = cursor_over(file);
    uint64_t stored = cursor_little(&cursor, sizeof stored);
    Bytes data = {cursor.at, cursor.left};
    return stored == checksum(adapter, data) ? data : (Bytes){};
}

// 0 if the driver fails to tell.
static size_t data_size(const GpuContext *context) {
    size_t size;
    VkResult result = context->vk.GetPipelineCacheData(context->device, context->cache.handle, &size, nullptr);
    return result == VK_SUCCESS ? size : 0;
}

bool gpu_cache_load(GpuContext *context, firn_error *error) {
    char path[PATH_SIZE];
    firn_error harmless;
    Bytes file = {}, data = {};
    if (gpu_cache_path(&context->adapter, path) && file_read(path, &file, &harmless))
        data = intact_data(&context->adapter, file);

    VkPipelineCacheCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
        .initialDataSize = data.size,
        .pInitialData = data.data,
    };
    VkPipelineCache handle;
    VkResult result = context->vk.CreatePipelineCache(context->device, &info, nullptr, &handle);
    bytes_free(&file);
    if (!gpu_check(result, "create the pipeline cache", error)) return false;
    context->cache.handle = handle;
    context->cache.saved_size = data_size(context);
    return true;
}

static void write_file(const GpuAdapter *adapter, Bytes data) {
    char path[PATH_SIZE];
    firn_error harmless;
    Output output;
    if (!gpu_cache_path(adapter, path) || !output_open(&output, path, &harmless)) return;
    uint64_t sum = checksum(adapter, data);
    fwrite(&sum, sizeof sum, 1, output.stream);
    if (data.size > 0) fwrite(data.data, data.size, 1, output.stream);
    output_close(&output, true, &harmless);
}

void gpu_cache_save(GpuContext *context) {
    size_t size = data_size(context);
    if (size <= context->cache.saved_size) return;
    context->cache.saved_size = size;
    if (size > GPU_MAX_CACHE_SIZE) { // Vulkan cannot drop single entries, so the next run starts afresh.
        write_file(&context->adapter, (Bytes){});
        return;
    }
    firn_error harmless;
    uint8_t *data;
    if (ALLOCATE(data, size, &harmless) &&
        context->vk.GetPipelineCacheData(context->device, context->cache.handle, &size, data) == VK_SUCCESS)
        write_file(&context->adapter, (Bytes){data, size});
    free(data);
}
