// Where samples are summed. The picture is rendered in tiles, and each pixel adds its samples in their order, so the
// bits depend neither on threads nor on how the work was cut into batches.
#ifndef KERNEL_FILM_H
#define KERNEL_FILM_H

#include "kernel/world.h"

CONSTANT uint TILE_SIDE = 8u;
CONSTANT uint TILE_PIXELS = 64u;

// What the camera's ray met, for the denoiser. Albedo and normal are taken behind mirrors and smooth glass.
STRUCT(Guide) {
    vec4 albedo; // rgb, and 1 if the ray met a surface
    vec4 normal; // xyz, and the distance
};
MUTABLE_ARRAY(Guides, Guide, 16);

// What one sample found.
STRUCT(Tally) {
    vec3 radiance;
    Guide guide;
};

KERNEL Tally tally_none() {
    Tally none = {vec3(0.0f), {vec4(0.0f), vec4(0.0f)}};
    return none;
}

// In place of a coverage: in a transparent picture the ray met the ground, and the radiance is the share of light that
// reaches it there.
CONSTANT float CAUGHT = -1.0f;

// A finished sample, as the film takes it. What the ground caught becomes a black veil.
KERNEL Tally tally_settled(Tally tally) {
    if (!HAS_GROUND || tally.guide.albedo.w != CAUGHT) return tally;
    tally.guide.albedo =
        vec4(0.0f, 0.0f, 0.0f, is_finite(sum3(tally.radiance)) ? 1.0f - luminance(tally.radiance) : 0.0f);
    tally.radiance = vec3(0.0f);
    return tally;
}

KERNEL Guide guide_add(Guide a, Guide b) {
    Guide sum = {a.albedo + b.albedo, a.normal + b.normal};
    return sum;
}

// What each addition rounds away is kept and added to the next (Kahan), so a sum stays exact however long it runs.
STRUCT(PixelSum) {
    vec4 total; // Radiance, and the square of its luminance.
    vec4 lost;  // Of the radiance, and the number of samples.
};
MUTABLE_ARRAY(PixelSums, PixelSum, 16);

KERNEL PixelSum pixel_add(PixelSum sum, vec3 radiance) {
    if (!is_finite(sum3(radiance))) radiance = vec3(0.0f);
    if (max3(radiance) > world.settings.most_radiance) radiance *= world.settings.most_radiance / max3(radiance);
    precise vec3 term = radiance + sum.lost.xyz;
    precise vec3 total = sum.total.xyz + term;
    precise vec3 lost = term - (total - sum.total.xyz);
    PixelSum added = {vec4(total, sum.total.w + square(min(luminance(radiance), 1e15f))),
                      vec4(lost, sum.lost.w + 1.0f)};
    return added;
}

KERNEL float pixel_samples(PixelSum sum) { return max(sum.lost.w, 1.0f); }

// Radiance and alpha.
KERNEL vec4 pixel_color(PixelSum sum, Guide guide) {
    float alpha = world.settings.transparent != 0u ? clamp(guide.albedo.w / pixel_samples(sum), 0.0f, 1.0f) : 1.0f;
    vec3 color = sum.total.xyz / pixel_samples(sum);
    // In the ground's deepest shadows, noise can take away more than there is.
    return vec4(world.settings.mode == MODE_PATH ? max(color, vec3(0.0f)) : color, alpha);
}

KERNEL Guide pixel_guide(PixelSum sum, Guide guide) {
    Guide mean = {guide.albedo / pixel_samples(sum), guide.normal / pixel_samples(sum)};
    return mean;
}

// Some samples of some tiles.
STRUCT(Batch) {
    uint first_tile, tile_count; // In the list of tiles that are still being sampled.
    uint first_sample, sample_count;
};

// A tile is named by its column | its row << 16. Its pixels may lie outside the picture.
KERNEL uvec2 tile_place(uint tile) { return uvec2(tile & 0xffffu, tile >> 16u); }
KERNEL uvec2 tile_pixel(uint tile, uint i) {
    return tile_place(tile) * TILE_SIDE + uvec2(i % TILE_SIDE, i / TILE_SIDE);
}

KERNEL bool in_picture(uvec2 pixel) { return pixel.x < world.camera.size.x && pixel.y < world.camera.size.y; }
KERNEL uint pixel_index(uvec2 pixel) { return pixel.y * world.camera.size.x + pixel.x; }

// A tile's mean luminance, and the mean square of its pixels' relative standard errors. Pixels below `dark` count as
// that bright.
KERNEL vec2 tile_noise(PixelSums sums, uint tile, float dark) {
    vec3 totals = vec3(0.0f);
    for (uint i = 0u; i < TILE_PIXELS; i++) {
        uvec2 pixel = tile_pixel(tile, i);
        if (!in_picture(pixel)) continue;
        PixelSum sum = sums.at[pixel_index(pixel)];
        vec4 means = sum.total / pixel_samples(sum);
        float mean = luminance(means.xyz);
        float variance = max(means.w - mean * mean, 0.0f) / max(pixel_samples(sum) - 1.0f, 1.0f);
        totals += vec3(abs(mean), variance / square(max(abs(mean), max(dark, 1e-15f))), 1.0f);
    }
    return totals.xy / totals.z;
}

#endif
