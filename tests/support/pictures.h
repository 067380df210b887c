// Reading rendered pictures, and judging them. A tolerance is a share of the expected colour's brightest channel, or
// of 1 where black is expected. NaN is never within it.
#pragma once

#include "render/image.h"
#include "support/scenery.h"

dvec3 pixel_at(const firn_image *image, uint32_t x, uint32_t y);
double alpha_at(const firn_image *image, uint32_t x, uint32_t y);
// Of the square of `side` pixels in this column and row of such squares.
dvec3 block_mean(const firn_image *image, uint32_t side, uint32_t column, uint32_t row);
dvec3 picture_mean(const firn_image *image);
bool same_bits(const firn_image *a, const firn_image *b);

#define assert_color(value, expected, tolerance) check_color(value, expected, tolerance, __FILE__, __LINE__)
// Every pixel has the colour.
#define assert_flat(image, expected, tolerance) check_flat(image, expected, tolerance, __FILE__, __LINE__)
// Every block of `side` pixels has the same mean in both. A block darker than the whole is judged as if that bright.
#define assert_alike(image, expected, side, tolerance) check_alike(image, expected, side, tolerance, __FILE__, __LINE__)

void check_color(dvec3 value, dvec3 expected, double tolerance, const char *file, int line);
void check_flat(const firn_image *image, dvec3 expected, double tolerance, const char *file, int line);
void check_alike(const firn_image *image, const firn_image *expected, uint32_t side, double tolerance, const char *file,
                 int line);
