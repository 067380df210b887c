// The time of day, as at an equinox at a latitude of 30 degrees north. East is +X and south is +Z, as in Minecraft.
#pragma once

#include "scene/space.h"

static inline dvec3 sun_at_hour(double hour) {
    const double latitude = to_radians(30);
    double since_noon = to_radians(15 * (hour - 12));
    return (dvec3){-sin(since_noon), cos(since_noon) * cos(latitude), cos(since_noon) * sin(latitude)};
}

// False where the hour is NaN.
static inline bool is_night(double hour) { return compass_elevation(sun_at_hour(hour)) < to_radians(-4); }

// A meter would turn night into day, so it may brighten one only by a factor between these.
static const float NIGHT_LEAST_GAIN = 3, NIGHT_MOST_GAIN = 8;

static inline float gain_at_hour(float metered, double hour) {
    return is_night(hour) ? fminf(fmaxf(metered, NIGHT_LEAST_GAIN), NIGHT_MOST_GAIN) : metered;
}
