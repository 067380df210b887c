// The environment map: its radiance, and sampling it.
#ifndef KERNEL_SKY_H
#define KERNEL_SKY_H

#include "kernel/sphere.h"
#include "kernel/texture.h"

// Turns about +Y by the angle with this cosine and sine.
KERNEL vec3 turned(vec3 v, vec2 by) { return vec3(by.x * v.x + by.y * v.z, v.y, by.x * v.z - by.y * v.x); }

KERNEL vec2 sky_coordinates(vec3 direction) {
    if (world.sky.size.x * world.sky.size.y <= 1u) return vec2(0.5f);
    return globe_coordinates(turned(direction, vec2(world.sky.rotation.x, -world.sky.rotation.y)));
}

KERNEL vec3 map_texel(Floats map, uint first, uvec2 size, int x, int y) {
    uint i = 3u * (first + wrap_texel(y, size.y, WRAP_CLAMP) * size.x + wrap_texel(x, size.x, WRAP_REPEAT));
    return vec3(map.at[i], map.at[i + 1u], map.at[i + 2u]);
}

// Looks up an equirectangular map that starts at the texel `first`.
KERNEL vec3 map_radiance(Floats map, uint first, uvec2 size, vec2 uv) {
    vec2 point = uv * vec2(ivec2(size)) - 0.5f;
    ivec2 at = ivec2(floor(point));
    vec2 fraction = fract(point);
    vec3 top = mix(map_texel(map, first, size, at.x, at.y), map_texel(map, first, size, at.x + 1, at.y), fraction.x);
    vec3 bottom =
        mix(map_texel(map, first, size, at.x, at.y + 1), map_texel(map, first, size, at.x + 1, at.y + 1), fraction.x);
    return mix(top, bottom, fraction.y);
}

KERNEL vec3 sky_radiance(vec2 uv) {
    if (world.sky.size.x == 0u) return vec3(0.0f);
    return map_radiance(world.sky.radiance, 0u, world.sky.size, uv) * world.sky.strength;
}

// A list of `count` steps is count + 1 cumulative odds from 0 to 1, and then shortcuts: the step in which each multiple
// of 1 / sky_shortcuts(count) lies (Chen and Asau 1974). That is a power of two, so the multiples are exact.
KERNEL uint sky_shortcuts(uint count) { return 1u << CAST(uint, findMSB(count / 2u + 1u)); }
KERNEL uint sky_list_size(uint count) { return count + sky_shortcuts(count) + 2u; }

KERNEL uint sky_row_start(uint row) { return sky_list_size(world.sky.size.y) + row * sky_list_size(world.sky.size.x); }
KERNEL float sky_step_odds(uint i) { return world.sky.odds.at[i + 1u] - world.sky.odds.at[i]; }

// From the odds of a texel to a density over directions.
KERNEL float sky_density(float odds, float sine) {
    return odds * CAST(float, world.sky.size.x *world.sky.size.y) / (2.0f * PI * PI * max(sine, 1e-8f));
}

KERNEL float sky_pdf(vec2 uv, vec3 direction) {
    uvec2 texel = min(uvec2(uv * vec2(world.sky.size)), world.sky.size - 1u);
    return sky_density(sky_step_odds(texel.y) * sky_step_odds(sky_row_start(texel.y) + texel.x), length(direction.xz));
}

// Finds `u` among `count` steps of cumulative odds. Returns the step, the place within it and its odds.
KERNEL vec3 sky_search(uint start, uint count, float u) {
    uint shortcut = start + count + 1u + CAST(uint, u * CAST(float, sky_shortcuts(count)));
    uint low = start + CAST(uint, world.sky.odds.at[shortcut]);
    count = start + CAST(uint, world.sky.odds.at[shortcut + 1u]) + 1u - low;
    while (count > 1u) {
        uint lower_half = count / 2u;
        low += world.sky.odds.at[low + lower_half] <= u ? lower_half : 0u;
        count -= lower_half;
    }
    float odds = sky_step_odds(low);
    return vec3(CAST(float, low - start), (u - world.sky.odds.at[low]) / odds, odds);
}

STRUCT(SkySample) {
    vec3 direction;
    vec2 uv;
    float pdf;
};

KERNEL SkySample sky_sample(vec2 u) {
    vec3 row = sky_search(0u, world.sky.size.y, u.y);
    vec3 column = sky_search(sky_row_start(CAST(uint, row.x)), world.sky.size.x, u.x);
    vec2 uv = vec2(column.x + column.y, row.x + row.y) / vec2(world.sky.size);
    vec3 direction = globe_direction(uv);
    SkySample drawn = {turned(direction, world.sky.rotation), uv, sky_density(row.z * column.z, length(direction.xz))};
    return drawn;
}

#endif
