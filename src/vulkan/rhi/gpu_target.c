#include "vulkan/rhi/gpu_target.h"

#include "base/error.h"
#include "vulkan/rhi/gpu_result.h"

static const struct {
    VkFormat format;
    VkImageUsageFlags usage;
    VkImageAspectFlags aspect;
} IMAGES[] = {
    {VK_FORMAT_R32G32_UINT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
     VK_IMAGE_ASPECT_COLOR_BIT},
    {VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT},
};

static VkAttachmentDescription cleared(VkFormat format, VkAttachmentStoreOp store, VkImageLayout final_layout) {
    return (VkAttachmentDescription){
        .format = format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = store,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .finalLayout = final_layout,
    };
}

bool gpu_render_pass_create(const GpuContext *context, VkRenderPass *pass, firn_error *error) {
    const VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, drawing = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    const VkAccessFlags writes = VK_ACCESS_MEMORY_WRITE_BIT, uses = writes | VK_ACCESS_MEMORY_READ_BIT;
    VkAttachmentDescription attachments[] = {
        cleared(IMAGES[0].format, VK_ATTACHMENT_STORE_OP_STORE, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL),
        cleared(IMAGES[1].format, VK_ATTACHMENT_STORE_OP_DONT_CARE, depth_layout),
    };
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        .pDepthStencilAttachment = &(VkAttachmentReference){1, depth_layout},
    };
    VkSubpassDependency barriers[] = {{VK_SUBPASS_EXTERNAL, 0, all, drawing, writes, uses, 0},
                                      {0, VK_SUBPASS_EXTERNAL, drawing, all, writes, uses, 0}};
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = COUNT_OF(attachments),
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = COUNT_OF(barriers),
        .pDependencies = barriers,
    };
    return gpu_check(context->vk.CreateRenderPass(context->device, &info, nullptr, pass), "create a render pass",
                     error);
}

static bool create_image(GpuContext *context, GpuTarget *target, size_t index, firn_error *error) {
    const GpuFunctions *vk = &context->vk;
    const char *action = "create an image to draw into";
    GpuImage *image = &target->images[index];
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = IMAGES[index].format,
        .extent = {target->size.width, target->size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = IMAGES[index].usage,
    };
    if (!gpu_check(vk->CreateImage(context->device, &info, nullptr, &image->handle), action, error)) return false;
    VkMemoryRequirements needs;
    vk->GetImageMemoryRequirements(context->device, image->handle, &needs);
    if (!gpu_memory_allocate(context, GPU_MEMORY_DEVICE, needs, &image->memory, error)) return false;
    target->bytes += needs.size;
    context->memory.used += needs.size;
    context->memory.peak = gpu_max(context->memory.peak, context->memory.used);

    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = info.format,
        .subresourceRange = {.aspectMask = IMAGES[index].aspect, .levelCount = 1, .layerCount = 1},
    };
    return gpu_check(vk->BindImageMemory(context->device, image->handle, image->memory, 0), action, error) &&
           gpu_check(vk->CreateImageView(context->device, &view, nullptr, &image->view), action, error);
}

static bool create_framebuffer(const GpuContext *context, GpuTarget *target, firn_error *error) {
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = target->pass,
        .attachmentCount = COUNT_OF(target->images),
        .pAttachments = (VkImageView[]){target->images[0].view, target->images[1].view},
        .width = target->size.width,
        .height = target->size.height,
        .layers = 1,
    };
    return gpu_check(context->vk.CreateFramebuffer(context->device, &info, nullptr, &target->framebuffer),
                     "create a framebuffer", error);
}

bool gpu_target_create(GpuContext *context, VkExtent2D size, GpuTarget *target, firn_error *error) {
    const VkPhysicalDeviceLimits *limits = &context->adapter.limits;
    *target = (GpuTarget){};
    if (size.width > limits->maxFramebufferWidth || size.height > limits->maxFramebufferHeight)
        return error_set(error, "the device rasterises at most %ux%u pixels", limits->maxFramebufferWidth,
                         limits->maxFramebufferHeight);
    target->size = size;
    bool ok = gpu_render_pass_create(context, &target->pass, error) && create_image(context, target, 0, error) &&
              create_image(context, target, 1, error) && create_framebuffer(context, target, error);
    if (!ok) gpu_target_destroy(context, target);
    return ok;
}

void gpu_target_destroy(GpuContext *context, GpuTarget *target) {
    const GpuFunctions *vk = &context->vk;
    vk->DestroyFramebuffer(context->device, target->framebuffer, nullptr);
    for (size_t i = 0; i < COUNT_OF(target->images); i++) {
        vk->DestroyImageView(context->device, target->images[i].view, nullptr);
        vk->DestroyImage(context->device, target->images[i].handle, nullptr);
        vk->FreeMemory(context->device, target->images[i].memory, nullptr);
    }
    vk->DestroyRenderPass(context->device, target->pass, nullptr);
    context->memory.used -= target->bytes;
    *target = (GpuTarget){};
}

void gpu_target_begin(GpuCommands *commands, const GpuTarget *target, VkExtent2D area) {
    const GpuFunctions *vk = &commands->context->vk;
    VkClearValue clears[] = {{.color.uint32 = {UINT32_MAX, UINT32_MAX}}, {.depthStencil.depth = 0}};
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target->pass,
        .framebuffer = target->framebuffer,
        .renderArea.extent = area,
        .clearValueCount = COUNT_OF(clears),
        .pClearValues = clears,
    };
    VkViewport viewport = {.width = (float)area.width, .height = (float)area.height, .maxDepth = 1};
    vk->CmdBeginRenderPass(commands->recording, &info, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdSetViewport(commands->recording, 0, 1, &viewport);
    vk->CmdSetScissor(commands->recording, 0, 1, &info.renderArea);
}

void gpu_target_end(GpuCommands *commands, const GpuTarget *target, VkExtent2D area, const GpuBuffer *to,
                    uint64_t offset) {
    const GpuFunctions *vk = &commands->context->vk;
    VkBufferImageCopy region = {
        .bufferOffset = offset,
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageExtent = {area.width, area.height, 1},
    };
    vk->CmdEndRenderPass(commands->recording);
    vk->CmdCopyImageToBuffer(commands->recording, target->images[0].handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                             to->handle, 1, &region);
}
