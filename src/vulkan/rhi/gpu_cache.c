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

// 0 where there is no file.
static uint64_t stored_checksum(Bytes file) {
    Cursor cursor = cursor_over(file);
    return cursor_little(&cursor, sizeof(uint64_t));
}

static Bytes intact_data(const GpuAdapter *adapter, Bytes file) {
    if (file.size < sizeof(uint64_t)) return (Bytes){};
    Bytes data = {file.data + sizeof(uint64_t), file.size - sizeof(uint64_t)};
    return stored_checksum(file) == checksum(adapter, data) ? data : (Bytes){};
}

// Empty where it cannot be read.
static Bytes read_file(const GpuAdapter *adapter, size_t limit) {
    char path[PATH_SIZE];
    Bytes file;
    return gpu_cache_path(adapter, path) && file_read_start(path, limit, &file, &(firn_error){}) ? file : (Bytes){};
}

// 0 if the driver fails to tell.
static size_t data_size(const GpuContext *context) {
    size_t size;
    VkResult result = context->vk.GetPipelineCacheData(context->device, context->cache.handle, &size, nullptr);
    return result == VK_SUCCESS ? size : 0;
}

static VkResult create_from_file(GpuContext *context, VkPipelineCache *handle) {
    Bytes file = read_file(&context->adapter, SIZE_MAX), data = intact_data(&context->adapter, file);
    context->cache.checksum = stored_checksum(file);
    VkPipelineCacheCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
        .initialDataSize = data.size,
        .pInitialData = data.data,
    };
    VkResult result = context->vk.CreatePipelineCache(context->device, &info, nullptr, handle);
    bytes_free(&file);
    return result;
}

bool gpu_cache_load(GpuContext *context, firn_error *error) {
    VkPipelineCache handle;
    if (!gpu_check(create_from_file(context, &handle), "create the pipeline cache", error)) return false;
    context->cache.handle = handle;
    context->cache.saved_size = data_size(context);
    return true;
}

void gpu_cache_refresh(GpuContext *context) {
    Bytes start = read_file(&context->adapter, sizeof(uint64_t));
    bool changed = stored_checksum(start) != context->cache.checksum;
    bytes_free(&start);
    VkPipelineCache theirs;
    if (!changed || create_from_file(context, &theirs) != VK_SUCCESS) return;
    size_t before = data_size(context);
    context->vk.MergePipelineCaches(context->device, context->cache.handle, 1, &theirs);
    context->vk.DestroyPipelineCache(context->device, theirs, nullptr);
    context->cache.saved_size += data_size(context) - before;
}

static void write_file(GpuContext *context, Bytes data) {
    char path[PATH_SIZE];
    firn_error harmless;
    Output output;
    if (!gpu_cache_path(&context->adapter, path) || !output_open(&output, path, &harmless)) return;
    uint64_t sum = context->cache.checksum = checksum(&context->adapter, data);
    fwrite(&sum, sizeof sum, 1, output.stream);
    if (data.size > 0) fwrite(data.data, data.size, 1, output.stream);
    output_close(&output, true, &harmless);
}

// There is no lock: of two that save in the same moment, one's pipelines are compiled again.
void gpu_cache_save(GpuContext *context) {
    if (data_size(context) <= context->cache.saved_size) return;
    gpu_cache_refresh(context);
    size_t size = context->cache.saved_size = data_size(context);
    if (size > GPU_MAX_CACHE_SIZE) { // Vulkan cannot drop single entries, so the next run starts afresh.
        write_file(context, (Bytes){});
        return;
    }
    firn_error harmless;
    uint8_t *data;
    if (ALLOCATE(data, size, &harmless) &&
        context->vk.GetPipelineCacheData(context->device, context->cache.handle, &size, data) == VK_SUCCESS)
        write_file(context, (Bytes){data, size});
    free(data);
}
