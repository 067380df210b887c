#version 460
// Fills a screen from the film: the exposure meter's cells, then the pixels.
#include "launch.glsl"

const uint METER_BYTES = METER_CELLS * 20u;

void main() {
    uint i = launch.first_pixel + thread_index();
    if (i < METER_CELLS) MeterCells(launch.results).at[i] = film_meter_cell(wave.sums, wave.guides, i);
    if (i >= launch.count) return;
    vec4 color = pixel_color(wave.sums.at[i], wave.guides.at[i]);
    UintStore(launch.results + METER_BYTES).at[i] = display_pixel(launch.display, color);
}
