#version 460
// Fills the G-buffer from a round's hits, and queues the rays that go on through glass or off a mirror.
#include "frame.glsl"

void main() {
    uint i = thread_index();
    if (i >= queue_length(queue_of(launch.round, QUEUE_PATHS))) return;
    uint pixel = wave.states.at[round_start(launch.round) + i].x;
    uint width = world.camera.size.x;
    Path path[1] = {path_load(wave, round_start(launch.round) + i)};
    queue_shadow(gbuffer_step(path, hit_load(wave, i), uvec2(pixel % width, pixel / width)), pixel);
    if (path[0].alive) queue_path(launch.round + 1u, path[0], pixel);
}
