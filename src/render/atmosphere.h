// Sunlight in the Earth's air: molecules, aerosols and ozone, with multiple scattering. After Hillaire 2020, "A
// Scalable and Production Ready Sky and Atmosphere Rendering Technique". Lengths are in kilometres, and the sun's
// irradiance above the air is 1. A direction's `rise` is the cosine of its angle from the zenith.
#pragma once

#include "render/color.h"

enum { AIR_HEIGHTS = 16, AIR_RISES = 64 };

typedef struct {
    Color at[AIR_HEIGHTS][AIR_RISES];
} AirTable;

typedef struct {
    AirTable depth;    // Optical depth out to space.
    AirTable multiple; // Light scattered more than once, per unit of scattering coefficient, by the sun's rise.
} Atmosphere;

// What a ray gathers. The first two still lack their phase functions, which change far faster across the sky.
typedef struct {
    Color rayleigh, mie, multiple;
} Scattered;

static const Color GROUND_ALBEDO = {0.32f, 0.34f, 0.35f};

void atmosphere_prepare(Atmosphere *atmosphere);

// All of these hold for someone on the ground. `cosine` is that of the angle between the ray and the sun.
void atmosphere_extinction(float extinction[static 3]);
void atmosphere_sunlight(const Atmosphere *atmosphere, float sun_rise, float irradiance[static 3]);
Scattered atmosphere_scattered(const Atmosphere *atmosphere, float rise, float sun_rise, float cosine);
void scattered_radiance(const Scattered *scattered, float cosine, float radiance[static 3]);
