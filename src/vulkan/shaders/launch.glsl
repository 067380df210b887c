// What every pass is given, and its queues. A pass that traces rays is compiled once for each tracer: with
// TRACER_PIPELINE it is a ray-generation shader, and otherwise a compute shader.
#ifdef TRACER_PIPELINE
#pragma shader_stage(raygen)
#extension GL_EXT_ray_tracing : require
#else
#pragma shader_stage(compute)
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#endif
#ifdef TRACER_QUERY
#extension GL_EXT_ray_query : require
#endif

#include "kernel/wavefront.h"

UNIFORM(1, Wavefront, wave);
layout(push_constant) uniform LaunchBlock { Launch launch; };

uint queue_of(uint round, uint kind) { return round * QUEUES_A_ROUND + kind; }
uint queue_length(uint queue) { return wave.queues.at[queue].items[0]; }

// Where a round's paths start.
uint round_start(uint round) { return round % 2u * wave.capacity; }

void queue_count_group(uint queue, uint index) {
    if (index % GROUP_THREADS != 0u) return;
    atomicAdd(wave.queues.at[queue].groups[0], 1u);
    if (index < MOST_WORKERS * GROUP_THREADS) atomicAdd(wave.queues.at[queue].workers[0], 1u);
}

#ifdef TRACER_PIPELINE
uint thread_index() { return gl_LaunchIDEXT.x; }

uint queue_push(uint queue) {
    uint index = atomicAdd(wave.queues.at[queue].items[0], 1u);
    queue_count_group(queue, index);
    return index;
}
#else
layout(local_size_x = GROUP_THREADS) in;

uint thread_index() { return gl_GlobalInvocationID.x; }

// The threads that push together take their places with one atomic, and so write next to each other.
uint queue_push(uint queue) {
    uvec4 pushing = subgroupBallot(true);
    uint first = 0u;
    if (subgroupElect()) first = atomicAdd(wave.queues.at[queue].items[0], subgroupBallotBitCount(pushing));
    uint index = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(pushing);
    queue_count_group(queue, index);
    return index;
}
#endif

void count_rays(uint rays) {
    uint low = 2u * (thread_index() % RAY_COUNTERS);
    if (rays > 0u && atomicAdd(wave.ray_counts.at[low], rays) + rays < rays)
        atomicAdd(wave.ray_counts.at[low + 1u], 1u);
}

void queue_path(uint round, Path path, uint slot) {
    path_store(wave, round_start(round) + queue_push(queue_of(round, QUEUE_PATHS)), path, slot);
}

// One group's threads do this together. It counts the rays that the queues held.
void empty_queues() {
    for (uint queue = thread_index(); queue < wave.queue_count; queue += GROUP_THREADS) {
        if (queue % QUEUES_A_ROUND != QUEUE_GLAZED) count_rays(queue_length(queue));
        wave.queues.at[queue] = queue_holding(0u);
    }
}
