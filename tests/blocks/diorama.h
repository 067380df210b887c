// Small Minecraft builds and resource packs, written as files and loaded as a user's would be.
#pragma once

#include "kernel/dialect.h"
#include "support/pictures.h"
#include "worlds/loaded.h"

#pragma clang diagnostic ignored "-Wmissing-field-initializers"

// Blocks from `low` to `high`, inclusive; a `high` of zeros is one block. Later ones replace earlier. Coordinates are
// from 0 to 63.
typedef struct {
    const char *state;
    ivec3 low, high;
} Placed;

// Returns the path of a schematic. The list ends with {}.
const char *diorama_save(const Placed *blocks);
#define DIORAMA(...) diorama_save((const Placed[]){__VA_ARGS__, {}})

// Starts an empty pack in a folder, which the functions below write to and diorama_load uses. Returns its path.
const char *pack_begin(void);
// `name` is below "assets". Single quotes stand for double ones.
[[gnu::format(printf, 2, 3)]] void pack_json(const char *name, const char *format, ...);
// Texels are 0xAABBGGRR.
void pack_png(const char *name, uint32_t width, uint32_t height, const uint32_t *texels);
// The block "test:it" with this one model, and the texture "test:block/uv" of 16 by 16. Each of its texels has 16
// times its column in red and its row in green.
void pack_one_block(const char *choice_members, const char *elements);
// Loads with the last pack begun.
void diorama_load(const char *path);

// What a ray meets in the loaded scene, as the kernels see it on the CPU.
typedef struct {
    bool hit;
    double t;
    dvec3 normal;
    vec2 uv;    // In sixteenths.
    vec3 color; // Linear, with its textures and tints.
    vec3 emission, shading_normal;
    float roughness, metallic, transmission;
    bool solid; // It bounds a body, as water's surface does.
} Sighting;

Sighting sight(const double origin[static 3], const double direction[static 3]);
#define SIGHT(x, y, z, ...) sight((const double[]){x, y, z}, (const double[]){__VA_ARGS__})
// Whether the block in a cell stops every ray at the cell's sides.
bool is_plain_cube(int x, int y, int z);

#define assert_sighted(sighting, distance, u, v)                                                                       \
    do {                                                                                                               \
        Sighting seen = sighting;                                                                                      \
        assert_true(seen.hit);                                                                                         \
        assert_near(seen.t, distance, 1e-4);                                                                           \
        assert_near(seen.uv.x, u, 1e-3);                                                                               \
        assert_near(seen.uv.y, v, 1e-3);                                                                               \
    } while (0)
