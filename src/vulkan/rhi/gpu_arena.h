// Many arrays in a few device-local blocks, freed all at once. A device may allow as few as 4,096 allocations.
#pragma once

#include "vulkan/rhi/gpu_staging.h"

enum { GPU_ARENA_ALIGNMENT = 256 };

// A place in an arena. `block` is a copy, which stays the arena's.
typedef struct {
    GpuBuffer block;
    uint64_t offset;
} GpuRange;

// Starts as {.staging = staging}.
typedef struct {
    GpuStaging *staging;
    List(GpuBuffer) blocks;
    GpuRange next;  // In the block that small arrays share.
    uint64_t room;  // Bytes from there on.
    uint64_t bytes; // Of all blocks.
} GpuArena;

[[nodiscard]] bool gpu_arena_reserve(GpuArena *arena, uint64_t size, GpuRange *range, firn_error *error);

// Copies an array to the device, as gpu_upload does. An empty array gets a valid address too.
[[nodiscard]] bool gpu_arena_upload(GpuArena *arena, const void *data, size_t size, VkDeviceAddress *address,
                                    firn_error *error);

// Drains the commands first. The arena is then empty, and can be used again.
void gpu_arena_clear(GpuArena *arena);
