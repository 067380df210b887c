// One property of a node over time, as glTF animates it.
#pragma once

#include "firn.h"

typedef enum { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHTS, TRACK_TARGET_COUNT } TrackTarget;
typedef enum { INTERPOLATION_LINEAR, INTERPOLATION_STEP, INTERPOLATION_CUBIC } Interpolation;

typedef struct {
    uint32_t node;
    TrackTarget target;
    Interpolation interpolation;
    size_t key_count;    // At least 1.
    size_t width;        // Numbers in a value: 3, 4 for a quaternion (x, y, z, w), or one for each morph target.
    const float *times;  // Seconds, rising.
    const float *values; // A cubic key holds three: the slope that arrives, the value, and the slope that leaves.
} Track;

// Writes the first `count` numbers of the value, which is the first or the last key's outside their times. A quaternion
// is left at whatever length it has.
void track_sample(const Track *track, double seconds, double *value, size_t count);
