// Automatic exposure.
#pragma once

#include "render/image.h"

// The factor that shows a picture of light well. The image has guides.
float exposure_meter(const firn_image *image);
