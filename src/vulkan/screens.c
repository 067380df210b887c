// What a session reads while it samples: finished frames, and what lies under a pixel. Passes write both straight to
// memory that the host has mapped.
#include "vulkan/stage.h"

static_assert(sizeof(MeterCell) == 20, "display.comp places the pixels by this size");

// The least number of workgroups that Vulkan promises a launch.
enum { RUN_PIXELS = 65535 * GROUP_THREADS };

// Gives a buffer that the GPU is done with at least `size` bytes.
static bool make_room(VulkanStage *stage, GpuBuffer *buffer, uint64_t size, firn_error *error) {
    if (size <= buffer->size) return true;
    gpu_buffer_destroy(stage->context, buffer);
    return gpu_buffer_create(stage->context, GPU_MEMORY_READBACK, size, buffer, error);
}

bool screens_show(Stage *base, uint32_t index, Display display, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    auto screen = &stage->screens[index];
    uint32_t pixels = stage->world.camera.size.x * stage->world.camera.size.y, threads = max(pixels, METER_CELLS);
    if (!passes_require(stage, 1u << PASS_DISPLAY, error) || !gpu_wait(stage->commands, screen->ticket, error) ||
        !make_room(stage, &screen->buffer, METER_CELLS * sizeof(MeterCell) + pixels * sizeof(uint32_t), error) ||
        !gpu_begin(stage->commands, error))
        return false;
    Launch launch = {.count = pixels, .results = screen->buffer.address, .display = display};
    for (; launch.first_pixel < threads; launch.first_pixel += RUN_PIXELS)
        pass_run(stage, PASS_DISPLAY, &launch, min(threads - launch.first_pixel, CAST(uint, RUN_PIXELS)));
    screen->ticket = gpu_submit(stage->commands, error);
    return screen->ticket != 0;
}

bool screens_shown(Stage *base, uint32_t index, bool wait, Shown *shown, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    auto screen = &stage->screens[index];
    if (!(wait ? gpu_wait(stage->commands, screen->ticket, error) : gpu_poll(stage->commands, error))) return false;
    const MeterCell *cells = screen->buffer.mapped;
    *shown =
        (Shown){stage->commands->finished >= screen->ticket ? (const uint32_t *)&cells[METER_CELLS] : nullptr, cells};
    base->device_bytes = stage->context->memory.peak;
    waves_report_times(stage);
    return true;
}

// The scene may have changed with no restart since, so the uniforms may be stale or unwritten.
bool screens_pick(Stage *base, const Ray *ray, Hit *hit, firn_error *error) {
    VulkanStage *stage = (VulkanStage *)base;
    if (!passes_require(stage, 1u << PASS_PICK, error) || !make_room(stage, &stage->picked, 3 * sizeof(vec4), error) ||
        !upload_view(stage, error) || !gpu_begin(stage->commands, error))
        return false;
    vec4 *words = stage->picked.mapped;
    words[0] = packed_origin(*ray);
    words[1] = packed_direction(*ray);
    pass_run(stage, PASS_PICK, &(Launch){.results = stage->picked.address}, 1);
    if (!gpu_wait_all(stage->commands, error)) return false;
    *hit = hit_unpack(words[0], floatBitsToUint(words[2]).xy);
    return true;
}

void screens_destroy(VulkanStage *stage) {
    for (int i = 0; i < SCREENS; i++) gpu_buffer_destroy(stage->context, &stage->screens[i].buffer);
    gpu_buffer_destroy(stage->context, &stage->picked);
}
