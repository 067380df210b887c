#version 460
// Adds this frame's visibility to that of the frames before.
#include "frame.glsl"

void main() {
    uvec2 pixel = own_pixel();
    if (in_picture(pixel)) signal_gather(pixel);
}
