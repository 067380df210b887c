#include "vulkan/rhi/gpu_commands.h"

#include "vulkan/rhi/gpu_result.h"

// A submission's timestamps are its start, its marks and its end.
enum { MAX_TIMESTAMPS = GPU_MAX_MARKS + 2 };

static GpuSubmission *submission_of(GpuCommands *commands, GpuTicket ticket) {
    return &commands->ring[ticket % GPU_SUBMISSIONS];
}

static GpuSubmission *open_submission(GpuCommands *commands) {
    return submission_of(commands, commands->submitted + 1);
}

// Keeps the first failure, after which the queue is in no state to go on.
static bool check(GpuCommands *commands, VkResult result, const char *action, firn_error *error) {
    if (!commands->failure.message[0] && gpu_check(result, action, &commands->failure)) return true;
    *error = commands->failure;
    return false;
}

static bool is_healthy(GpuCommands *commands, firn_error *error) { return check(commands, VK_SUCCESS, "", error); }

static bool create_submission(const GpuContext *context, GpuSubmission *submission, firn_error *error) {
    const GpuFunctions *vk = &context->vk;
    VkDevice device = context->device;
    const char *action = "prepare for commands";
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = context->adapter.queue_family,
    };
    if (!gpu_check(vk->CreateCommandPool(device, &pool, nullptr, &submission->pool), action, error)) return false;

    VkCommandBufferAllocateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = submission->pool,
        .commandBufferCount = 1,
    };
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkQueryPoolCreateInfo timestamps = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_TIMESTAMPS,
    };
    return gpu_check(vk->AllocateCommandBuffers(device, &buffer, &submission->buffer), action, error) &&
           gpu_check(vk->CreateFence(device, &fence, nullptr, &submission->fence), action, error) &&
           gpu_check(vk->CreateQueryPool(device, &timestamps, nullptr, &submission->timestamps), action, error);
}

GpuCommands *gpu_commands_create(GpuContext *context, firn_error *error) {
    GpuCommands *commands;
    if (!ALLOCATE(commands, 1, error)) return nullptr;
    commands->context = context;
    for (int i = 0; i < GPU_SUBMISSIONS; i++) {
        if (create_submission(context, &commands->ring[i], error)) continue;
        gpu_commands_destroy(commands);
        return nullptr;
    }
    return commands;
}

static void collect_garbage(GpuContext *context, GpuSubmission *submission) {
    for (size_t i = 0; i < submission->garbage.count; i++) gpu_buffer_destroy(context, &submission->garbage.at[i]);
    submission->garbage.count = 0;
}

void gpu_commands_destroy(GpuCommands *commands) {
    if (!commands) return;
    GpuContext *context = commands->context;
    commands->recording = nullptr;
    gpu_drain(commands);
    for (int i = 0; i < GPU_SUBMISSIONS; i++) {
        GpuSubmission *submission = &commands->ring[i];
        context->vk.DestroyCommandPool(context->device, submission->pool, nullptr);
        context->vk.DestroyFence(context->device, submission->fence, nullptr);
        context->vk.DestroyQueryPool(context->device, submission->timestamps, nullptr);
        collect_garbage(context, submission);
        free(submission->garbage.at);
    }
    free(commands);
}

static VkPipelineStageFlags working_stages(GpuRays rays) {
    VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    if (rays != GPU_RAYS_NONE) stages |= VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    if (rays == GPU_RAYS_PIPELINE) stages |= VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR;
    return stages;
}

static void record_barrier(GpuCommands *commands, VkPipelineStageFlags later_stages, VkAccessFlags later_access) {
    const GpuContext *context = commands->context;
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = later_access,
    };
    context->vk.CmdPipelineBarrier(commands->recording, working_stages(context->rays), later_stages, 0, 1, &barrier, 0,
                                   nullptr, 0, nullptr);
}

void gpu_barrier(GpuCommands *commands) {
    record_barrier(commands, working_stages(commands->context->rays),
                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

// Written once all earlier commands have ended, those of earlier submissions too.
static void write_timestamp(GpuCommands *commands, uint32_t index) {
    commands->context->vk.CmdWriteTimestamp(commands->recording, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                            open_submission(commands)->timestamps, index);
}

void gpu_mark(GpuCommands *commands, uint32_t stage) {
    GpuSubmission *submission = open_submission(commands);
    if (submission->mark_count == GPU_MAX_MARKS || stage >= GPU_MAX_STAGES) return;
    submission->mark_stages[submission->mark_count++] = (uint8_t)stage;
    write_timestamp(commands, submission->mark_count);
}

// The counter wraps at its number of bits.
static double seconds_between(const GpuAdapter *adapter, uint64_t start, uint64_t end) {
    uint64_t ticks = (end - start) & UINT64_MAX >> (64 - adapter->timestamp_bits);
    return (double)ticks * (double)adapter->limits.timestampPeriod * 1e-9;
}

static bool harvest_times(GpuCommands *commands, GpuSubmission *submission, firn_error *error) {
    const GpuContext *context = commands->context;
    uint64_t times[MAX_TIMESTAMPS] = {};
    uint32_t marks = submission->mark_count;
    VkResult result = context->vk.GetQueryPoolResults(context->device, submission->timestamps, 0, marks + 2,
                                                      sizeof times, times, sizeof *times, VK_QUERY_RESULT_64_BIT);
    if (!check(commands, result, "read the GPU's timers", error)) return false;
    for (uint32_t i = 0; i < marks; i++)
        commands->stage_seconds[submission->mark_stages[i]] +=
            seconds_between(&context->adapter, times[i], times[i + 1]);
    submission->seconds = seconds_between(&context->adapter, times[0], times[marks + 1]);
    return true;
}

double gpu_seconds(const GpuCommands *commands, GpuTicket ticket) {
    return commands->ring[ticket % GPU_SUBMISSIONS].seconds;
}

// Needs no time limit: Vulkan promises that the wait ends if the device is lost.
static bool finish_oldest(GpuCommands *commands, firn_error *error) {
    GpuContext *context = commands->context;
    GpuSubmission *submission = submission_of(commands, commands->finished + 1);
    VkResult result = context->vk.WaitForFences(context->device, 1, &submission->fence, true, UINT64_MAX);
    if (!check(commands, result, "finish the GPU's work", error) || !harvest_times(commands, submission, error))
        return false;
    collect_garbage(context, submission);
    commands->finished++;
    return true;
}

bool gpu_wait(GpuCommands *commands, GpuTicket ticket, firn_error *error) {
    if (ticket > commands->submitted && commands->recording && !gpu_submit(commands, error)) return false;
    if (!is_healthy(commands, error)) return false;
    while (commands->finished < gpu_min(ticket, commands->submitted))
        if (!finish_oldest(commands, error)) return false;
    return true;
}

bool gpu_poll(GpuCommands *commands, firn_error *error) {
    const GpuContext *context = commands->context;
    while (commands->finished < commands->submitted) {
        const VkFence *fence = &submission_of(commands, commands->finished + 1)->fence;
        if (context->vk.WaitForFences(context->device, 1, fence, true, 0) == VK_TIMEOUT) break;
        if (!finish_oldest(commands, error)) return false;
    }
    return true;
}

bool gpu_wait_all(GpuCommands *commands, firn_error *error) {
    return gpu_wait(commands, commands->submitted + 1, error);
}

void gpu_drain(GpuCommands *commands) {
    firn_error kept_in_failure;
    if (!gpu_wait_all(commands, &kept_in_failure)) commands->context->vk.QueueWaitIdle(commands->context->queue);
}

bool gpu_begin(GpuCommands *commands, firn_error *error) {
    if (commands->recording && !gpu_submit(commands, error)) return false;
    if (!gpu_wait(commands, gpu_remainder(commands->submitted + 1, GPU_SUBMISSIONS), error)) return false;

    const GpuFunctions *vk = &commands->context->vk;
    VkDevice device = commands->context->device;
    GpuSubmission *submission = open_submission(commands);
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    const char *action = "record commands";
    if (!check(commands, vk->ResetFences(device, 1, &submission->fence), action, error) ||
        !check(commands, vk->ResetCommandPool(device, submission->pool, 0), action, error) ||
        !check(commands, vk->BeginCommandBuffer(submission->buffer, &info), action, error))
        return false;

    commands->recording = submission->buffer;
    submission->mark_count = 0;
    vk->CmdResetQueryPool(commands->recording, submission->timestamps, 0, MAX_TIMESTAMPS);
    gpu_barrier(commands);
    write_timestamp(commands, 0);
    return true;
}

GpuTicket gpu_submit(GpuCommands *commands, firn_error *error) {
    const GpuContext *context = commands->context;
    GpuSubmission *submission = open_submission(commands);
    record_barrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    write_timestamp(commands, submission->mark_count + 1);
    commands->recording = nullptr;

    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &submission->buffer,
    };
    if (!check(commands, context->vk.EndCommandBuffer(submission->buffer), "record commands", error) ||
        !check(commands, context->vk.QueueSubmit(context->queue, 1, &info, submission->fence), "submit work", error))
        return 0;
    return ++commands->submitted;
}

void gpu_fill(GpuCommands *commands, const GpuBuffer *buffer, uint64_t offset, uint64_t size, uint32_t word) {
    if (size > 0) commands->context->vk.CmdFillBuffer(commands->recording, buffer->handle, offset, size, word);
}

void gpu_update(GpuCommands *commands, const GpuBuffer *buffer, uint64_t offset, const void *data, size_t size) {
    if (size > 0) commands->context->vk.CmdUpdateBuffer(commands->recording, buffer->handle, offset, size, data);
}

void gpu_copy(GpuCommands *commands, const GpuBuffer *from, const GpuBuffer *to, VkBufferCopy region) {
    if (region.size > 0) commands->context->vk.CmdCopyBuffer(commands->recording, from->handle, to->handle, 1, &region);
}

bool gpu_destroy_later(GpuCommands *commands, GpuBuffer *buffer, firn_error *error) {
    GpuSubmission *submission = open_submission(commands);
    if (!list_push(&submission->garbage, error, *buffer)) return false;
    *buffer = (GpuBuffer){};
    return true;
}
