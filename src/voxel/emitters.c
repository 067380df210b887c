#include "voxel/emitters.h"

#include <string.h>

#include "voxel/lit_cubes.h"

enum {
    KINDS = MODEL_CELLS + 1,
    SECTION_TILES = SECTION_SIDE / CLUSTER_SIDE,
    MOST_CLUSTERS = 1 << 27, // Far above what a city needs.
};

static int kind_axis(int kind) { return kind == MODEL_CELLS ? 1 : kind / 2; }

typedef struct {
    uint64_t tiles[KINDS][SECTION_SIDE][SECTION_TILES][SECTION_TILES]; // By face, then along its axis, b and a.
    firn_voxel materials[SECTION_SIDE][SECTION_SIDE][SECTION_SIDE];    // By x, y and z; set for the emitting cells.
} SectionFaces;

static void mark_face(SectionFaces *faces, int face, ivec3 cell) {
    int axis = kind_axis(face), a = cell[(axis + 1) % 3], b = cell[(axis + 2) % 3];
    faces->tiles[face][cell[axis]][b / CLUSTER_SIDE][a / CLUSTER_SIDE] |=
        (uint64_t)1 << (a % CLUSTER_SIDE + b % CLUSTER_SIDE * CLUSTER_SIDE);
}

static void mark_brick(const Search *search, PlacedCube brick, const Cube beside[static FACES], SectionFaces *faces) {
    VoxelPages pages = store_pages(search->volume->store);
    uint8_t kinds = brick_bits(search, brick.cube, search->opens) ? UINT8_MAX : 0; // Those that may be exposed.
    for (int face = 0; face < FACES; face++)
        if (has(brick_bits(search, beside[face], search->opens), 1u << (face ^ 1)))
            kinds |= 1 << face | 1 << MODEL_CELLS;
    if (kinds == 0) return;

    Cube cells[NODE_CHILDREN];
    cube_children(pages, brick.cube, BRICK_LEVEL, cells);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        uint8_t emits = search->emits[cells[i]] & kinds;
        if (!emits) continue;
        ivec3 cell = (brick.low + child_place(i)) & (SECTION_SIDE - 1);
        faces->materials[cell.x][cell.y][cell.z] = cells[i];
        if (has(emits, 1u << MODEL_CELLS)) mark_face(faces, MODEL_CELLS, cell);
#pragma unroll
        for (int face = 0; face < FACES; face++) {
            if (!has(emits, 1u << face)) continue;
            ivec3 next = child_place(i) + side_step(face);
            Cube neighbour = all(equal(next & 3, next)) ? cells[voxel_child_number(next, 0)]
                                                        : cube_find(pages, beside[face], BRICK_LEVEL, next, 0);
            if (!hides(search, neighbour, cells[i], face)) mark_face(faces, face, cell);
        }
    }
}

static void mark_section(const Search *search, PlacedCube section, SectionFaces *faces) {
    VoxelPages pages = store_pages(search->volume->store);
    Cube bricks[NODE_CHILDREN], sections[FACES], beside[FACES];
    cube_children(pages, section.cube, SECTION_LEVEL, bricks);
    for (int face = 0; face < FACES; face++)
        sections[face] = volume_cube(search->volume, section.low + side_step(face) * SECTION_SIDE, SECTION_LEVEL);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (!has_emitter(search, bricks[i], BRICK_LEVEL)) continue;
        for (int face = 0; face < FACES; face++) {
            ivec3 next = child_place(i) + side_step(face);
            beside[face] = all(equal(next & 3, next))
                               ? bricks[voxel_child_number(next, 0)]
                               : cube_find(pages, sections[face], SECTION_LEVEL, 4 * next, BRICK_LEVEL);
        }
        mark_brick(search, (PlacedCube){child_low(section.low, SECTION_LEVEL, i), bricks[i]}, beside, faces);
    }
}

static ivec3 tile_offset(int axis, int a, int b) {
    ivec3 offset = {};
    offset[(axis + 1) % 3] = a;
    offset[(axis + 2) % 3] = b;
    return offset;
}

// Adds a cluster for each material among a tile's faces. `tile` is its lowest cell within the section.
static bool split_tile(const SectionFaces *faces, ivec3 section_low, ivec3 tile, int face, uint64_t left,
                       EmitterClusters *clusters, firn_error *error) {
    ivec3 low = section_low + tile;
    while (left != 0) {
        EmitterCluster cluster = {.cell = {low.x, low.y, low.z}, .face = face};
        for (uint64_t bits = left; bits != 0; bits &= bits - 1) {
            int bit = __builtin_ctzg(bits);
            ivec3 cell = tile + tile_offset(kind_axis(face), bit % CLUSTER_SIDE, bit / CLUSTER_SIDE);
            firn_voxel material = faces->materials[cell.x][cell.y][cell.z];
            if (cluster.mask == 0) cluster.material = material;
            if (material == cluster.material) cluster.mask |= (uint64_t)1 << bit;
        }
        if (!list_push(clusters, error, cluster)) return false;
        left &= ~cluster.mask;
    }
    return true;
}

static bool cluster_section(const Search *search, PlacedCube section, EmitterClusters *clusters, firn_error *error) {
    SectionFaces faces;
    memset(faces.tiles, 0, sizeof faces.tiles);
    mark_section(search, section, &faces);

    bool ok = true;
    for (int face = 0; face < KINDS; face++)
        for (int layer = 0; layer < SECTION_SIDE; layer++)
            for (int i = 0; ok && i < SECTION_TILES * SECTION_TILES; i++) {
                int a = i % SECTION_TILES, b = i / SECTION_TILES;
                if (faces.tiles[face][layer][b][a] == 0) continue;
                ivec3 tile = tile_offset(kind_axis(face), a, b) * CLUSTER_SIDE;
                tile[kind_axis(face)] = layer;
                ok = split_tile(&faces, section.low, tile, face, faces.tiles[face][layer][b][a], clusters, error);
            }
    return ok;
}

static bool cluster_region(const Search *search, PlacedCube region, EmitterClusters *clusters, firn_error *error) {
    PlacedCubes sections = {};
    bool ok = list_shining(search, region, REGION_LEVEL, SECTION_LEVEL, &sections, error);
    for (size_t i = 0; ok && i < sections.count; i++) ok = cluster_section(search, sections.at[i], clusters, error);
    free(sections.at);
    return ok;
}

static bool cluster_regions(const Search *search, const PlacedCubes *regions, EmitterClusters *clusters,
                            firn_error *error) {
    EmitterClusters *parts;
    if (!ALLOCATE(parts, regions->count, error)) return false;
    atomic_bool ok = true;
    atomic_size_t total = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < regions->count; i++) {
        if (!ok) continue;
        firn_error own;
        bool done = cluster_region(search, regions->at[i], &parts[i], &own) &&
                    ((total += parts[i].count) <= MOST_CLUSTERS || too_many_lights(&own));
        if (!done && atomic_exchange(&ok, false)) *error = own;
    }

    ok = ok && list_reserve(clusters, total, error);
    for (size_t i = 0; i < regions->count; i++) {
        for (size_t j = 0; ok && j < parts[i].count; j++) clusters->at[clusters->count++] = parts[i].at[j];
        free(parts[i].at);
    }
    free(parts);
    return ok;
}

bool volume_emitters(const firn_volume *volume, EmitterClusters *clusters, firn_error *error) {
    *clusters = (EmitterClusters){};
    Search search = {.volume = volume};
    PlacedCubes regions = {};
    bool ok = list_lit_regions(&search, &regions, error) && cluster_regions(&search, &regions, clusters, error);
    free(regions.at);
    free((void *)search.light);
    return ok;
}
