#version 460
// Takes each path one step further, and queues its shadow ray and its next ray.
#include "launch.glsl"

void main() {
    uint i = thread_index();
    if (i >= queue_length(queue_of(launch.round, QUEUE_PATHS))) return;
    uint slot = wave.states.at[round_start(launch.round) + i].x;
    Path path[1] = {path_load(wave, round_start(launch.round) + i)};
    Tally tally[1] = {tally_none()};
    Sampler source = sampler_for(slot_pixel(wave, launch.batch, slot), slot_sample(launch.batch, slot));
    bool guides = has(path[0].flags, PATH_NEEDS_GUIDE);
    Shadow shadow = path_step(path, hit_load(wave, i), source, tally);

    if (tally[0].radiance != vec3(0.0f)) wave.radiances.at[slot] += vec4(tally[0].radiance, 0.0f);
    if (guides) wave.slot_guides.at[slot] = guide_add(wave.slot_guides.at[slot], tally[0].guide);
    if (max3(shadow.radiance) > 0.0f)
        shadow_store(wave, queue_push(queue_of(launch.round, QUEUE_SHADOWS)), shadow, slot);
    if (path[0].alive) queue_path(launch.round + 1u, path[0], slot);
}
