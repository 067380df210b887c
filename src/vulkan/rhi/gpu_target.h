// What graphics pipelines draw into: two words a pixel, over a depth buffer in which nearer is greater.
#pragma once

#include "vulkan/rhi/gpu_commands.h"

enum { GPU_TARGET_TEXEL = 8 };

typedef struct {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} GpuImage;

typedef struct {
    VkRenderPass pass;
    GpuImage images[2]; // Words and depth.
    VkFramebuffer framebuffer;
    VkExtent2D size;
    uint64_t bytes;
} GpuTarget;

// A failure leaves `target` zeroed.
[[nodiscard]] bool gpu_target_create(GpuContext *context, VkExtent2D size, GpuTarget *target, firn_error *error);
// The GPU must be done with it. Accepts a zeroed target, and leaves one.
void gpu_target_destroy(GpuContext *context, GpuTarget *target);

// Starts drawing into the top left `area`, whose words are set to all ones. It is ordered after earlier commands.
void gpu_target_begin(GpuCommands *commands, const GpuTarget *target, VkExtent2D area);
// Ends drawing, and copies the area's words into a buffer, row after row.
void gpu_target_end(GpuCommands *commands, const GpuTarget *target, VkExtent2D area, const GpuBuffer *to,
                    uint64_t offset);

// For gpu_graphics.c. The caller destroys it.
[[nodiscard]] bool gpu_render_pass_create(const GpuContext *context, VkRenderPass *pass, firn_error *error);
