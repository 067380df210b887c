// The light that arrives from far away.
#pragma once

#include "firn.h"

// Linear RGB, top row first.
typedef struct {
    uint32_t width, height;
    float *rgb;
} RadianceMap;

typedef struct {
    // Equirectangular. The centre of texel (i, j) lies at the polar angle pi (j + 0.5) / height from +Y and at the
    // angle 2 pi ((i + 0.5) / width - 0.5) from +X toward +Z. No texel is negative, infinite or NaN. A constant colour
    // is a map of one texel; no environment is a map of none.
    RadianceMap map;
    float strength;  // Multiplies the map, but not the sun.
    double rotation; // Turns the map, but not the sun, about +Y: radians, counter-clockwise seen from above.

    // A disc of even radiance that is not in the map.
    double sun_direction[3]; // Toward the sun; a unit vector.
    float sun_irradiance[3]; // On a surface that faces it. Zero is no sun.
    double sun_radius;       // Radians.
    bool moonlit;            // The sun has set, and the disc is the full moon's.

    // Extinction per scene unit. What the camera sees through a distance d within the scene's bounds fades by
    // exp(-haze d) into the map's colour at the horizon.
    float haze[3];
} Environment;
