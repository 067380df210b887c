#include "vulkan/rhi/gpu_top_level.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/error.h"

enum { INSTANCE_ALIGNMENT = 16, INSTANCES_PER_UPLOAD = 1024 };

// The description of a build or a refit. It points into itself.
typedef struct {
    VkAccelerationStructureGeometryKHR geometry;
    VkAccelerationStructureBuildGeometryInfoKHR info;
    VkAccelerationStructureBuildSizesInfoKHR sizes;
} Build;

static bool check_placements(const GpuContext *context, const GpuPlacement *placements, size_t count,
                             firn_error *error) {
    uint64_t limit = gpu_min(context->adapter.rays.max_instances, UINT32_MAX);
    if (count > limit)
        return error_set(error, "the scene has %zu instances, and the device's ray tracing takes at most %" PRIu64,
                         count, limit);
    for (size_t i = 0; i < count; i++)
        if (placements[i].custom_index > GPU_MAX_CUSTOM_INDEX || placements[i].hit_group > GPU_MAX_CUSTOM_INDEX)
            return error_set(
                error, "instance %zu has the custom index %u and the hit group %u, and ray tracing takes at most %d", i,
                placements[i].custom_index, placements[i].hit_group, GPU_MAX_CUSTOM_INDEX);
    return true;
}

static bool has_inverse(const float rows[3][4]) {
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant +=
            (double)rows[0][i] * ((double)rows[1][j] * (double)rows[2][k] - (double)rows[1][k] * (double)rows[2][j]);
        if (!isfinite(rows[i][3])) return false;
    }
    return isfinite(determinant) && determinant != 0;
}

// Vulkan forbids a transform with no inverse, and a refit that turns an instance on or off; a mask of 0 is allowed.
static VkAccelerationStructureInstanceKHR instance_of(const GpuPlacement *placement) {
    VkAccelerationStructureInstanceKHR instance = {
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .instanceCustomIndex = placement->custom_index,
        .instanceShaderBindingTableRecordOffset = placement->hit_group,
        .flags = placement->flags,
        .accelerationStructureReference = placement->bottom,
    };
    if (has_inverse(placement->transform)) {
        memcpy(&instance.transform, placement->transform, sizeof instance.transform);
        instance.mask = placement->mask;
    }
    return instance;
}

static bool upload_instances(const GpuTopLevel *top, const GpuPlacement *placements, const GpuBuffer *buffer,
                             uint64_t offset, firn_error *error) {
    VkAccelerationStructureInstanceKHR instances[INSTANCES_PER_UPLOAD];
    for (size_t first = 0; first < top->count; first += INSTANCES_PER_UPLOAD) {
        size_t count = gpu_min(top->count - first, INSTANCES_PER_UPLOAD);
        for (size_t i = 0; i < count; i++) instances[i] = instance_of(&placements[first + i]);
        if (!gpu_upload_fresh(top->staging, buffer, offset + first * sizeof *instances, instances,
                              count * sizeof *instances, error))
            return false;
    }
    return true;
}

static void describe_build(const GpuTopLevel *top, VkBuildAccelerationStructureModeKHR mode, Build *build) {
    build->geometry = (VkAccelerationStructureGeometryKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
        .geometry.instances.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
    };
    build->info = (VkAccelerationStructureBuildGeometryInfoKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR |
                 (top->updatable ? VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR : 0),
        .mode = mode,
        .geometryCount = 1,
        .pGeometries = &build->geometry,
    };
    build->sizes = gpu_structure_sizes(top->staging->commands->context, &build->info, &top->count);
}

// One temporary buffer holds the instances and then the scratch.
static bool submit_build(const GpuTopLevel *top, const GpuPlacement *placements, Build *build, firn_error *error) {
    GpuCommands *commands = top->staging->commands;
    GpuContext *context = commands->context;
    bool refit = build->info.mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    uint64_t scratch_alignment = context->adapter.rays.scratch_alignment;
    uint64_t scratch_size = refit ? build->sizes.updateScratchSize : build->sizes.buildScratchSize;
    uint64_t instances_size = top->count * sizeof(VkAccelerationStructureInstanceKHR);
    GpuBuffer temporary;
    if (!gpu_buffer_create(context, GPU_MEMORY_DEVICE,
                           INSTANCE_ALIGNMENT + instances_size + scratch_alignment + scratch_size, &temporary, error))
        return false;

    VkDeviceAddress instances = gpu_align(temporary.address, INSTANCE_ALIGNMENT);
    build->geometry.geometry.instances.data.deviceAddress = instances;
    build->info.scratchData.deviceAddress = gpu_align(instances + instances_size, scratch_alignment);
    build->info.srcAccelerationStructure = refit ? top->structure.handle : nullptr;
    build->info.dstAccelerationStructure = top->structure.handle;
    if (!upload_instances(top, placements, &temporary, instances - temporary.address, error) ||
        !gpu_begin(commands, error) || !gpu_destroy_later(commands, &temporary, error)) {
        gpu_drain(commands);
        gpu_buffer_destroy(context, &temporary);
        return false;
    }
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = top->count};
    context->vk.CmdBuildAccelerationStructuresKHR(commands->recording, 1, &build->info, &range);
    return gpu_submit(commands, error);
}

bool gpu_top_level_build(GpuStaging *staging, const GpuTopParams *params, GpuTopLevel *top, firn_error *error) {
    GpuContext *context = staging->commands->context;
    *top = (GpuTopLevel){};
    if (!gpu_check_structures(context, error) || !check_placements(context, params->placements, params->count, error))
        return false;
    *top = (GpuTopLevel){.staging = staging, .count = (uint32_t)params->count, .updatable = params->updatable};

    Build build;
    describe_build(top, VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR, &build);
    uint64_t size = build.sizes.accelerationStructureSize;
    bool built = gpu_buffer_create(context, GPU_MEMORY_DEVICE, size, &top->buffer, error) &&
                 gpu_structure_create(context, build.info.type, (GpuRange){.block = top->buffer}, size, &top->structure,
                                      error) &&
                 submit_build(top, params->placements, &build, error) && gpu_wait_all(staging->commands, error);
    if (!built) gpu_top_level_destroy(top);
    return built;
}

bool gpu_top_level_update(GpuTopLevel *top, const GpuPlacement *placements, firn_error *error) {
    if (!top->updatable) return error_set(error, "the top level was not built for updates");
    Build build;
    describe_build(top, VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR, &build);
    return check_placements(top->staging->commands->context, placements, top->count, error) &&
           submit_build(top, placements, &build, error);
}

void gpu_top_level_destroy(GpuTopLevel *top) {
    if (!top->staging) return;
    GpuCommands *commands = top->staging->commands;
    gpu_drain(commands);
    gpu_structure_destroy(commands->context, &top->structure);
    gpu_buffer_destroy(commands->context, &top->buffer);
    *top = (GpuTopLevel){};
}
