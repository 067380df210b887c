#include "vulkan/rhi/gpu_structure.h"

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

bool gpu_check_structures(const GpuContext *context, firn_error *error) {
    return context->rays != GPU_RAYS_NONE ||
           error_set(error, "the device was opened without " VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME);
}

VkAccelerationStructureBuildSizesInfoKHR gpu_structure_sizes(const GpuContext *context,
                                                             const VkAccelerationStructureBuildGeometryInfoKHR *build,
                                                             const uint32_t *primitive_counts) {
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    context->vk.GetAccelerationStructureBuildSizesKHR(context->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                                      build, primitive_counts, &sizes);
    return sizes;
}

bool gpu_structure_create(const GpuContext *context, VkAccelerationStructureTypeKHR type, GpuRange place, uint64_t size,
                          GpuStructure *structure, firn_error *error) {
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = place.block.handle,
        .offset = place.offset,
        .size = size,
        .type = type,
    };
    VkAccelerationStructureKHR handle;
    if (!gpu_check(context->vk.CreateAccelerationStructureKHR(context->device, &info, nullptr, &handle),
                   "create an acceleration structure", error))
        return false;
    VkAccelerationStructureDeviceAddressInfoKHR address = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = handle,
    };
    *structure =
        (GpuStructure){handle, context->vk.GetAccelerationStructureDeviceAddressKHR(context->device, &address)};
    return true;
}

void gpu_structure_destroy(const GpuContext *context, GpuStructure *structure) {
    if (structure->handle) context->vk.DestroyAccelerationStructureKHR(context->device, structure->handle, nullptr);
    *structure = (GpuStructure){};
}
