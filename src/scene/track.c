// Interpolation as in appendix C of the glTF 2.0 specification.
#include "scene/track.h"

#include <math.h>

// The last key at or before `seconds`, or the first of all. Times are compared as stored, so that a step at 0.1 has
// happened at 0.1.
static size_t key_before(const Track *track, float seconds) {
    size_t low = 0, high = track->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(track->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

static const float *key_value(const Track *track, size_t key) {
    return &track->values[track->width * (track->interpolation == INTERPOLATION_CUBIC ? 3 * key + 1 : key)];
}

// What each of two unit quaternions adds to the turn that lies a fraction `t` along the shorter arc between them.
static void arc_shares(const float from[static 4], const float to[static 4], double t, double shares[static 2]) {
    const double nearly_parallel = 1 - 1e-6;
    double cosine = 0;
    for (int i = 0; i < 4; i++) cosine += (double)from[i] * (double)to[i];
    if (fabs(cosine) < nearly_parallel) {
        double angle = acos(fabs(cosine));
        shares[0] = sin((1 - t) * angle) / sin(angle);
        shares[1] = sin(t * angle) / sin(angle);
    }
    if (cosine < 0) shares[1] = -shares[1];
}

void track_sample(const Track *track, double seconds, double *value, size_t count) {
    size_t key = key_before(track, (float)seconds);
    const float *from = key_value(track, key);
    for (size_t i = 0; i < count; i++) value[i] = (double)from[i];
    double start = (double)track->times[key];
    if (track->interpolation == INTERPOLATION_STEP || key + 1 == track->key_count || seconds <= start) return;
    double interval = (double)track->times[key + 1] - start;
    if (interval <= 0) return;

    const float *to = key_value(track, key + 1);
    double t = (seconds - start) / interval, shares[2] = {1 - t, t};
    if (track->interpolation == INTERPOLATION_LINEAR) {
        if (track->target == TRACK_ROTATION) arc_shares(from, to, t, shares);
        for (size_t i = 0; i < count; i++) value[i] = shares[0] * value[i] + shares[1] * (double)to[i];
        return;
    }
    const float *leaving = from + track->width, *arriving = to - track->width;
    for (size_t i = 0; i < count; i++)
        value[i] += t * t * (3 - 2 * t) * ((double)to[i] - value[i]) +
                    interval * t * (1 - t) * ((1 - t) * (double)leaving[i] - t * (double)arriving[i]);
}
