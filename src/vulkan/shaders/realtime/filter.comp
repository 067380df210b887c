#version 460
// One pass of the blur or the denoiser.
#include "frame.glsl"

void main() {
    uvec2 pixel = own_pixel();
    if (in_picture(pixel)) filter_pixel(pixel, launch.round);
}
