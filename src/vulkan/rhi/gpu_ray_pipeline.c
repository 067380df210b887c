#include "vulkan/rhi/gpu_ray_pipeline.h"

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

enum { MAX_GROUPS = 1 + GPU_MAX_MISSES + GPU_MAX_HIT_GROUPS, MAX_STAGES = 1 + GPU_MAX_MISSES + 3 * GPU_MAX_HIT_GROUPS };

// Groups are in the order of the binding table's regions.
typedef struct {
    const GpuContext *context;
    GpuSpecialization specialization;
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    VkRayTracingShaderGroupCreateInfoKHR groups[MAX_GROUPS];
    uint32_t stage_count, group_count;
} Parts;

static bool add_stage(Parts *parts, Spirv shader, VkShaderStageFlagBits kind, uint32_t *index, firn_error *error) {
    if (!gpu_stage_create(parts->context, shader, kind, &parts->specialization, &parts->stages[parts->stage_count],
                          error))
        return false;
    *index = parts->stage_count++;
    return true;
}

static VkRayTracingShaderGroupCreateInfoKHR *add_group(Parts *parts, VkRayTracingShaderGroupTypeKHR type) {
    parts->groups[parts->group_count] = (VkRayTracingShaderGroupCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = type,
        .generalShader = VK_SHADER_UNUSED_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR,
    };
    return &parts->groups[parts->group_count++];
}

static bool add_general_group(Parts *parts, Spirv shader, VkShaderStageFlagBits kind, firn_error *error) {
    return add_stage(parts, shader, kind,
                     &add_group(parts, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR)->generalShader, error);
}

// A shader that was looked for and not found has a name, and so is reported.
static bool add_optional_stage(Parts *parts, Spirv shader, VkShaderStageFlagBits kind, uint32_t *index,
                               firn_error *error) {
    return !shader.name || add_stage(parts, shader, kind, index, error);
}

static bool add_hit_group(Parts *parts, const GpuHitGroup *shaders, firn_error *error) {
    VkRayTracingShaderGroupCreateInfoKHR *group =
        add_group(parts, shaders->intersection.name ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                                    : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR);
    return add_optional_stage(parts, shaders->closest, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, &group->closestHitShader,
                              error) &&
           add_optional_stage(parts, shaders->any, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, &group->anyHitShader, error) &&
           add_optional_stage(parts, shaders->intersection, VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
                              &group->intersectionShader, error);
}

static bool gather_parts(Parts *parts, const GpuRayParams *params, firn_error *error) {
    if (!gpu_specialize(params->constants, &parts->specialization, error) ||
        !add_general_group(parts, params->generation, VK_SHADER_STAGE_RAYGEN_BIT_KHR, error))
        return false;
    for (uint32_t i = 0; i < params->miss_count; i++)
        if (!add_general_group(parts, params->misses[i], VK_SHADER_STAGE_MISS_BIT_KHR, error)) return false;
    for (uint32_t i = 0; i < params->hit_group_count; i++)
        if (!add_hit_group(parts, &params->hit_groups[i], error)) return false;
    return true;
}

static bool compile(const Parts *parts, const char *name, VkPipeline *handle, firn_error *error) {
    const GpuContext *context = parts->context;
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .flags = gpu_pipeline_flags(context),
        .stageCount = parts->stage_count,
        .pStages = parts->stages,
        .groupCount = parts->group_count,
        .pGroups = parts->groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = context->layout.handle,
    };
    VkResult result = context->vk.CreateRayTracingPipelinesKHR(context->device, nullptr, context->cache.handle, 1,
                                                               &info, nullptr, handle);
    return gpu_check(result, "compile it", error) || error_prefix(error, "shader \"%s\"", name);
}

bool gpu_ray_pipeline_create(const GpuContext *context, const GpuRayParams *params, GpuRayPipeline *pipeline,
                             firn_error *error) {
    *pipeline = (GpuRayPipeline){};
    if (context->rays != GPU_RAYS_PIPELINE)
        return error_set(error, "the device was opened without " VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME);
    Parts parts = {.context = context};
    bool compiled =
        gather_parts(&parts, params, error) && compile(&parts, params->generation.name, &pipeline->handle, error);
    for (uint32_t i = 0; i < parts.stage_count; i++)
        context->vk.DestroyShaderModule(context->device, parts.stages[i].module, nullptr);
    if (compiled)
        pipeline->layout = gpu_table_layout(&context->adapter.rays, params->miss_count, params->hit_group_count);
    return compiled;
}

// Null on failure.
static uint8_t *table_contents(const GpuContext *context, const GpuRayPipeline *pipeline, firn_error *error) {
    const GpuTableLayout *layout = &pipeline->layout;
    uint32_t handle_size = context->adapter.rays.handle_size, groups = 0;
    for (int region = 0; region < GPU_REGIONS; region++) groups += layout->counts[region];
    uint8_t *handles, *table = nullptr;
    if (ALLOCATE(handles, groups * handle_size, error) &&
        gpu_check(context->vk.GetRayTracingShaderGroupHandlesKHR(context->device, pipeline->handle, 0, groups,
                                                                 groups * handle_size, handles),
                  "read a pipeline's shader groups", error) &&
        ALLOCATE(table, layout->size, error))
        gpu_table_fill(layout, handles, handle_size, table);
    free(handles);
    return table;
}

bool gpu_ray_pipeline_upload(GpuStaging *staging, GpuRayPipeline *pipeline, firn_error *error) {
    GpuContext *context = staging->commands->context;
    const GpuTableLayout *layout = &pipeline->layout;
    uint64_t alignment = context->adapter.rays.base_alignment;
    if (!gpu_buffer_create(context, GPU_MEMORY_DEVICE, layout->size + alignment, &pipeline->table, error)) return false;

    VkDeviceAddress base = gpu_align(pipeline->table.address, alignment);
    for (int region = 0; region < GPU_REGIONS; region++) {
        if (layout->counts[region] == 0) continue;
        pipeline->regions[region] = (VkStridedDeviceAddressRegionKHR){
            .deviceAddress = base + layout->offsets[region],
            .stride = layout->stride,
            .size = layout->counts[region] * layout->stride,
        };
    }
    uint8_t *contents = table_contents(context, pipeline, error);
    bool uploaded = contents && gpu_upload_fresh(staging, &pipeline->table, base - pipeline->table.address, contents,
                                                 layout->size, error);
    free(contents);
    return uploaded && gpu_wait_all(staging->commands, error);
}

void gpu_ray_pipeline_destroy(GpuContext *context, GpuRayPipeline *pipeline) {
    gpu_pipeline_destroy(context, &pipeline->handle);
    gpu_buffer_destroy(context, &pipeline->table);
    *pipeline = (GpuRayPipeline){};
}

static const VkStridedDeviceAddressRegionKHR no_callables;

void gpu_trace(GpuCommands *commands, const GpuRayPipeline *pipeline, uint32_t x, uint32_t y, uint32_t z) {
    const VkStridedDeviceAddressRegionKHR *regions = pipeline->regions;
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline->handle);
    commands->context->vk.CmdTraceRaysKHR(commands->recording, &regions[GPU_REGION_GENERATION],
                                          &regions[GPU_REGION_MISS], &regions[GPU_REGION_HIT], &no_callables, x, y, z);
}

void gpu_trace_indirect(GpuCommands *commands, const GpuRayPipeline *pipeline, const GpuBuffer *counts,
                        uint64_t offset) {
    const VkStridedDeviceAddressRegionKHR *regions = pipeline->regions;
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline->handle);
    commands->context->vk.CmdTraceRaysIndirectKHR(commands->recording, &regions[GPU_REGION_GENERATION],
                                                  &regions[GPU_REGION_MISS], &regions[GPU_REGION_HIT], &no_callables,
                                                  counts->address + offset);
}
