// The time of day, as at an equinox at a latitude of 30 degrees north. East is +X and south is +Z, as in Minecraft.
#pragma once

#include "scene/space.h"

static inline dvec3 sun_at_hour(double hour) {
    const double latitude = to_radians(30);
    double since_noon = to_radians(15 * (hour - 12));
    return (dvec3){-sin(since_noon), cos(since_noon) * cos(latitude), cos(since_noon) * sin(latitude)};
}

// How much brighter a picture at that hour is shown: 0 by day, and where the hour is NaN.
static inline double night_stops(double hour) {
    const double stops = 3, dusk = to_radians(-4);
    return compass_elevation(sun_at_hour(hour)) < dusk ? stops : 0;
}

// The exposure that the settings ask for, or NaN to meter the picture. A meter would turn night into day.
static inline double settings_exposure(const firn_settings *settings) {
    double stops = night_stops(settings->time_of_day);
    return stops > 0 && isnan(settings->exposure) ? stops : settings->exposure;
}
