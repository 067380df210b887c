#version 460
// Blends the frame with those before, into the film.
#include "frame.glsl"

void main() {
    uvec2 pixel = own_pixel();
    if (in_picture(pixel)) picture_resolve(pixel);
}
