#version 460
// The noise of each tile in the list.
#include "launch.glsl"

void main() {
    uint i = thread_index();
    if (i < launch.count) Vec2Store(launch.results).at[i] = tile_noise(wave.sums, wave.tiles.at[i], launch.dark);
}
