// How a step over lanes is defined. A file of steps is compiled as it stands, and through tools/widen with LANE_WIDTH
// set. It includes this first, and defines `join`, which sets the uniforms from a step's `shared`.
#pragma once

// PER_LANE is for a variable that a step sets before it reads it.
#ifdef LANE_WIDTH
#define PER_LANE static
void run_lanes(void step(void *), void *const *lanes, unsigned count); // tools/widen supplies it.
#else
#define PER_LANE PER_THREAD
#define LANE_WIDTH 1u
static void run_lanes(void step(void *), void *const *lanes, unsigned) { step(lanes[0]); }
#endif

// Defines a LaneStep by what it does in one lane. That works on copies of the lane's members, which stay in registers.
#define LANE_STEP(name, Type)                                                                                          \
    static void name##_in(typeof(Type) *restrict lane);                                                                \
    static void name##_lane(void *lane) { name##_in(lane); }                                                           \
    static void name(const void *shared, void *const *lanes, uint count) {                                             \
        join(shared);                                                                                                  \
        for (uint i = 0; i < count; i += LANE_WIDTH) run_lanes(name##_lane, &lanes[i], min(count - i, LANE_WIDTH));    \
    }                                                                                                                  \
    static void name##_in(typeof(Type) *restrict lane)
