// Random numbers: pairs of dimensions from the Sobol (0,2)-sequence, shuffled and Owen-scrambled by hashing (Burley
// 2020, "Practical Hash-based Owen Scrambling").
//
// The pixels of a tile share one sequence, each under its own digital shift. The shifts are laid out so that, at 4^k
// samples for every k, a block of 2x2 or 4x4 pixels is stratified as a whole. Neighbours' errors then cancel, which is
// blue noise as in Ahmed and Wonka 2020, but the number of samples need not be known, and a render can go on.
//
// Numbers are kept with their bits reversed, the first digit lowest, which is how the scramble wants them.
#ifndef KERNEL_RANDOM_H
#define KERNEL_RANDOM_H

#include "kernel/world.h"

STRUCT(Sampler) {
    uint tile_seed;
    uint pixel; // The place in the tile, in Morton order, reversed.
    uint index; // The sample's number, reversed.
};

// Four pairs: (x[i], y[i]).
STRUCT(Randoms) {
    vec4 x;
    vec4 y;
};

// Each bit is flipped according to the bits below it. The constants are Vegdahl's.
KERNEL uvec4 owen_scramble(uvec4 x, uvec4 seed) {
    x ^= x * 0x3d20adeau;
    x = (x + seed) * ((seed >> 16u) | 1u);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Sobol's second generator matrix is Pascal's triangle modulo 2. The first is the identity.
KERNEL uvec4 sobol_second(uvec4 index) {
    index ^= (index >> 1u) & 0x55555555u;
    index ^= (index >> 2u) & 0x33333333u;
    index ^= (index >> 4u) & 0x0f0f0f0fu;
    index ^= (index >> 8u) & 0x00ff00ffu;
    return index ^ (index >> 16u);
}

KERNEL uint reversed_morton(uvec2 pixel) {
    uvec2 bits = pixel % NOISE_TILE;
    bits = (bits | (bits << 4u)) & 0x0f0fu;
    bits = (bits | (bits << 2u)) & 0x3333u;
    bits = (bits | (bits << 1u)) & 0x5555u;
    return bitfieldReverse(bits.x | (bits.y << 1u)) >> 20u;
}

KERNEL uvec2 picture_pixel(uvec2 film_pixel) { return film_pixel + uvec2(0u, world.camera.first_row); }

KERNEL Sampler sampler_for(uvec2 film_pixel, uint index) {
    uvec2 pixel = picture_pixel(film_pixel);
    uvec2 tile = pixel / NOISE_TILE;
    Sampler made = {hash(hash(world.settings.seed) + tile.x + (tile.y << 16u)), reversed_morton(pixel),
                    bitfieldReverse(index)};
    return made;
}

KERNEL vec4 unit_floats(uvec4 reversed) { return vec4(ivec4(bitfieldReverse(reversed) >> 8u)) * (1.0f / 16777216.0f); }
KERNEL uvec4 next_seed(uvec4 seed) { return (seed ^ (seed >> 15u)) * 0x2c1b3c6du + 0x297a2d39u; }

// The numbers for one step of a path.
KERNEL Randoms sampler_draw(Sampler source, uint step_number) {
    uvec4 seed = hash4(source.tile_seed + (4u * step_number + uvec4(0u, 1u, 2u, 3u)) * 0x9e3779b9u);
    uvec4 index = bitfieldReverse(owen_scramble(uvec4(source.index), seed));
    seed = next_seed(seed);
    uvec4 pixel = owen_scramble(uvec4(source.pixel), seed) % (NOISE_TILE * NOISE_TILE);
    uvec4 shift = uvec4(world.tables.at[0].pixel_shifts[pixel.x], world.tables.at[0].pixel_shifts[pixel.y],
                        world.tables.at[0].pixel_shifts[pixel.z], world.tables.at[0].pixel_shifts[pixel.w]);
    seed = next_seed(seed);
    Randoms randoms = {unit_floats(owen_scramble(index ^ (shift & 0xffffu), seed)),
                       unit_floats(owen_scramble(sobol_second(index) ^ (shift >> 16u), next_seed(seed)))};
    return randoms;
}

#endif
