// A white Lambertian floor at y = 0 as a light meter, and the irradiance that lights give it in theory.
#pragma once

#include "light/suites.h"

// Views from just above the floor, in direct light: of its middle alone, and of x and z from -2 to 2.
#define ON_FLOOR "--eye 0,0.01,0 --target 0,0,0 --up 0,0,-1 --bounces 1 "
#define FLOOR_MIDDLE ON_FLOOR "--ortho 0.0001 "
#define FLOOR_AREA ON_FLOOR "--ortho 4 "

// The view toward -Z of x and y from -1 to 1.
#define FRONT_VIEW "--eye 0,0,5 --target 0,0,0 --ortho 2 "

firn_scene *floor_scene(void);

typedef double Irradiance(dvec3 point);
// Compares blocks of `side` pixels in a picture of FLOOR_AREA with what the irradiance makes them.
#define assert_floor_lit(image, irradiance, side, tolerance)                                                           \
    check_floor_lit(image, irradiance, side, tolerance, __FILE__, __LINE__)
void check_floor_lit(const firn_image *image, Irradiance *irradiance, uint32_t side, double tolerance, const char *file,
                     int line);

// From lights of unit intensity or radiance that are wholly above the floor. The quad shines from its front.
double lamp_irradiance(dvec3 position, dvec3 point);
double quad_irradiance(Quad quad, dvec3 point);
double sphere_irradiance(dvec3 center, double radius, dvec3 point);

// The share of light that one face of glass with this index passes, in glTF's model.
double fresnel_passes(double ior, double cosine);

// An Adjustment that leaves emitters for bounces to find.
void without_light_sampling(Packed *packed);
