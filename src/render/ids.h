// The id layer: which object and which material each pixel shows.
#pragma once

#include "pack/device.h"

enum { ID_OBJECT, ID_MATERIAL, ID_FLOATS };

// ID_FLOATS a pixel, from 1 on, and 0 for the background and the ground. The caller frees them.
float *ids_trace(Stage *stage, Packed *packed, firn_error *error);
