#include "cpu/lane_steps.h"

#include "kernel/path.h"

#ifdef LANE_WIDTH
void run_lanes(void step(Lane *), Lane *const *lanes, uint count); // tools/widen supplies it.
#else
#define LANE_WIDTH 1u
static void run_lanes(void step(Lane *), Lane *const *lanes, uint) { step(lanes[0]); }
#endif

static void run_all(void step(Lane *), const World *scene, Lane *const *lanes, uint count) {
    world = *scene;
    for (uint i = 0; i < count; i += LANE_WIDTH) run_lanes(step, &lanes[i], min(count - i, LANE_WIDTH));
}

static void start_lane(Lane *restrict lane) {
    Sampler source = sampler_for(lane->pixel, lane->sample_number);
    lane->path = path_start(lane->pixel, source);
    lane->source = source;
    lane->tally = tally_none();
}

// It works on copies, which stay in registers.
static void shade_lane(Lane *restrict lane) {
    Path path[1] = {lane->path};
    Tally tally[1] = {tally_none()};
    bool guides = has(path->flags, PATH_NEEDS_GUIDE);
    lane->shadow = path_step(path, lane->query.hit, lane->source, tally);
    lane->path = path[0];
    if (sum3(abs(tally->radiance)) != 0) lane->tally.radiance += tally->radiance;
    if (guides) lane->tally.guide = guide_add(lane->tally.guide, tally->guide);
}

static void start(const World *scene, Lane *const *lanes, uint count) { run_all(start_lane, scene, lanes, count); }
static void shade(const World *scene, Lane *const *lanes, uint count) { run_all(shade_lane, scene, lanes, count); }

const LaneSteps LANE_STEPS = {start, shade};
