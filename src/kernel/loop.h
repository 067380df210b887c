// The loop schedule: a pixel's samples, each from start to end. The includer defines trace_closest and trace_shadow
// beforehand.
#ifndef KERNEL_LOOP_H
#define KERNEL_LOOP_H

#include "kernel/shadow.h"

KERNEL void shadow_arrive(Shadow shadow, uint met, INOUT(Tally, tally)) {
    if (met == SHADOW_OPEN) tally[0].radiance += open_light(shadow);
    if (HAS_GLASS && met == SHADOW_GLAZED) tally[0].radiance += glazed_light(shadow);
}

// Adds the light of a shadow ray, if one was asked for. Returns the number of rays traced.
KERNEL uint loop_shadow(Shadow shadow, INOUT(Tally, tally)) {
    if (!(max3(shadow.radiance) > 0.0f)) return 0u;
    shadow_arrive(shadow, trace_shadow(shadow.ray), tally);
    return 1u;
}

KERNEL void film_add(PixelSums sums, Guides guides, uvec2 pixel, Tally tally) {
    uint i = pixel_index(pixel);
    tally = tally_settled(tally);
    sums.at[i] = pixel_add(sums.at[i], tally.radiance);
    guides.at[i] = guide_add(guides.at[i], tally.guide);
}

// Returns the number of rays traced.
KERNEL uint loop_pixel(PixelSums sums, Guides guides, uvec2 pixel, Batch batch) {
    uint rays = 0u;
    for (uint k = 0u; k < batch.sample_count && in_picture(pixel); k++) {
        Sampler source = sampler_for(pixel, batch.first_sample + k);
        Path path[1] = {path_start(pixel, source)};
        Tally tally[1] = {tally_none()};
        while (path[0].alive)
            rays += 1u + loop_shadow(path_step(path, trace_closest(path[0].ray), source, tally), tally);
        film_add(sums, guides, pixel, tally[0]);
    }
    return rays;
}

#endif
