#version 460
// Replaces one ray with what it hits.
#include "tracer.glsl"

void main() {
    if (thread_index() != 0u) return;
    Vec4Store words = Vec4Store(launch.results);
    Hit hit = trace_closest(ray_unpack(words.at[0], words.at[1]));
    words.at[0] = vec4(hit.point, hit.t);
    Uvec2Store(launch.results + 32u).at[0] = uvec2(hit.primitive, hit_place(hit));
}
