#include "terrain.h"

#include <string.h>

#include "support/test.h"

// clang-format off
static const struct { const char *name; float color[3]; } BLOCKS[DEEP_ORES] = {
    [AIR] = {"air", {}},
    [STONE] = {"stone", {0.21f, 0.21f, 0.21f}},       [DEEPSLATE] = {"deepslate", {0.08f, 0.08f, 0.09f}},
    [BEDROCK] = {"bedrock", {0.09f, 0.09f, 0.09f}},   [GRANITE] = {"granite", {0.30f, 0.14f, 0.09f}},
    [DIORITE] = {"diorite", {0.50f, 0.50f, 0.50f}},   [ANDESITE] = {"andesite", {0.25f, 0.25f, 0.25f}},
    [TUFF] = {"tuff", {0.15f, 0.15f, 0.13f}},         [DIRT] = {"dirt", {0.24f, 0.12f, 0.06f}},
    [GRAVEL] = {"gravel", {0.23f, 0.21f, 0.21f}},     [SAND] = {"sand", {0.71f, 0.62f, 0.37f}},
    [GRASS] = {"grass_block", {0.13f, 0.27f, 0.05f}}, [SNOW] = {"snow_block", {0.88f, 0.90f, 0.92f}},
    [WATER] = {"water", {1, 1, 1}},                   [KELP] = {"kelp", {1, 1, 1}},
    [LAVA] = {"lava", {0.65f, 0.10f, 0.01f}},         [LOG] = {"oak_log", {0.15f, 0.09f, 0.03f}},
    [LEAVES] = {"oak_leaves", {0.05f, 0.17f, 0.02f}}, [PLANT] = {"short_grass", {0.15f, 0.32f, 0.06f}},
    [FLOWER] = {"poppy", {0.55f, 0.04f, 0.03f}},      [COAL] = {"coal_ore", {0.12f, 0.12f, 0.12f}},
    [COPPER] = {"copper_ore", {0.25f, 0.21f, 0.16f}}, [IRON] = {"iron_ore", {0.28f, 0.23f, 0.20f}},
    [GOLD] = {"gold_ore", {0.35f, 0.28f, 0.12f}},     [REDSTONE] = {"redstone_ore", {0.30f, 0.13f, 0.13f}},
    [LAPIS] = {"lapis_ore", {0.14f, 0.18f, 0.30f}},   [DIAMOND] = {"diamond_ore", {0.19f, 0.30f, 0.30f}},
};

// Tries in each chunk, between two heights. A vein is a chain of `size` balls, up to size / 8 blocks across.
static const struct { firn_voxel block; int size, tries, lowest, highest; } VEINS[] = {
    {GRANITE, 64, 2, 0, 60},    {DIORITE, 64, 2, 0, 60},     {ANDESITE, 64, 2, 0, 60},  {TUFF, 64, 2, -64, 0},
    {DIRT, 33, 7, 0, 160},      {GRAVEL, 33, 14, -64, 319},  {COAL, 17, 20, 0, 192},    {COAL, 17, 30, 136, 319},
    {COPPER, 10, 16, -16, 112}, {IRON, 9, 10, -24, 56},      {IRON, 4, 10, -64, 72},    {IRON, 9, 90, 80, 384},
    {GOLD, 9, 4, -64, 32},      {REDSTONE, 8, 4, -64, 15},   {REDSTONE, 8, 8, -96, -32}, {LAPIS, 7, 2, -32, 32},
    {LAPIS, 7, 4, -64, 64},     {DIAMOND, 4, 7, -144, 16},   {DIAMOND, 8, 4, -144, 16},
};
// clang-format on

// Each use of chance has a number, so that no two are alike.
enum { SEAS, HILLS, RANGES, PEAKS, CAVERNS, TUNNELS, TUNNEL_TURNS, AQUIFERS, FORESTS, SPECKLE, ORES, TREES, WARMTH };

static uint64_t seed_at(ivec3 place, int use) {
    return (uint32_t)place.x * 0x8cb92ba72f3d8dd7u + (uint32_t)place.y * 0xd1b54a32d192ed03u +
           (uint32_t)place.z * 0xaef17502108ef2d9u + use * 0xf1357aea2e62a9c5u;
}

static float chance_at(ivec3 place, int use) { return random_float(&(uint64_t){seed_at(place, use)}); }

// Value noise from -1 to 1, with features about `size` blocks across and finer ones on top.
static float noise(vec3 point, vec3 size, int octaves, int use) {
    float sum = 0, weight = 1, weights = 0;
    point /= size;
    for (int octave = 0; octave < octaves; octave++) {
        vec3 low = floor(point), part = point - low, near = part * part * (3 - 2 * part);
        for (int corner = 0; corner < 8; corner++) {
            ivec3 step = (ivec3){corner, corner >> 1, corner >> 2} & 1;
            vec3 shares = mix(1 - near, near, -step);
            sum += weight * shares.x * shares.y * shares.z * (2 * chance_at(ivec3(low) + step, use + 100 * octave) - 1);
        }
        weights += weight;
        weight /= 2;
        point = point * 2.03f + 17.1f;
    }
    return sum / weights;
}

static float flat_noise(int x, int z, float size, int octaves, int use) {
    return noise(vec3((ivec3){x, 0, z}), vec3(size), octaves, use);
}

static int ground_at(int x, int z) {
    float land = flat_noise(x, z, 900, 3, SEAS), hills = flat_noise(x, z, 110, 5, HILLS);
    float range = clamp(2.2f * flat_noise(x, z, 600, 2, RANGES) + land - 0.1f, 0.0f, 1.0f);
    float ridge = 1 - 2 * fabsf(flat_noise(x, z, 240, 5, PEAKS));
    return (int)(SEA_LEVEL + 9 + 55 * land + 20 * hills + 170 * range * ridge * ridge);
}

static firn_voxel layer_block(ivec3 cell, int ground) {
    int depth = ground - cell.y;
    if (depth < 0) return cell.y < SEA_LEVEL ? WATER : AIR;
    if (depth < 4 && ground < SEA_LEVEL + 2) return ground < SEA_LEVEL - 12 ? GRAVEL : SAND;
    if (depth < 2 && ground > SNOW_LINE) return SNOW;
    if (depth < 4 && ground < TREE_LINE) return depth == 0 ? GRASS : DIRT;
    // Each of the two lower rocks fades out at random over a few layers.
    if (cell.y < BOTTOM + 5 && chance_at(cell, SPECKLE) * 5 >= (float)(cell.y - BOTTOM)) return BEDROCK;
    return cell.y < 0 || (cell.y < 8 && chance_at(cell, SPECKLE) * 8 >= (float)cell.y) ? DEEPSLATE : STONE;
}

// Returns the highest ground.
static int lay_ground(Chunk *chunk) {
    int highest = BOTTOM;
    memset(chunk->blocks, 0, sizeof chunk->blocks);
    for (int z = 0; z < SECTION_SIDE; z++)
        for (int x = 0; x < SECTION_SIDE; x++) {
            int ground = chunk->ground[z][x] = ground_at(chunk->low.x + x, chunk->low.z + z);
            highest = max(highest, ground);
            for (int y = 0; y <= max(ground, SEA_LEVEL) - BOTTOM; y++)
                chunk->blocks[y][z][x] = layer_block(chunk->low + (ivec3){x, y, z}, ground);
        }
    return highest;
}

static firn_voxel *block_at(Chunk *chunk, ivec3 cell) {
    cell -= chunk->low;
    bool inside = all(lessThan(uvec3(cell), (uvec3){SECTION_SIDE, HEIGHT, SECTION_SIDE}));
    return inside ? &chunk->blocks[cell.y][cell.z][cell.x] : nullptr;
}

// The three fields that shape caves. They are sampled on a coarse lattice and interpolated.
static vec3 cave_fields(ivec3 cell) {
    vec3 point = vec3(cell);
    return (vec3){noise(point, (vec3){70, 36, 70}, 3, CAVERNS), noise(point, (vec3){60, 40, 60}, 2, TUNNELS),
                  noise(point, (vec3){60, 40, 60}, 2, TUNNEL_TURNS)};
}

static void carve_lattice_cell(Chunk *chunk, ivec3 low, const vec3 corners[static 8], int water_level) {
    for (int i = 0; i < 4 * 4 * 4; i++) {
        vec3 part = vec3(child_place(i)) / 4, edges[4];
        for (int edge = 0; edge < 4; edge++) edges[edge] = mix(corners[2 * edge], corners[2 * edge + 1], part.x);
        vec3 fields = mix(mix(edges[0], edges[1], part.y), mix(edges[2], edges[3], part.y), part.z);

        ivec3 place = low + child_place(i);
        int y = place.y + BOTTOM, ground = chunk->ground[place.z][place.x];
        bool cavern = fields.x > 0.36f + (float)max(0, 30 - (ground - y)) / 80;
        bool tunnel = fields.y * fields.y + fields.z * fields.z < 0.0028f;
        bool under_sea_floor = ground < SEA_LEVEL + 2 && y > ground - 5;
        firn_voxel *block = &chunk->blocks[place.y][place.z][place.x];
        if ((cavern || tunnel) && y <= ground && !under_sea_floor && *block != BEDROCK)
            *block = y < LAVA_LEVEL ? LAVA : y < water_level ? WATER : AIR;
    }
}

static void carve_caves(Chunk *chunk, int highest) {
    enum { POINTS = SECTION_SIDE / 4 + 1 };
    vec3 layers[2][POINTS][POINTS];
    int water_level = flat_noise(chunk->low.x, chunk->low.z, 200, 1, AQUIFERS) > 0.3f ? 12 : BOTTOM;
    for (int y = 0; 4 * (y - 1) <= highest - BOTTOM; y++) {
        for (int i = 0; i < POINTS * POINTS; i++)
            layers[y % 2][i / POINTS][i % POINTS] = cave_fields(chunk->low + 4 * (ivec3){i % POINTS, y, i / POINTS});
        for (int i = 0; y > 0 && i < 4 * 4; i++) {
            vec3 corners[8];
            for (int c = 0; c < 8; c++) corners[c] = layers[(y - 1 + (c >> 1 & 1)) % 2][i / 4 + c / 4][i % 4 + c % 2];
            carve_lattice_cell(chunk, 4 * (ivec3){i % 4, y - 1, i / 4}, corners, water_level);
        }
    }
}

static void fill_ball(Chunk *chunk, vec3 center, float radius, firn_voxel vein) {
    ivec3 low = max(ivec3(floor(center - radius)), chunk->low);
    ivec3 high = min(ivec3(floor(center + radius)), chunk->low + (ivec3){SECTION_SIDE, HEIGHT, SECTION_SIDE} - 1);
    for (int y = low.y; y <= high.y; y++)
        for (int z = low.z; z <= high.z; z++)
            for (int x = low.x; x <= high.x; x++) {
                vec3 to = vec3((ivec3){x, y, z}) + 0.5f - center;
                firn_voxel *block = block_at(chunk, (ivec3){x, y, z});
                if (dot(to, to) >= radius * radius || *block < STONE || *block > TUFF || *block == BEDROCK) continue;
                bool deep = vein >= COAL && (*block == DEEPSLATE || *block == TUFF);
                *block = deep ? vein - COAL + DEEP_ORES : vein;
            }
}

// Those that start in the chunk at `origin`, which may be a neighbour.
static void place_veins(Chunk *chunk, ivec3 origin, int highest) {
    uint64_t chunk_seed = seed_at(origin, ORES);
    for (size_t kind = 0; kind < COUNT_OF(VEINS); kind++)
        for (int try = 0; try < VEINS[kind].tries; try++) {
            uint64_t seed = random_bits(&chunk_seed);
            float size = (float)VEINS[kind].size, angle = random_float(&seed) * (float)M_PI;
            vec3 center = vec3(origin), reach = {sinf(angle) * size / 8, 0, cosf(angle) * size / 8};
            center.x += SECTION_SIDE * random_float(&seed);
            center.z += SECTION_SIDE * random_float(&seed);
            center.y = mix((float)VEINS[kind].lowest, (float)VEINS[kind].highest, random_float(&seed));
            reach.y = 2 * random_float(&seed) - 1;
            vec3 from_middle = abs(center - vec3(chunk->low) - SECTION_SIDE / 2.0f);
            if (center.y > (float)highest + 4 || max(from_middle.x, from_middle.z) > 9 + size / 6) continue;
            for (int ball = 0; ball < VEINS[kind].size; ball++) {
                float along = (float)ball / size;
                float radius = ((sinf(along * (float)M_PI) + 1) * random_float(&seed) * size / 16 + 1) / 2;
                fill_ball(chunk, center + reach * (2 * along - 1), radius, VEINS[kind].block);
            }
        }
}

static void grow_tree(Chunk *chunk, ivec3 foot, uint64_t seed) {
    int height = 4 + (int)(random_bits(&seed) % 3);
    for (int y = 1; y <= height + 1; y++) {
        int reach = y < height - 2 ? 0 : y < height ? 2 : 1;
        for (int z = -reach; z <= reach; z++)
            for (int x = -reach; x <= reach; x++) {
                bool trunk = x == 0 && z == 0 && y <= height;
                bool bare = !trunk && abs(x) == reach && abs(z) == reach && random_bits(&seed) % 2;
                firn_voxel *block = block_at(chunk, foot + (ivec3){x, y, z});
                if (block && !bare && (trunk || *block == AIR)) *block = trunk ? LOG : LEAVES;
            }
    }
}

static void plant_trees(Chunk *chunk, ivec3 origin) {
    uint64_t seed = seed_at(origin, TREES);
    for (int left = (int)(2 + 14 * flat_noise(origin.x, origin.z, 300, 2, FORESTS)); left > 0; left--) {
        uint64_t bits = random_bits(&seed);
        ivec3 foot = origin + (ivec3){(int)(bits % SECTION_SIDE), 0, (int)(bits / SECTION_SIDE % SECTION_SIDE)};
        foot.y = ground_at(foot.x, foot.z);
        if (foot.y >= SEA_LEVEL + 2 && foot.y < TREE_LINE) grow_tree(chunk, foot, bits);
    }
}

static void sow_plants(Chunk *chunk) {
    for (int z = 0; z < SECTION_SIDE; z++)
        for (int x = 0; x < SECTION_SIDE; x++) {
            int y = chunk->ground[z][x] - BOTTOM;
            float chance = chance_at(chunk->low + (ivec3){x, y, z}, SPECKLE);
            if (chunk->blocks[y][z][x] == GRASS && chunk->blocks[y + 1][z][x] == AIR && chance < 0.1f)
                chunk->blocks[y + 1][z][x] = chance < 0.008f ? FLOWER : PLANT;
            for (int stem = (int)(300 * (0.06f - chance)); stem > 0 && chunk->blocks[y + 2][z][x] == WATER; stem--)
                chunk->blocks[++y][z][x] = KELP;
        }
}

void terrain_generate(Chunk *chunk) {
    int highest = lay_ground(chunk);
    carve_caves(chunk, highest);
    for (int i = 0; i < 3 * 3; i++) {
        ivec3 origin = chunk->low + SECTION_SIDE * (ivec3){i % 3 - 1, 0, i / 3 - 1};
        place_veins(chunk, origin, highest);
        plant_trees(chunk, origin);
    }
    sow_plants(chunk);
}

const char *terrain_biome(int x, int z) {
    static const char *const BIOMES[] = {"taiga", "birch_forest", "forest", "plains", "savanna"};
    return BIOMES[clamp((int)(2.5f + 5 * flat_noise(x, z, 500, 2, WARMTH)), 0, 4)];
}

vec3 terrain_block(int block, char name[static TERRAIN_NAME_SIZE]) {
    bool deep = block >= DEEP_ORES;
    auto kind = &BLOCKS[deep ? block - DEEP_ORES + COAL : block];
    snprintf(name, TERRAIN_NAME_SIZE, "minecraft:%s%s", deep ? "deepslate_" : "", kind->name);
    return vec3(kind->color[0], kind->color[1], kind->color[2]) * (deep ? 0.5f : 1);
}
