#version 460
// The loop schedule: a thread a pixel, and every step in this one shader.
#include "tracer.glsl"

#include "kernel/loop.h"

void main() {
    uint tile = wave.tiles.at[launch.batch.first_tile + thread_index() / TILE_PIXELS];
    count_rays(loop_pixel(wave.sums, wave.guides, tile_pixel(tile, thread_index() % TILE_PIXELS), launch.batch));
}
