#version 460
// Queues each pixel's ray of the number RAY.
#include "frame.glsl"

void main() {
    uvec2 pixel = own_pixel();
    if (in_picture(pixel) && shows_surface(pixel_index(pixel))) queue_shadow(pixel_ray(pixel, RAY), pixel_index(pixel));
}
