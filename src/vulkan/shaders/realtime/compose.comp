#version 460
// Multiplies light by visibility.
#include "frame.glsl"

void main() {
    uvec2 pixel = own_pixel();
    if (in_picture(pixel)) picture_compose(pixel);
}
