#include "render/studio.h"

#include "base/memory.h"
#include "render/color.h"
#include "scene/space.h"

enum { WIDTH = 512, HEIGHT = 256 };

typedef struct {
    double azimuth, elevation; // Degrees.
    float half_size[2];        // At distance 1.
    Color radiance;
} SoftBox;

// None is where a camera that looks level or down sees it.
static const SoftBox BOXES[] = {
    {-48, 42, {0.42f, 0.34f}, {5.6f, 5.5f, 5.3f}},   // The key, over the camera's left shoulder.
    {68, 14, {0.20f, 0.55f}, {1.25f, 1.3f, 1.4f}},   // A tall fill on the right.
    {135, 48, {0.45f, 0.12f}, {3.0f, 3.05f, 3.15f}}, // A strip behind, which draws the outline.
};

static inline float backdrop_radiance(Color direction) {
    const float floor = 0.16f, wall = 0.3f, ceiling = 0.22f, pool = 0.09f;
    float grey = floor + (wall - floor) * smooth_step(-0.9f, 0, direction.y) +
                 (ceiling - wall) * smooth_step(0.1f, 0.8f, direction.y);
    // A pool of light lies behind the model, as the fitted view sees it.
    return grey + pool * smooth_step(0.75f, 1, color_dot(direction, (Color){0, -0.34f, -0.94f}));
}

// `axes` are the box's right, up and outward directions. Its edges are soft, and its middle is the brightest.
static inline float box_share(const SoftBox *box, const Color axes[static 3], Color direction) {
    float depth = color_dot(direction, axes[2]), share = 1;
    if (depth <= 0) return 0;
    for (int i = 0; i < 2; i++) {
        float offset = fabsf(color_dot(direction, axes[i])) / (depth * box->half_size[i]);
        if (offset > 1.1f) return 0;
        share *= smooth_step(1.1f, 0.9f, offset) * (1.1f - 0.3f * offset * offset);
    }
    return share;
}

static inline Color direction_at(double azimuth, double elevation) {
    return __builtin_convertvector(compass_direction(to_radians(azimuth), to_radians(elevation)), Color);
}

bool studio_bake(RadianceMap *map, firn_error *error) {
    *map = (RadianceMap){.width = WIDTH, .height = HEIGHT};
    if (!ALLOCATE(map->rgb, 3 * WIDTH * HEIGHT, error)) return false;
    Color axes[COUNT_OF(BOXES)][3], around[WIDTH];
    for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
        axes[i][0] = direction_at(BOXES[i].azimuth + 90, 0);
        axes[i][1] = direction_at(BOXES[i].azimuth, BOXES[i].elevation + 90);
        axes[i][2] = direction_at(BOXES[i].azimuth, BOXES[i].elevation);
    }
    for (int x = 0; x < WIDTH; x++) around[x] = direction_at(270 - 360 * (x + 0.5) / WIDTH, 0);

    for (int y = 0; y < HEIGHT; y++) {
        Color tilt = direction_at(0, 90 - 180 * (y + 0.5) / HEIGHT);
        for (int x = 0; x < WIDTH; x++) {
            Color direction = around[x] * tilt.z + (Color){0, tilt.y, 0};
            Color radiance = backdrop_radiance(direction);
            for (size_t i = 0; i < COUNT_OF(BOXES); i++)
                radiance += BOXES[i].radiance * box_share(&BOXES[i], axes[i], direction);
            color_store(&map->rgb[3 * (y * WIDTH + x)], radiance);
        }
    }
    return true;
}
