// Each batch is built into one rough buffer, with one scratch buffer, and then copied into the arena at the sizes that
// the driver reports. Both buffers serve every batch, and each gets half of the budget.
#include "vulkan/rhi/gpu_bottom_levels.h"

#include <inttypes.h>

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

// Either limit is enough to fill a GPU, and keeps a submission far from a desktop's watchdog.
enum { MAX_BATCH_SHAPES = 4096, MAX_DEFAULT_BUDGET = 512 << 20 };

// Aligned bytes that a shape or a batch takes of each buffer.
typedef struct {
    uint64_t rough, scratch;
} Footprint;

typedef struct {
    GpuCommands *commands;
    GpuContext *context;
    GpuBottomLevels *levels;
    uint64_t budget;

    // An entry a geometry.
    VkAccelerationStructureGeometryKHR *geometries;
    VkAccelerationStructureBuildRangeInfoKHR *ranges;
    uint32_t *primitive_counts;

    // An entry a shape.
    VkAccelerationStructureBuildGeometryInfoKHR *builds;
    const VkAccelerationStructureBuildRangeInfoKHR **first_ranges;
    Footprint *footprints;

    // An entry a shape of the current batch.
    VkAccelerationStructureKHR rough_handles[MAX_BATCH_SHAPES];
    uint64_t compact_sizes[MAX_BATCH_SHAPES];
    uint32_t rough_count;

    GpuBuffer rough, scratch;
    VkQueryPool size_queries;
} Builder;

typedef struct {
    size_t first;
    uint32_t count;
    Footprint footprint;
} Batch;

static bool check_shape(const GpuRayLimits *limits, GpuShape shape, firn_error *error) {
    if (shape.geometry_count > limits->max_geometries)
        return error_set(error, "a mesh has %u parts, and the device's ray tracing takes at most %" PRIu64,
                         shape.geometry_count, limits->max_geometries);
    uint64_t primitives = 0;
    for (uint32_t i = 0; i < shape.geometry_count; i++) {
        if (!shape.geometries[i].boxes != !shape.geometries[0].boxes)
            return error_set(error, "a bottom level cannot hold both triangles and boxes");
        primitives += shape.geometries[i].primitive_count;
    }
    return primitives <= limits->max_primitives ||
           error_set(error, "a mesh has %" PRIu64 " primitives, and the device's ray tracing takes at most %" PRIu64,
                     primitives, limits->max_primitives);
}

static VkAccelerationStructureGeometryKHR describe_geometry(const GpuGeometry *geometry) {
    VkAccelerationStructureGeometryKHR description = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = geometry->boxes ? VK_GEOMETRY_TYPE_AABBS_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
        .flags = geometry->opaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR,
    };
    if (geometry->boxes) {
        description.geometry.aabbs = (VkAccelerationStructureGeometryAabbsDataKHR){
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
            .data.deviceAddress = geometry->boxes,
            .stride = sizeof(VkAabbPositionsKHR),
        };
    } else {
        description.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
            .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
            .vertexData.deviceAddress = geometry->vertices,
            .vertexStride = geometry->vertex_stride,
            .maxVertex = geometry->vertex_count > 0 ? geometry->vertex_count - 1 : 0,
            .indexType = VK_INDEX_TYPE_UINT32,
            .indexData.deviceAddress = geometry->indices,
        };
    }
    return description;
}

static void describe_shape(Builder *builder, size_t index, GpuShape shape, size_t first_geometry) {
    for (uint32_t i = 0; i < shape.geometry_count; i++) {
        builder->geometries[first_geometry + i] = describe_geometry(&shape.geometries[i]);
        builder->ranges[first_geometry + i].primitiveCount = shape.geometries[i].primitive_count;
        builder->primitive_counts[first_geometry + i] = shape.geometries[i].primitive_count;
    }
    builder->first_ranges[index] = &builder->ranges[first_geometry];
    builder->builds[index] = (VkAccelerationStructureBuildGeometryInfoKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR |
                 VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR,
        .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
        .geometryCount = shape.geometry_count,
        .pGeometries = &builder->geometries[first_geometry],
    };
    VkAccelerationStructureBuildSizesInfoKHR sizes =
        gpu_structure_sizes(builder->context, &builder->builds[index], &builder->primitive_counts[first_geometry]);
    builder->footprints[index] = (Footprint){
        .rough = gpu_align(sizes.accelerationStructureSize, GPU_ARENA_ALIGNMENT),
        .scratch = gpu_align(gpu_max(sizes.buildScratchSize, 1), builder->context->adapter.rays.scratch_alignment),
    };
}

static bool describe_shapes(Builder *builder, const GpuBottomParams *params, firn_error *error) {
    size_t geometries = 0;
    for (size_t i = 0; i < params->count; i++) {
        if (!check_shape(&builder->context->adapter.rays, params->shapes[i], error)) return false;
        geometries += params->shapes[i].geometry_count;
    }
    if (!ALLOCATE(builder->geometries, geometries, error) || !ALLOCATE(builder->ranges, geometries, error) ||
        !ALLOCATE(builder->primitive_counts, geometries, error) || !ALLOCATE(builder->builds, params->count, error) ||
        !ALLOCATE(builder->first_ranges, params->count, error) ||
        !ALLOCATE(builder->footprints, params->count, error) || !ALLOCATE(builder->levels->at, params->count, error))
        return false;
    builder->levels->count = params->count;
    for (size_t i = 0, first = 0; i < params->count; first += params->shapes[i++].geometry_count)
        describe_shape(builder, i, params->shapes[i], first);
    return true;
}

// Empty after the last.
static Batch batch_after(const Builder *builder, Batch previous) {
    Batch batch = {.first = previous.first + previous.count};
    for (; batch.first + batch.count < builder->levels->count && batch.count < MAX_BATCH_SHAPES; batch.count++) {
        Footprint shape = builder->footprints[batch.first + batch.count];
        Footprint sum = {batch.footprint.rough + shape.rough, batch.footprint.scratch + shape.scratch};
        if (batch.count > 0 && gpu_max(sum.rough, sum.scratch) > builder->budget / 2) break;
        batch.footprint = sum;
    }
    return batch;
}

static bool create_workspace(Builder *builder, firn_error *error) {
    GpuContext *context = builder->context;
    Footprint largest = {};
    for (Batch batch = batch_after(builder, (Batch){}); batch.count > 0; batch = batch_after(builder, batch))
        largest = (Footprint){gpu_max(largest.rough, batch.footprint.rough),
                              gpu_max(largest.scratch, batch.footprint.scratch)};
    VkQueryPoolCreateInfo queries = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR,
        .queryCount = MAX_BATCH_SHAPES,
    };
    uint64_t scratch_size = largest.scratch + context->adapter.rays.scratch_alignment;
    return gpu_buffer_create(context, GPU_MEMORY_DEVICE, largest.rough, &builder->rough, error) &&
           gpu_buffer_create(context, GPU_MEMORY_DEVICE, scratch_size, &builder->scratch, error) &&
           gpu_check(context->vk.CreateQueryPool(context->device, &queries, nullptr, &builder->size_queries),
                     "create a query pool", error);
}

// The builds of a batch run at the same time, so no two may share any scratch.
static bool place_rough_structures(Builder *builder, Batch batch, firn_error *error) {
    GpuRange place = {.block = builder->rough};
    VkDeviceAddress scratch = gpu_align(builder->scratch.address, builder->context->adapter.rays.scratch_alignment);
    for (size_t i = batch.first; i < batch.first + batch.count; i++) {
        GpuStructure structure;
        if (!gpu_structure_create(builder->context, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, place,
                                  builder->footprints[i].rough, &structure, error))
            return false;
        builder->rough_handles[builder->rough_count++] = structure.handle;
        builder->builds[i].dstAccelerationStructure = structure.handle;
        builder->builds[i].scratchData.deviceAddress = scratch;
        place.offset += builder->footprints[i].rough;
        scratch += builder->footprints[i].scratch;
    }
    return true;
}

static void destroy_rough_structures(Builder *builder) {
    for (uint32_t i = 0; i < builder->rough_count; i++)
        gpu_structure_destroy(builder->context, &(GpuStructure){.handle = builder->rough_handles[i]});
    builder->rough_count = 0;
}

static bool build_and_measure(Builder *builder, Batch batch, firn_error *error) {
    GpuCommands *commands = builder->commands;
    const GpuFunctions *vk = &builder->context->vk;
    if (!gpu_begin(commands, error)) return false;
    vk->CmdResetQueryPool(commands->recording, builder->size_queries, 0, batch.count);
    vk->CmdBuildAccelerationStructuresKHR(commands->recording, batch.count, &builder->builds[batch.first],
                                          &builder->first_ranges[batch.first]);
    gpu_barrier(commands);
    vk->CmdWriteAccelerationStructuresPropertiesKHR(commands->recording, batch.count, builder->rough_handles,
                                                    VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR,
                                                    builder->size_queries, 0);
    return gpu_wait_all(commands, error) &&
           gpu_check(vk->GetQueryPoolResults(builder->context->device, builder->size_queries, 0, batch.count,
                                             sizeof builder->compact_sizes, builder->compact_sizes, sizeof(uint64_t),
                                             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                     "measure acceleration structures", error);
}

static bool compact(Builder *builder, Batch batch, firn_error *error) {
    GpuCommands *commands = builder->commands;
    if (!gpu_begin(commands, error)) return false;
    for (uint32_t i = 0; i < batch.count; i++) {
        GpuStructure *structure = &builder->levels->at[batch.first + i];
        GpuRange place;
        if (!gpu_arena_reserve(&builder->levels->arena, builder->compact_sizes[i], &place, error) ||
            !gpu_structure_create(builder->context, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, place,
                                  builder->compact_sizes[i], structure, error))
            return false;
        VkCopyAccelerationStructureInfoKHR copy = {
            .sType = VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
            .src = builder->rough_handles[i],
            .dst = structure->handle,
            .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR,
        };
        builder->context->vk.CmdCopyAccelerationStructureKHR(commands->recording, &copy);
    }
    return gpu_wait_all(commands, error);
}

static bool build_batches(Builder *builder, firn_error *error) {
    for (Batch batch = batch_after(builder, (Batch){}); batch.count > 0; batch = batch_after(builder, batch)) {
        if (!place_rough_structures(builder, batch, error) || !build_and_measure(builder, batch, error) ||
            !compact(builder, batch, error))
            return false;
        destroy_rough_structures(builder);
        builder->levels->batches++;
    }
    return true;
}

static void destroy_builder(Builder *builder) {
    GpuContext *context = builder->context;
    gpu_drain(builder->commands);
    destroy_rough_structures(builder);
    context->vk.DestroyQueryPool(context->device, builder->size_queries, nullptr);
    gpu_buffer_destroy(context, &builder->rough);
    gpu_buffer_destroy(context, &builder->scratch);
    free(builder->geometries);
    free(builder->ranges);
    free(builder->primitive_counts);
    free(builder->builds);
    free(builder->first_ranges);
    free(builder->footprints);
    free(builder);
}

bool gpu_bottom_levels_build(GpuStaging *staging, const GpuBottomParams *params, GpuBottomLevels *levels,
                             firn_error *error) {
    GpuContext *context = staging->commands->context;
    Builder *builder;
    *levels = (GpuBottomLevels){};
    if (!gpu_check_structures(context, error) || !ALLOCATE(builder, 1, error)) return false;
    levels->arena.staging = staging;
    builder->commands = staging->commands;
    builder->context = context;
    builder->levels = levels;
    builder->budget = params->budget ? params->budget : gpu_min(gpu_memory_available(context) / 4, MAX_DEFAULT_BUDGET);

    bool built =
        describe_shapes(builder, params, error) && create_workspace(builder, error) && build_batches(builder, error);
    destroy_builder(builder);
    if (!built) gpu_bottom_levels_destroy(levels);
    return built;
}

void gpu_bottom_levels_destroy(GpuBottomLevels *levels) {
    if (!levels->arena.staging) return;
    GpuCommands *commands = levels->arena.staging->commands;
    gpu_drain(commands);
    for (size_t i = 0; i < levels->count; i++) gpu_structure_destroy(commands->context, &levels->at[i]);
    gpu_arena_clear(&levels->arena);
    free(levels->at);
    *levels = (GpuBottomLevels){};
}
