#include "support/pictures.h"

#include <string.h>

dvec3 pixel_at(const firn_image *image, uint32_t x, uint32_t y) {
    assert_true(x < image->width && y < image->height);
    return dvec3_widen(&image->rgba[4 * (y * image->width + x)]);
}

double alpha_at(const firn_image *image, uint32_t x, uint32_t y) {
    return (double)image->rgba[4 * (y * image->width + x) + 3];
}

dvec3 block_mean(const firn_image *image, uint32_t side, uint32_t column, uint32_t row) {
    dvec3 sum = 0;
    for (uint32_t i = 0; i < side * side; i++) sum += pixel_at(image, column * side + i % side, row * side + i / side);
    return sum / (double)(side * side);
}

dvec3 picture_mean(const firn_image *image) {
    dvec3 sum = 0;
    for (uint32_t i = 0; i < image_pixel_count(image); i++) sum += pixel_at(image, i % image->width, i / image->width);
    return sum / (double)image_pixel_count(image);
}

bool same_bits(const firn_image *a, const firn_image *b) {
    return a->width == b->width && a->height == b->height &&
           memcmp((const char *)a->rgba, (const char *)b->rgba, image_pixel_count(a) * 4 * sizeof *a->rgba) == 0;
}

static double brightest(dvec3 color) { return fmax(fabs(color.x), fmax(fabs(color.y), fabs(color.z))); }

// Says how they differ where they do.
static bool agree(dvec3 value, dvec3 expected, double tolerance, double darkest) {
    double scale = fmax(brightest(expected), darkest), allowed = tolerance * (scale > 0 ? scale : 1);
    dvec3 error = value - expected;
    if (fabs(error.x) <= allowed && fabs(error.y) <= allowed && fabs(error.z) <= allowed) return true;
    print_error("(%.7g, %.7g, %.7g) is not within %.3g of (%.7g, %.7g, %.7g)\n", value.x, value.y, value.z, allowed,
                expected.x, expected.y, expected.z);
    return false;
}

void check_color(dvec3 value, dvec3 expected, double tolerance, const char *file, int line) {
    if (!agree(value, expected, tolerance, 0)) _fail(file, line);
}

void check_flat(const firn_image *image, dvec3 expected, double tolerance, const char *file, int line) {
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            if (agree(pixel_at(image, x, y), expected, tolerance, 0)) continue;
            print_error("in pixel %u, %u\n", x, y);
            _fail(file, line);
        }
}

void check_alike(const firn_image *image, const firn_image *expected, uint32_t side, double tolerance, const char *file,
                 int line) {
    double darkest = brightest(picture_mean(expected));
    assert_true(darkest > 0); // Two black pictures prove nothing.
    for (uint32_t y = 0; y < image->height / side; y++)
        for (uint32_t x = 0; x < image->width / side; x++) {
            if (agree(block_mean(image, side, x, y), block_mean(expected, side, x, y), tolerance, darkest)) continue;
            print_error("in block %u, %u\n", x, y);
            _fail(file, line);
        }
}
