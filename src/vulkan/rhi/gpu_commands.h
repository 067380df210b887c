// Recording and submitting. A ring of submissions lets the host record one while the GPU runs those before it.
// A submission sees all that earlier ones wrote, and the host sees what it wrote once it has been waited for. Inside
// one, gpu_barrier orders the commands. After a failure such as a lost device, every begin and wait repeats its
// message.
#pragma once

#include "base/memory.h"
#include "vulkan/rhi/gpu_buffer.h"

enum { GPU_SUBMISSIONS = 3, GPU_MAX_MARKS = 1024, GPU_MAX_STAGES = 32, GPU_MAX_UPDATE = 65536 };

// Counts submissions from 1.
typedef uint64_t GpuTicket;

typedef struct {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence fence;
    VkQueryPool timestamps;
    uint32_t mark_count;
    uint8_t mark_stages[GPU_MAX_MARKS];
    List(GpuBuffer) garbage;
    double seconds;
} GpuSubmission;

typedef struct {
    GpuContext *context;
    GpuSubmission ring[GPU_SUBMISSIONS];
    VkCommandBuffer recording; // Null between submissions.
    GpuTicket submitted, finished;
    firn_error failure;
    double stage_seconds[GPU_MAX_STAGES]; // Totals over finished submissions, which the caller may zero.
} GpuCommands;

[[nodiscard]] GpuCommands *gpu_commands_create(GpuContext *context, firn_error *error);
// Waits for what was submitted, and drops the rest. Accepts null.
void gpu_commands_destroy(GpuCommands *commands);

// Starts a submission, after submitting any that is still open. Waits for the oldest if the ring is full.
[[nodiscard]] bool gpu_begin(GpuCommands *commands, firn_error *error);
// Returns 0 on failure.
[[nodiscard]] GpuTicket gpu_submit(GpuCommands *commands, firn_error *error);
// Waits for a submission and all before it, and submits it first if it is the open one. A ticket of 0 waits for none.
[[nodiscard]] bool gpu_wait(GpuCommands *commands, GpuTicket ticket, firn_error *error);
// Notes the submissions that have ended, in `finished`, and waits for none.
[[nodiscard]] bool gpu_poll(GpuCommands *commands, firn_error *error);
// Submits any open submission, and waits for all.
[[nodiscard]] bool gpu_wait_all(GpuCommands *commands, firn_error *error);
// The same for clean-up: whatever has failed, the GPU is then idle and what it used can be destroyed.
void gpu_drain(GpuCommands *commands);

// The GPU's time for a submission that has been waited for, until GPU_SUBMISSIONS later ones have been too.
double gpu_seconds(const GpuCommands *commands, GpuTicket ticket);

// The rest record into the open submission.

// Orders all earlier commands and their writes before all later ones.
void gpu_barrier(GpuCommands *commands);

// Adds the GPU's time since the last mark, or since the submission began, to stage_seconds[stage]. A submission's
// marks past GPU_MAX_MARKS are ignored.
void gpu_mark(GpuCommands *commands, uint32_t stage);

// Offsets and sizes are multiples of 4. A fill's size may be VK_WHOLE_SIZE; an update's is at most GPU_MAX_UPDATE.
void gpu_fill(GpuCommands *commands, const GpuBuffer *buffer, uint64_t offset, uint64_t size, uint32_t word);
void gpu_update(GpuCommands *commands, const GpuBuffer *buffer, uint64_t offset, const void *data, size_t size);

void gpu_copy(GpuCommands *commands, const GpuBuffer *from, const GpuBuffer *to, VkBufferCopy region);

// Takes the buffer, and destroys it when the open submission ends. On failure it is still the caller's.
[[nodiscard]] bool gpu_destroy_later(GpuCommands *commands, GpuBuffer *buffer, firn_error *error);
