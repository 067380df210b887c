// From a pixel's radiance or data to what a screen shows, and the readings that choose its exposure.
#ifndef KERNEL_DISPLAY_H
#define KERNEL_DISPLAY_H

#include "kernel/film.h"
#include "kernel/tonemap.h"

STRUCT(Display) {
    float scale;
    uint curve;
    uint mode;
    uint straight; // Colours are divided by alpha, as PNG stores them; otherwise they lie over black.
};

// Numbers are stored as they are, and colours as sRGB.
KERNEL bool shows_numbers(Display display) { return display.mode == MODE_NORMAL || display.mode == MODE_DEPTH; }

// From 0 to 1, and not yet encoded.
KERNEL vec3 display_color(Display display, vec4 pixel) {
    vec3 color = pixel.xyz * display.scale;
    if (display.straight != 0u) color = pixel.w > 0.0f ? color / pixel.w : vec3(0.0f);
    color = display.mode == MODE_NORMAL ? 0.5f + 0.5f * color : tonemap(display.curve, color);
    return min(max(vec3(0.0f), color), vec3(1.0f));
}

KERNEL vec3 srgb_encoded(vec3 linear) {
    return mix(1.055f * raised(linear, 1.0f / 2.4f) - 0.055f, 12.92f * linear, lessThan(linear, vec3(0.0031308f)));
}

// Red is in the low byte.
KERNEL uint pack_bytes(vec4 values) {
    uvec4 bytes = uvec4(clamp(values, vec4(0.0f), vec4(1.0f)) * 255.0f + 0.5f) << uvec4(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

KERNEL uint display_pixel(Display display, vec4 pixel) {
    vec3 color = display_color(display, pixel);
    return pack_bytes(vec4(shows_numbers(display) ? color : srgb_encoded(color), pixel.w));
}

// The picture is averaged over a grid of cells, so that noise does not bias logarithms.
CONSTANT uint METER_SIDE = 40u;
CONSTANT uint METER_CELLS = METER_SIDE * METER_SIDE;

// Sums over a cell's pixels.
STRUCT(MeterCell) {
    float reflected, albedo; // Where there is a surface.
    float shown, alpha;      // Everywhere.
    float farthest;          // The greatest value of a depth picture.
};
MUTABLE_ARRAY(MeterCells, MeterCell, 4);

// A cell's first pixel, and the one past its last.
KERNEL uvec4 meter_span(uint cell, uvec2 size) {
    uvec2 place = uvec2(cell % METER_SIDE, cell / METER_SIDE);
    return uvec4(place * size, (place + 1u) * size) / METER_SIDE;
}

KERNEL MeterCell meter_add(MeterCell cell, vec4 color, Guide guide) {
    const float least_albedo = 0.04f; // What the blackest paint still reflects.
    if (!is_finite(luminance(color.xyz))) return cell;
    cell.shown += max3(color.xyz);
    cell.alpha += color.w;
    cell.farthest = max(cell.farthest, color.x);
    // The sky in a mirror or behind glass has no normal.
    if (guide.albedo.w < 0.5f || dot(guide.normal.xyz, guide.normal.xyz) < 0.05f) return cell;
    cell.reflected += luminance(color.xyz);
    cell.albedo += max(luminance(guide.albedo.xyz), least_albedo);
    return cell;
}

// Of a large picture it reads only some of the pixels.
KERNEL MeterCell film_meter_cell(PixelSums sums, Guides guides, uint index) {
    const uint most_a_side = 8u;
    uvec4 span = meter_span(index, world.camera.size);
    uvec2 stride = (world.camera.size - 1u) / (METER_SIDE * most_a_side) + 1u;
    MeterCell cell = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
    for (uint y = span.y; y < span.w; y += stride.y)
        for (uint x = span.x; x < span.z; x += stride.x) {
            uint i = pixel_index(uvec2(x, y));
            cell = meter_add(cell, pixel_color(sums.at[i], guides.at[i]), pixel_guide(sums.at[i], guides.at[i]));
        }
    return cell;
}

#endif
