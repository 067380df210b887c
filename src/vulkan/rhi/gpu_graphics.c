#include "vulkan/rhi/gpu_graphics.h"

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

static const VkPipelineVertexInputStateCreateInfo NO_INPUT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
};
static const VkPipelineInputAssemblyStateCreateInfo TRIANGLES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
};
static const VkPipelineViewportStateCreateInfo ONE_VIEWPORT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1,
};
static const VkPipelineRasterizationStateCreateInfo BOTH_SIDES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
    .lineWidth = 1,
};
static const VkPipelineMultisampleStateCreateInfo ONE_SAMPLE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};
static const VkPipelineDepthStencilStateCreateInfo NEAREST_WINS = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = true,
    .depthWriteEnable = true,
    .depthCompareOp = VK_COMPARE_OP_GREATER,
};
static const VkPipelineColorBlendStateCreateInfo TWO_WORDS = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &(const VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT |
                                                                                   VK_COLOR_COMPONENT_G_BIT},
};
static const VkPipelineDynamicStateCreateInfo ANY_SIZE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = 2,
    .pDynamicStates = (const VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
};

bool gpu_graphics_create(const GpuContext *context, const GpuGraphicsParams *params, VkPipeline *pipeline,
                         firn_error *error) {
    const GpuFunctions *vk = &context->vk;
    *pipeline = nullptr;
    if (!context->adapter.draws) return error_set(error, "%s cannot rasterise", context->adapter.name);
    VkPipelineShaderStageCreateInfo stages[] = {{.stage = VK_SHADER_STAGE_VERTEX_BIT},
                                                {.stage = VK_SHADER_STAGE_FRAGMENT_BIT}};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &NO_INPUT,
        .pInputAssemblyState = &TRIANGLES,
        .pViewportState = &ONE_VIEWPORT,
        .pRasterizationState = &BOTH_SIDES,
        .pMultisampleState = &ONE_SAMPLE,
        .pDepthStencilState = &NEAREST_WINS,
        .pColorBlendState = &TWO_WORDS,
        .pDynamicState = &ANY_SIZE,
        .layout = context->layout.handle,
    };
    GpuSpecialization constants;
    bool ok =
        gpu_specialize(params->constants, &constants, error) &&
        gpu_stage_create(context, params->vertex, VK_SHADER_STAGE_VERTEX_BIT, &constants, &stages[0], error) &&
        gpu_stage_create(context, params->fragment, VK_SHADER_STAGE_FRAGMENT_BIT, &constants, &stages[1], error) &&
        gpu_render_pass_create(context, &info.renderPass, error) &&
        gpu_check(vk->CreateGraphicsPipelines(context->device, context->cache.handle, 1, &info, nullptr, pipeline),
                  "compile a graphics pipeline", error);
    for (size_t i = 0; i < COUNT_OF(stages); i++) vk->DestroyShaderModule(context->device, stages[i].module, nullptr);
    vk->DestroyRenderPass(context->device, info.renderPass, nullptr);
    return ok;
}

void gpu_draw(GpuCommands *commands, VkDrawIndirectCommand draw) {
    commands->context->vk.CmdDraw(commands->recording, draw.vertexCount, draw.instanceCount, draw.firstVertex,
                                  draw.firstInstance);
}
