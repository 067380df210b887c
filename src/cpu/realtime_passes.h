// A real-time frame on the CPU, for workers.c. A pixel's rays are traced one after the other, and the filters follow.
#pragma once

#include "cpu/tracer.h"
#include "kernel/loop.h"
#include "kernel/realtime/picture.h"

// These three return the number of rays traced.

static uint32_t deliver(Shadow shadow, uint32_t image, uvec2 pixel) {
    Tally tally[1] = {tally_none()};
    uint32_t rays = loop_shadow(shadow, tally);
    realtime.arrived[image].at[pixel_index(pixel)].xyz += tally->radiance;
    return rays;
}

static uint32_t trace_pixel(uvec2 pixel) {
    uint32_t rays = 0;
    for (Path path[1] = {gbuffer_start(pixel)}; path->alive; rays++)
        rays += deliver(gbuffer_step(path, trace_closest(path->ray), pixel), ARRIVED_SAMPLED, pixel);
    for (uint32_t ray = first_ray(realtime); ray <= last_ray(realtime) && shows_surface(pixel_index(pixel)); ray++)
        rays += deliver(pixel_ray(pixel, ray), ray_image(ray), pixel);
    return rays;
}

// Shares the rows among the threads of a parallel region, which then wait for each other.
#define FOR_EACH(pixel)                                                                                                \
    _Pragma("omp for schedule(dynamic, 2)") for (uint32_t row = 0; row < world.camera.size.y;                          \
                                                 row++) for (uvec2 pixel = uvec2(0u, row);                             \
                                                             pixel.x < world.camera.size.x; pixel.x += 1)

// Every thread of a parallel region calls this.
static uint64_t run_realtime_passes(void) {
    uint64_t rays = 0;
    FOR_EACH(pixel) {
        rays += trace_pixel(pixel);
        signal_gather(pixel);
    }
    for (uint32_t pass = 0; pass < realtime.filter_passes; pass++) {
        FOR_EACH(pixel) { filter_pixel(pixel, pass); }
    }
    FOR_EACH(pixel) { picture_compose(pixel); }
    FOR_EACH(pixel) { picture_resolve(pixel); }
    return rays;
}
