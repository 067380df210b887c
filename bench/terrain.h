// A terrain as busy as a generated Minecraft world, in which nothing repeats: seas and mountains, caverns and tunnels
// with water and lava, veins of rock and ore, ragged layers of deepslate and bedrock, trees and plants.
#pragma once

#include "voxel/builder.h"

enum { BOTTOM = -64, HEIGHT = 384, SEA_LEVEL = 63, LAVA_LEVEL = -54, SNOW_LINE = 165, TREE_LINE = 130 };

// clang-format off
enum {
    AIR, STONE, DEEPSLATE, BEDROCK, GRANITE, DIORITE, ANDESITE, TUFF, DIRT, GRAVEL, SAND, GRASS, SNOW, WATER, KELP, LAVA,
    LOG, LEAVES, PLANT, FLOWER, COAL, COPPER, IRON, GOLD, REDSTONE, LAPIS, DIAMOND,
    DEEP_ORES, // The same ores again, set in deepslate.
    BLOCK_COUNT = 2 * DEEP_ORES - COAL,
};

// clang-format on

typedef struct {
    ivec3 low;
    int ground[SECTION_SIDE][SECTION_SIDE];                // By z and x: the highest block.
    firn_voxel blocks[HEIGHT][SECTION_SIDE][SECTION_SIDE]; // By y, z and x, so that sections follow one another.
} Chunk;

// Fills a chunk whose `low` is set.
void terrain_generate(Chunk *chunk);
const char *terrain_biome(int x, int z);

enum { TERRAIN_NAME_SIZE = 64 };
// Gives a block's name in the game, and returns its colour.
vec3 terrain_block(int block, char name[static TERRAIN_NAME_SIZE]);

// In terrain_regions.c: writes a world of Minecraft 1.21 that is `across` chunks a side.
[[nodiscard]] bool terrain_write_regions(const char *folder, int across, firn_error *error);
