#version 460
// Starts a path in each slot.
#include "launch.glsl"

void main() {
    uint slot = thread_index();
    uvec2 pixel = slot_pixel(wave, launch.batch, slot);
    Tally none = tally_none();
    wave.radiances.at[slot] = vec4(0.0f);
    wave.slot_guides.at[slot] = none.guide;
    if (!in_picture(pixel)) return;
    Path path = path_start(pixel, sampler_for(pixel, slot_sample(launch.batch, slot)));
    path_store(wave, queue_push(queue_of(0u, QUEUE_PATHS)), path, slot);
}
