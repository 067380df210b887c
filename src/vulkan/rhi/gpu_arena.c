#include "vulkan/rhi/gpu_arena.h"

enum { SMALLEST_BLOCK = 2 << 20, LARGEST_BLOCK = 256 << 20 };

// Blocks grow with the arena, which keeps both their number and the unused share small.
static uint64_t shared_block_size(const GpuArena *arena) {
    return gpu_align(gpu_min(gpu_max(arena->bytes / 4, SMALLEST_BLOCK), LARGEST_BLOCK), GPU_ARENA_ALIGNMENT);
}

// The range is the block's first aligned place. That is offset 0 wherever buffers can hold acceleration structures.
static bool add_block(GpuArena *arena, uint64_t size, GpuRange *range, firn_error *error) {
    GpuContext *context = arena->staging->commands->context;
    if (!list_reserve(&arena->blocks, 1, error) ||
        !gpu_buffer_create(context, GPU_MEMORY_DEVICE, size + GPU_ARENA_ALIGNMENT, &range->block, error))
        return false;
    range->offset = gpu_align(range->block.address, GPU_ARENA_ALIGNMENT) - range->block.address;
    arena->blocks.at[arena->blocks.count++] = range->block;
    arena->bytes += range->block.size;
    return true;
}

bool gpu_arena_reserve(GpuArena *arena, uint64_t size, GpuRange *range, firn_error *error) {
    size = gpu_align(gpu_max(size, 1), GPU_ARENA_ALIGNMENT);
    if (size > arena->room) {
        uint64_t block_size = shared_block_size(arena);
        if (size > block_size / 4) return add_block(arena, size, range, error);
        GpuRange start;
        if (!add_block(arena, block_size, &start, error)) return false;
        arena->next = start;
        arena->room = block_size;
    }
    *range = arena->next;
    arena->next.offset += size;
    arena->room -= size;
    return true;
}

bool gpu_arena_upload(GpuArena *arena, const void *data, size_t size, VkDeviceAddress *address, firn_error *error) {
    GpuRange range;
    if (!gpu_arena_reserve(arena, size, &range, error)) return false;
    *address = range.block.address + range.offset;
    return gpu_upload_fresh(arena->staging, &range.block, range.offset, data, size, error);
}

void gpu_arena_clear(GpuArena *arena) {
    if (arena->blocks.count > 0) gpu_drain(arena->staging->commands);
    for (size_t i = 0; i < arena->blocks.count; i++)
        gpu_buffer_destroy(arena->staging->commands->context, &arena->blocks.at[i]);
    free(arena->blocks.at);
    *arena = (GpuArena){.staging = arena->staging};
}
