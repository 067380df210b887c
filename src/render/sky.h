// The clear sky and its sun, for any time of day.
#pragma once

#include "scene/environment.h"

// The irradiance of a high sun. It is far below the real 100,000 lux, so that emitters of radiance 1 to 10 show by day.
#define NOON_SUN 4.0f

// Likewise far above the real one, against lamps, and as blue as the eye takes moonlight to be.
#define MOON_SHARE ((Color){0.017f, 0.025f, 0.045f})

// From the environment's `sun_direction`, makes its map, rotation, sun irradiance and haze. A scene unit is a metre.
// Where it is `moonlit`, the moon stands opposite that direction, and the irradiance is the moon's.
[[nodiscard]] bool sky_bake(Environment *environment, firn_error *error);
