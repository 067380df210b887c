// The loop schedule: a pixel's samples, each from start to end. The includer defines trace_closest and trace_shadow
// beforehand.
#ifndef KERNEL_LOOP_H
#define KERNEL_LOOP_H

#include "kernel/shadow.h"

KERNEL Tally loop_sample(uvec2 pixel, uint index, INOUT(uint, rays)) {
    Sampler source = sampler_for(pixel, index);
    Path path[1] = {path_start(pixel, source)};
    Tally tally[1] = {tally_none()};
    while (path[0].alive) {
        Shadow shadow = path_step(path, trace_closest(path[0].ray), source, tally);
        rays[0]++;
        if (!(max3(shadow.radiance) > 0.0f)) continue;
        uint met = trace_shadow(shadow.ray);
        rays[0]++;
        if (met == SHADOW_OPEN) tally[0].radiance += open_light(shadow);
        if (HAS_GLASS && met == SHADOW_GLAZED) tally[0].radiance += glazed_light(shadow);
    }
    return tally[0];
}

// Returns the number of rays traced.
KERNEL uint loop_pixel(PixelSums sums, Guides guides, uvec2 pixel, Batch batch) {
    if (!in_picture(pixel)) return 0u;
    uint rays[1] = {0u};
    uint i = pixel_index(pixel);
    for (uint k = 0u; k < batch.sample_count; k++) {
        Tally tally = loop_sample(pixel, batch.first_sample + k, rays);
        sums.at[i] = pixel_add(sums.at[i], tally.radiance);
        guides.at[i] = guide_add(guides.at[i], tally.guide);
    }
    return rays[0];
}

#endif
