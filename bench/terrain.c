#include "terrain.h"

#include <string.h>

#include "kernel/warps.h"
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

// Tries in each chunk, between two heights.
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

// Between chance values from -1 to 1 at the four corners of a level square.
static float lattice_layer(ivec3 low, vec3 near, int use) {
    uvec4 bits = ((uint32_t)low.x + (uvec4){0, 1, 0, 1}) * 0x8cb92ba7 +
                 ((uint32_t)low.z + (uvec4){0, 0, 1, 1}) * 0xaef17503 + (uint32_t)seed_at((ivec3){0, low.y, 0}, use);
    bits = (bits ^ bits >> 16) * 0x7feb352d;
    bits = (bits ^ bits >> 15) * 0x846ca68b;
    vec4 values = vec4((ivec4)bits) * 0x1p-31f;
    vec2 edges = mix(values.xz, values.yw, near.x);
    return mix(edges.x, edges.y, near.z);
}

// Value noise from -1 to 1, with features about `size` blocks across and finer ones on top.
static float noise(vec3 point, vec3 size, int octaves, int use) {
    float sum = 0, weight = 1, weights = 0;
    point /= size;
    for (int octave = 0; octave < octaves; octave++, use += 100) {
        ivec3 low = ivec3(point) + lessThan(point, vec3(ivec3(point)));
        vec3 part = point - vec3(low), near = part * part * (3 - 2 * part);
        float value = lattice_layer(low, near, use);
        sum += weight * (near.y > 0 ? mix(value, lattice_layer(low + (ivec3){0, 1, 0}, near, use), near.y) : value);
        weights += weight;
        weight /= 2;
        point = point * 2.03f + (vec3){17.1f, 0, 17.1f};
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
    enum { COLUMNS = SECTION_SIDE * SECTION_SIDE };
    int *ground = (int *)chunk->ground, lowest = BOTTOM + HEIGHT, highest = BOTTOM;
    for (int i = 0; i < COLUMNS; i++) {
        ground[i] = ground_at(chunk->low.x + i % SECTION_SIDE, chunk->low.z + i / SECTION_SIDE);
        lowest = min(lowest, ground[i]);
        highest = max(highest, ground[i]);
    }
    for (int y = BOTTOM; y < BOTTOM + HEIGHT; y++) {
        firn_voxel *layer = (firn_voxel *)chunk->blocks[y - BOTTOM];
        bool even = y > highest || (y <= lowest - 4 && y >= BOTTOM + 5 && (y < 0 || y >= 8));
        firn_voxel first = layer_block((ivec3){chunk->low.x, y, chunk->low.z}, ground[0]);
        for (int i = 0; even && i < COLUMNS; i++) layer[i] = first;
        for (int i = 0; !even && i < COLUMNS; i++)
            layer[i] = layer_block(chunk->low + (ivec3){i % SECTION_SIDE, y - BOTTOM, i / SECTION_SIDE}, ground[i]);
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

static const float CAVERN_LEVEL = 0.36f, TUNNEL_RADIUS = 0.053f;

static bool may_be_hollow(const vec3 corners[static 8]) {
    vec3 least = corners[0], most = corners[0];
    for (int i = 1; i < 8; i++) {
        least = min(least, corners[i]);
        most = max(most, corners[i]);
    }
    return most.x > CAVERN_LEVEL || length(max(max(least.yz, -most.yz), vec2(0.0f))) < TUNNEL_RADIUS;
}

static void carve_lattice_cell(Chunk *chunk, ivec3 low, const vec3 corners[static 8], int water_level) {
    for (int i = 0; i < 4 * 4 * 4; i++) {
        vec3 part = vec3(child_place(i)) / 4, edges[4];
        for (int edge = 0; edge < 4; edge++) edges[edge] = mix(corners[2 * edge], corners[2 * edge + 1], part.x);
        vec3 fields = mix(mix(edges[0], edges[1], part.y), mix(edges[2], edges[3], part.y), part.z);

        ivec3 place = low + child_place(i);
        int y = place.y + BOTTOM, ground = chunk->ground[place.z][place.x];
        bool cavern = fields.x > CAVERN_LEVEL + (float)max(0, 30 - (ground - y)) / 80;
        bool tunnel = dot(fields.yz, fields.yz) < square(TUNNEL_RADIUS);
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
            if (may_be_hollow(corners))
                carve_lattice_cell(chunk, 4 * (ivec3){i % 4, y - 1, i / 4}, corners, water_level);
        }
    }
}

enum { VEIN_LAYERS = 16 };

// A bit for each cell of a chunk's layers from `bottom` up.
typedef struct {
    int bottom;
    uint16_t rows[VEIN_LAYERS][SECTION_SIDE];
} VeinCells;

// `center` is relative to the lowest of the cells.
static void mark_ball(VeinCells *cells, vec3 center, float radius) {
    vec3 sides = {SECTION_SIDE, VEIN_LAYERS, SECTION_SIDE};
    ivec3 low = ivec3(clamp(center - radius + 0.5f, vec3(0.0f), sides));
    ivec3 end = ivec3(clamp(center + radius + 0.5f, vec3(0.0f), sides));
    for (int y = low.y; low.x < end.x && y < end.y; y++)
        for (int z = low.z; z < end.z; z++) {
            float half =
                safe_sqrt(square(radius) - square((float)y + 0.5f - center.y) - square((float)z + 0.5f - center.z));
            ivec2 span = ivec2(clamp(center.x + 0.5f + vec2(-half, half), vec2(0.0f), sides.xx));
            cells->rows[y][z] |= (1 << span.y) - (1 << span.x);
        }
}

static void fill_vein(Chunk *chunk, const VeinCells *cells, firn_voxel vein) {
    firn_voxel deep = vein >= COAL ? vein - COAL + DEEP_ORES : vein;
    for (int y = max(0, -cells->bottom); y < min((int)VEIN_LAYERS, HEIGHT - cells->bottom); y++)
        for (int z = 0; z < SECTION_SIDE; z += 4) {
            uint64_t bits; // Of four rows.
            memcpy(&bits, &cells->rows[y][z], sizeof bits);
            for (; bits != 0; bits &= bits - 1) {
                firn_voxel *block =
                    (firn_voxel *)chunk->blocks[cells->bottom + y] + z * SECTION_SIDE + __builtin_ctzg(bits);
                if (*block >= STONE && *block <= TUFF && *block != BEDROCK)
                    *block = *block == DEEPSLATE || *block == TUFF ? deep : vein;
            }
        }
}

// A vein is a chain of balls, up to size / 8 blocks across. `center` is relative to the chunk.
static void place_vein(Chunk *chunk, vec3 center, int size, firn_voxel vein, uint64_t seed) {
    vec2 heading = unit_circle(random_float(&seed)) * (float)size / 8;
    vec3 reach = {heading.x, 2 * random_float(&seed) - 1, heading.y};
    VeinCells cells = {.bottom = (int)center.y - VEIN_LAYERS / 2};
    center.y -= (float)cells.bottom;
    for (int ball = 0, balls = size / 6 + 3; ball < balls; ball++) {
        float along = (2 * (float)ball + 1) / (float)balls - 1, girth = sqrt(sqrt(random_float(&seed)));
        mark_ball(&cells, center + reach * along, ((2 - square(along)) * girth * (float)size / 16 + 1) / 2);
    }
    fill_vein(chunk, &cells, vein);
}

// Those that start in the chunk at `origin`, which may be a neighbour.
static void place_veins(Chunk *chunk, ivec3 origin, int highest) {
    uint64_t seed = seed_at(origin, ORES);
    for (auto kind = VEINS; kind < VEINS + COUNT_OF(VEINS); kind++)
        for (int try = 0; try < kind->tries; try++) {
            uint64_t bits = random_bits(&seed);
            vec3 shares = vec3((ivec3){(uint16_t)bits, (uint16_t)(bits >> 16), (uint16_t)(bits >> 32)}) * 0x1p-16f;
            vec3 center = vec3(origin - chunk->low) + SECTION_SIDE * shares;
            center.y = mix((float)kind->lowest, (float)kind->highest, shares.y) - BOTTOM;
            vec2 from_middle = abs(center.xz - SECTION_SIDE / 2.0f);
            if (center.y > -4 && center.y < (float)(highest - BOTTOM + 4) &&
                max(from_middle.x, from_middle.y) < 9 + (float)kind->size / 5)
                place_vein(chunk, center, kind->size, kind->block, bits);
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
