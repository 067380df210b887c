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
#include "persistent.glsl"
#else
void main() {
    uint i = thread_index();
    if (i >= queue_length(own_queue())) return;
    if (FOR_SHADOWS) finish_shadow(i, trace_shadow(load_ray(i)));
    if (!FOR_SHADOWS) hit_store(wave, i, trace_closest(load_ray(i)));
}
#endif
