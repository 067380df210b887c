#version 460
// Walks the shadow rays that met glass.
#include "tracer.glsl"

#include "kernel/shadow.h"

void main() {
    if (thread_index() >= queue_length(queue_of(launch.round, QUEUE_GLAZED))) return;
    uint i = wave.glazed.at[thread_index()];
    shadow_deliver(wave, i, glazed_light(shadow_load(wave, i)));
}
