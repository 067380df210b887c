#include "patterns.h"

#include <math.h>

enum { WIDTH = 1024, HEIGHT = 512 };

static Point blend(Point a, Point b, float share) { return a + (b - a) * share; }

static float lattice_value(int x, int y, int z) {
    uint32_t bits = (uint32_t)x * 0x8da6b343u ^ (uint32_t)y * 0xd8163841u ^ (uint32_t)z * 0xcb1ab31fu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (float)((bits ^ bits >> 13) & 0xffff) / 0x8000 - 1;
}

// Value noise, between -1 and 1.
static float noise(Point point) {
    Point cell = {floorf(point.x), floorf(point.y), floorf(point.z)}, t = point - cell;
    t = t * t * (3 - 2 * t);
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        float weight = (x ? t.x : 1 - t.x) * (y ? t.y : 1 - t.y) * (z ? t.z : 1 - t.z);
        sum += weight * lattice_value((int)cell.x + x, (int)cell.y + y, (int)cell.z + z);
    }
    return sum;
}

static float turbulence(Point point) {
    float sum = 0;
    for (int scale = 1; scale <= 16; scale *= 2) sum += noise(point * (float)scale) / (float)scale;
    return sum;
}

Point pattern_marble(Point point) {
    point.y *= 0.4f;
    float vein = 1 - fabsf(sinf(3.5f * point.x + 4 * point.y + 2 * point.z + 2.2f * turbulence(point * 1.7f)));
    return blend((Point){0.93f, 0.92f, 0.9f}, (Point){0.36f, 0.38f, 0.42f},
                 0.75f * powf(vein, 9) + 0.15f * vein * vein);
}

Point pattern_walnut(Point point) {
    point.y *= 0.3f;
    float years = 11 * hypotf(point.y + 0.9f + 0.1f * point.x, point.z) + 0.7f * turbulence(point * (Point){1, 3, 3});
    float late_wood = powf(years - floorf(years), 2), fibres = noise(point * (Point){4, 120, 120});
    return blend((Point){0.55f, 0.37f, 0.23f}, (Point){0.3f, 0.18f, 0.1f}, 0.15f + 0.7f * late_wood + 0.15f * fibres);
}

firn_texture_id pattern_texture(firn_scene *scene, Pattern *pattern, Shape *shape, firn_error *error) {
    static uint8_t texels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            Point color = pattern(shape((x + 0.5f) / WIDTH, (y + 0.5f) / HEIGHT));
            for (int i = 0; i < 4; i++) texels[y][x][i] = i < 3 ? (uint8_t)lroundf(255 * color[i]) : 255;
        }
    }
    return firn_scene_add_texture(scene, WIDTH, HEIGHT, texels[0][0], error);
}
