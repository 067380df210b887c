// What real-time mode's passes share. Most have a thread for each pixel of a run of tiles.
#include "../launch.glsl"

#include "kernel/realtime/picture.h"

// It may lie outside the picture.
uvec2 own_pixel() {
    uint tile = launch.batch.first_tile + thread_index() / TILE_PIXELS;
    uint columns = (world.camera.size.x + TILE_SIDE - 1u) / TILE_SIDE;
    return tile_pixel(tile % columns | (tile / columns << 16u), thread_index() % TILE_PIXELS);
}

// All shadow rays wait in the first round's queue, and a pixel is its own slot.
void queue_shadow(Shadow shadow, uint pixel) {
    if (max3(shadow.radiance) > 0.0f) shadow_store(wave, queue_push(queue_of(0u, QUEUE_SHADOWS)), shadow, pixel);
}
