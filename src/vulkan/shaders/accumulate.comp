#version 460
// Adds a wave's samples to the film, a thread a pixel, and empties the queues for the next wave.
#include "launch.glsl"

void main() {
    if (gl_WorkGroupID.x == 0u) empty_queues();
    uint tile = thread_index() / TILE_PIXELS;
    uvec2 pixel = tile_pixel(wave.tiles.at[launch.batch.first_tile + tile], thread_index() % TILE_PIXELS);
    if (!in_picture(pixel)) return;

    uint i = pixel_index(pixel);
    PixelSum sum = wave.sums.at[i];
    Guide guide = wave.guides.at[i];
    for (uint k = 0u; k < launch.batch.sample_count; k++) {
        uint slot = slot_of(launch.batch, tile, k, thread_index() % TILE_PIXELS);
        Tally tally = tally_settled(Tally(wave.radiances.at[slot].xyz, wave.slot_guides.at[slot]));
        sum = pixel_add(sum, tally.radiance);
        guide = guide_add(guide, tally.guide);
    }
    wave.sums.at[i] = sum;
    wave.guides.at[i] = guide;
}
