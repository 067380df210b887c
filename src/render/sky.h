// The clear sky and its sun, for any time of day.
#pragma once

#include "scene/environment.h"

// The irradiance of a high sun. It is far below the real 100,000 lux, so that emitters of radiance 1 to 10 show by day.
#define NOON_SUN 4.0f

// From the environment's `sun_direction`, makes its map, rotation, sun irradiance and haze. A scene unit is a metre.
[[nodiscard]] bool sky_bake(Environment *environment, firn_error *error);
