// What the tests of real-time mode share: a white floor, seen straight from above.
#pragma once

#include "support/pictures.h"
#include "support/rigs.h"

extern const Suite SHADOW_TESTS, LIGHTING_TESTS, MOTION_TESTS, VISIBILITY_TESTS;

// The picture shows x and z from -2 to 2, in one frame, and shadows are black.
enum { SIDE = 32 };
#define FROM_ABOVE "--mode realtime --size 32x32 --eye 0,10,0 --target 0,0,0 --up 0,0,-1 --ortho 4 --spp 1 --ambient 0 "

static const double PIXEL = 4.0 / SIDE;

// The x of a column's centre, or the z of a row's.
static inline double pixel_centre(uint32_t index) { return (index + 0.5) * PIXEL - 2; }

firn_scene *white_floor(void);
// It covers all x below `edge`, and faces down, so the camera sees through it.
Quad roof(double edge, double height);
// A roof at a height of 1, with a sun of pi lux straight above.
firn_scene *half_shaded_floor(firn_material roof_material);

double column_mean(const firn_image *image, uint32_t column);
// The share of a disc of radius 1 that lies left of x.
double disc_share(double x);
