// Automatic exposure.
#pragma once

#include "kernel/display.h"
#include "render/image.h"

void meter_image(const firn_image *image, MeterCell cells[static METER_CELLS]);

// The factor that shows a picture of light well.
float exposure_from_cells(const MeterCell cells[static METER_CELLS]);
// The same for an image, which has guides.
float exposure_meter(const firn_image *image);

// The factor that shows the farthest point of a depth picture as white.
float depth_scale(const MeterCell cells[static METER_CELLS]);
