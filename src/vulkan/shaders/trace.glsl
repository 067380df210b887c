#version 460
// Traces a round's paths or, with FOR_SHADOWS set to true, its shadow rays.
#include "tracer.glsl"

Ray load_ray(uint i) { return FOR_SHADOWS ? shadow_ray_load(wave, i) : ray_load(wave, round_start(launch.round) + i); }

void finish_shadow(uint i, uint met) {
    if (met == SHADOW_OPEN) shadow_deliver(wave, i, open_light(shadow_load(wave, i)));
    if (HAS_GLASS && met == SHADOW_GLAZED) wave.glazed.at[queue_push(queue_of(launch.round, QUEUE_GLAZED))] = i;
}

uint own_queue() { return queue_of(launch.round, FOR_SHADOWS ? QUEUE_SHADOWS : QUEUE_PATHS); }

#ifdef TRACER_BVH
// Persistent threads (Aila and Laine 2009). Rays differ so much in length that a subgroup would mostly wait for its
// longest, so once enough of its threads are idle they take new rays.
layout(constant_id = 20) const uint IDLE_EIGHTHS = 2u;
layout(constant_id = 21) const uint RAYS_AT_ONCE = 64u;

void main() {
    uint queue = own_queue();
    uint count = queue_length(queue);
    uint next = 0u, end = 0u; // The rays that the subgroup has taken from the queue and not yet begun.
    bool drained = false, walking = false;
    uint own = NONE;
    Walk walk[1];
    while (true) {
        if (!walking && own != NONE) {
            if (FOR_SHADOWS) finish_shadow(own, walk[0].shadow);
            if (!FOR_SHADOWS) hit_store(wave, own, walk[0].hit);
            own = NONE;
        }
        uvec4 idle = subgroupBallot(!walking);
        if (next >= end && !drained) {
            if (subgroupElect()) next = atomicAdd(wave.queues.at[queue].taken, RAYS_AT_ONCE);
            next = subgroupBroadcastFirst(next);
            end = min(next + RAYS_AT_ONCE, count);
            drained = next + RAYS_AT_ONCE >= count;
        }
        uint offered = next + subgroupBallotExclusiveBitCount(idle);
        next += subgroupBallotBitCount(idle);
        if (!walking && offered < end) {
            own = offered;
            walk[0] = walk_begin(load_ray(own));
            walking = true;
        }
        if (!subgroupAny(walking)) return;

        uint least = drained && next >= end ? 1u : gl_SubgroupSize - gl_SubgroupSize * IDLE_EIGHTHS / 8u + 1u;
        do {
            if (walking) walking = walk_step(walk, FOR_SHADOWS);
        } while (subgroupBallotBitCount(subgroupBallot(walking)) >= least);
    }
}
#else
void main() {
    uint i = thread_index();
    if (i >= queue_length(own_queue())) return;
    if (FOR_SHADOWS) finish_shadow(i, trace_shadow(load_ray(i)));
    if (!FOR_SHADOWS) hit_store(wave, i, trace_closest(load_ray(i)));
}
#endif
