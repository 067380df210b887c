#include "vulkan/rhi/gpu_buffer.h"

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

static VkBufferUsageFlags buffer_usage(GpuRays rays) {
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (rays != GPU_RAYS_NONE)
        usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    if (rays == GPU_RAYS_PIPELINE) usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
    return usage;
}

// Drivers list their plainest and fastest types first.
static int first_memory_type(const GpuAdapter *adapter, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    const VkPhysicalDeviceMemoryProperties *types = &adapter->memory_types;
    for (uint32_t i = 0; i < types->memoryTypeCount; i++) {
        VkMemoryType type = types->memoryTypes[i];
        if ((needs.memoryTypeBits >> i & 1) && (type.propertyFlags & flags) == flags &&
            needs.size <= types->memoryHeaps[type.heapIndex].size)
            return (int)i;
    }
    return -1;
}

// Negative where no heap is large enough.
static int memory_type(const GpuAdapter *adapter, VkMemoryRequirements needs, GpuMemoryKind kind) {
    if (kind == GPU_MEMORY_DEVICE) return first_memory_type(adapter, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    int cached = first_memory_type(adapter, needs, mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return kind == GPU_MEMORY_READBACK && cached >= 0 ? cached : first_memory_type(adapter, needs, mapped);
}

static bool out_of_device_memory(const GpuContext *context, uint64_t size, firn_error *error) {
    bool capped = context->memory.cap < context->adapter.memory;
    return error_set(error,
                     "out of device memory: %.1f MiB more are needed, and firn holds %.1f of the %.0f MiB that %s",
                     gpu_mebibytes(size), gpu_mebibytes(context->memory.used),
                     gpu_mebibytes(capped ? context->memory.cap : context->adapter.memory),
                     capped ? "FIRN_DEVICE_MEMORY allows" : "the device has");
}

bool gpu_memory_allocate(const GpuContext *context, GpuMemoryKind kind, VkMemoryRequirements needs,
                         VkDeviceMemory *memory, firn_error *error) {
    int type = memory_type(&context->adapter, needs, kind);
    if (type < 0 ||
        (kind == GPU_MEMORY_DEVICE && needs.size > gpu_remainder(context->memory.cap, context->memory.used)))
        return out_of_device_memory(context, needs.size, error);

    VkMemoryAllocateFlagsInfo flags = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &flags,
        .allocationSize = needs.size,
        .memoryTypeIndex = (uint32_t)type,
    };
    VkResult result = context->vk.AllocateMemory(context->device, &info, nullptr, memory);
    if (result != VK_SUCCESS) *memory = nullptr;
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) return out_of_device_memory(context, needs.size, error);
    return gpu_check(result, "allocate a buffer", error);
}

static bool create_parts(const GpuContext *context, GpuMemoryKind kind, GpuBuffer *buffer, firn_error *error) {
    const GpuFunctions *vk = &context->vk;
    VkDevice device = context->device;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size,
        .usage = buffer_usage(context->rays),
    };
    VkBuffer handle;
    if (!gpu_check(vk->CreateBuffer(device, &info, nullptr, &handle), "create a buffer", error)) return false;
    buffer->handle = handle;
    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(device, handle, &needs);
    if (!gpu_memory_allocate(context, kind, needs, &buffer->memory, error) ||
        !gpu_check(vk->BindBufferMemory(device, handle, buffer->memory, 0), "bind a buffer", error))
        return false;
    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle};
    buffer->address = vk->GetBufferDeviceAddress(device, &address);
    return kind == GPU_MEMORY_DEVICE ||
           gpu_check(vk->MapMemory(device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped), "map a buffer",
                     error);
}

static void destroy_parts(const GpuContext *context, GpuBuffer *buffer) {
    context->vk.DestroyBuffer(context->device, buffer->handle, nullptr);
    context->vk.FreeMemory(context->device, buffer->memory, nullptr);
    *buffer = (GpuBuffer){};
}

bool gpu_buffer_create(GpuContext *context, GpuMemoryKind kind, uint64_t size, GpuBuffer *buffer, firn_error *error) {
    GpuMemoryUse *memory = &context->memory;
    *buffer = (GpuBuffer){};
    size = gpu_max(size, sizeof(uint32_t)); // Vulkan has no empty buffers.
    if (size > context->adapter.max_allocation)
        return error_set(error,
                         "a buffer of %.0f MiB is larger than the %.0f MiB that the device allows in one allocation",
                         gpu_mebibytes(size), gpu_mebibytes(context->adapter.max_allocation));

    buffer->size = size;
    if (!create_parts(context, kind, buffer, error)) {
        destroy_parts(context, buffer);
        return false;
    }
    if (kind == GPU_MEMORY_DEVICE) memory->used += size;
    memory->peak = gpu_max(memory->peak, memory->used);
    return true;
}

void gpu_buffer_destroy(GpuContext *context, GpuBuffer *buffer) {
    if (!buffer->handle) return;
    if (!buffer->mapped) context->memory.used -= buffer->size;
    destroy_parts(context, buffer);
}

uint64_t gpu_memory_available(const GpuContext *context) {
    return gpu_remainder(gpu_min(context->adapter.budget, context->memory.cap), context->memory.used);
}
