#version 460
// The means of a run of pixels: all their colours, then all their guides.
#include "launch.glsl"

void main() {
    uint i = thread_index();
    if (i >= launch.count) return;
    PixelSum sum = wave.sums.at[launch.first_pixel + i];
    Guide guide = wave.guides.at[launch.first_pixel + i];
    Vec4Store(launch.results).at[i] = pixel_color(sum, guide);
    Guides(launch.results + 16u * launch.count).at[i] = pixel_guide(sum, guide);
}
