#include "vulkan/rhi/gpu_layout.h"

#include "vulkan/rhi/gpu_result.h"

static VkShaderStageFlags all_stages(const GpuContext *context) {
    VkShaderStageFlags ray_stages = VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR |
                                    VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
                                    VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    return VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT |
           (context->rays == GPU_RAYS_PIPELINE ? ray_stages : 0);
}

static bool create_set(GpuContext *context, firn_error *error) {
    const GpuFunctions *vk = &context->vk;
    GpuLayout *layout = &context->layout;
    const char *action = "create a descriptor set";
    VkDescriptorSetLayoutBinding bindings[GPU_UNIFORM_BINDINGS];
    for (uint32_t i = 0; i < GPU_UNIFORM_BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            .binding = i,
            .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
            .descriptorCount = 1,
            .stageFlags = all_stages(context),
        };
    VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = GPU_UNIFORM_BINDINGS,
        .pBindings = bindings,
    };
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, GPU_UNIFORM_BINDINGS},
    };
    if (!gpu_check(vk->CreateDescriptorSetLayout(context->device, &set_layout, nullptr, &layout->set_layout), action,
                   error) ||
        !gpu_check(vk->CreateDescriptorPool(context->device, &pool, nullptr, &layout->pool), action, error))
        return false;

    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = layout->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout->set_layout,
    };
    return gpu_check(vk->AllocateDescriptorSets(context->device, &set, &layout->set), action, error);
}

bool gpu_layout_create(GpuContext *context, firn_error *error) {
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &context->layout.set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){.stageFlags = all_stages(context), .size = GPU_PUSH_SIZE},
    };
    return create_set(context, error) &&
           gpu_check(context->vk.CreatePipelineLayout(context->device, &info, nullptr, &context->layout.handle),
                     "create the pipeline layout", error);
}

void gpu_layout_destroy(GpuContext *context) {
    context->vk.DestroyPipelineLayout(context->device, context->layout.handle, nullptr);
    context->vk.DestroyDescriptorPool(context->device, context->layout.pool, nullptr);
    context->vk.DestroyDescriptorSetLayout(context->device, context->layout.set_layout, nullptr);
}

void gpu_set_uniforms(GpuContext *context, uint32_t binding, const GpuBuffer *buffer) {
    VkDescriptorBufferInfo range = {
        .buffer = buffer->handle,
        .range = gpu_min(buffer->size, context->adapter.limits.maxUniformBufferRange),
    };
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = context->layout.set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        .pBufferInfo = &range,
    };
    context->vk.UpdateDescriptorSets(context->device, 1, &write, 0, nullptr);
}

void gpu_push(GpuCommands *commands, const void *data, uint32_t size) {
    const GpuContext *context = commands->context;
    context->vk.CmdPushConstants(commands->recording, context->layout.handle, all_stages(context), 0, size, data);
}
