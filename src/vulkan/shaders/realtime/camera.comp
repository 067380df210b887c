#version 460
// Queues the camera's rays.
#include "frame.glsl"

void main() {
    uvec2 pixel = own_pixel();
    if (in_picture(pixel)) queue_path(0u, gbuffer_start(pixel), pixel_index(pixel));
}
