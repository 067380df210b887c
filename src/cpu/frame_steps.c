// The steps of a real-time frame, in the order of kernel/realtime/state.h.
#include "cpu/step_definition.h"

#include "cpu/steps.h"
#include "kernel/realtime/picture.h"

PER_THREAD uint number;

static void join(const FrameShared *shared) {
    world = *shared->world;
    realtime = *shared->realtime;
    number = shared->number;
}

LANE_STEP(start, Lane) { lane->path = gbuffer_start(lane->pixel); }

LANE_STEP(shade, Lane) {
    Path path[1] = {lane->path};
    lane->shadow = gbuffer_step(path, lane->query.hit, lane->pixel);
    lane->path = path[0];
}

LANE_STEP(ask_ray, Lane) { lane->shadow = pixel_ray(lane->pixel, number); }
LANE_STEP(gather, uvec2) { signal_gather(*lane); }
LANE_STEP(filter, uvec2) { filter_pixel(*lane, number); }
LANE_STEP(compose, uvec2) { picture_compose(*lane); }
LANE_STEP(resolve, uvec2) { picture_resolve(*lane); }

const FrameSteps FRAME_STEPS = {start, shade, ask_ray, gather, filter, compose, resolve};
