#include "voxel/emitters.h"

#include <string.h>

#include "base/error.h"
#include "voxel/builder.h"
#include "voxel/volume.h"

enum {
    FACES = 6,
    KINDS = MODEL_CELLS + 1,
    REGION_LEVEL = SECTION_LEVEL + 1, // The cubes that threads take one at a time.
    SECTION_TILES = SECTION_SIDE / CLUSTER_SIDE,
    // A few nodes can describe more faces than any memory holds. All are far above what a city needs.
    MOST_SECTIONS = 1 << 24,
    MOST_REGIONS = 1 << 20,
    MOST_CLUSTERS = 1 << 27,
};

enum { UNKNOWN, DARK, LIT };

typedef struct {
    const firn_volume *volume;
    _Atomic uint8_t *light; // By node_slot, as it is found out: whether a node above bricks has an emitter.
    uint8_t emits[MOST_VOXEL_MATERIALS + 1]; // A bit for each of the KINDS.
    uint8_t opens[MOST_VOXEL_MATERIALS + 1]; // A bit for each side through which a neighbour's light may pass.
} Search;

typedef struct {
    ivec3 low;
    Cube cube;
} PlacedCube;

typedef List(PlacedCube) PlacedCubes;

static bool too_many(firn_error *error) { return error_set(error, "too many voxels give light"); }

// The bits that any of a brick's materials has in a table.
static uint8_t brick_bits(const Search *search, Cube brick, const uint8_t *table) {
    if (!cube_is_node(brick)) return table[brick];
    VoxelNode node = store_node(search->volume->store, brick);
    PaletteHalves palette = brick_palette(node);
    uint8_t bits = table[voxel_background(node)];
    for (uint32_t i = 0; i < palette.count; i++) bits |= table[voxel_half(node, palette.first + i)];
    return bits;
}

static bool has_emitter(const Search *search, Cube cube, int level) {
    if (!cube_is_node(cube) || level == BRICK_LEVEL) return brick_bits(search, cube, search->emits);
    _Atomic uint8_t *light = &search->light[node_slot(cube)];
    if (*light != UNKNOWN) return *light == LIT;

    VoxelNode node = store_node(search->volume->store, cube);
    const Cube *first = node_listed(node), *end = first + node_listed_count(node);
    for (const Cube *child = first; child < end; child++)
        if (cube_is_node(*child)) __builtin_prefetch(store_words(search->volume->store, *child));
    bool lit = search->emits[voxel_background(node)];
    for (const Cube *child = first; child < end; child++) lit |= has_emitter(search, *child, level - 1);
    atomic_store_explicit(light, lit ? LIT : DARK, memory_order_relaxed);
    return lit;
}

// Asks about the cubes two levels below the top on all threads, which leaves little for later questions.
static void find_lit_nodes(const Search *search) {
    const VolumeTop *top = &search->volume->top;
    VoxelPages pages = store_pages(search->volume->store);
    if (top->level <= REGION_LEVEL + 1) return;
#pragma omp parallel for schedule(dynamic, 4)
    for (int i = 0; i < NODE_CHILDREN * NODE_CHILDREN; i++) {
        ivec3 cell = child_low(child_low(0, top->level, i / NODE_CHILDREN), top->level - 1, i % NODE_CHILDREN);
        has_emitter(search, cube_find(pages, top->node, top->level, cell, top->level - 2), top->level - 2);
    }
}

// At least as many as the sections that would be searched for faces, in time that goes with the distinct nodes. Of a
// cube of one material only the skin counts. `counts` holds each node's, plus one, once it is known.
static uint32_t count_lit_sections(const Search *search, Cube cube, int level, uint32_t *counts) {
    if (!has_emitter(search, cube, level)) return 0;
    uint64_t side = cube_side(level) / SECTION_SIDE, count = 0;
    if (!cube_is_node(cube) || level == SECTION_LEVEL) {
        count = side * side * (side < FACES ? side : FACES);
    } else if (counts[node_slot(cube)] != 0) {
        return counts[node_slot(cube)] - 1;
    } else {
        Cube children[NODE_CHILDREN];
        cube_children(store_pages(search->volume->store), cube, level, children);
        for (int i = 0; i < NODE_CHILDREN; i++) count += count_lit_sections(search, children[i], level - 1, counts);
    }
    if (count > MOST_SECTIONS) count = MOST_SECTIONS + 1;
    if (cube_is_node(cube) && level > SECTION_LEVEL) counts[node_slot(cube)] = count + 1;
    return count;
}

static bool check_extent(const Search *search, firn_error *error) {
    uint32_t *counts;
    if (!ALLOCATE(counts, store_slot_count(search->volume->store), error)) return false;
    uint32_t sections = count_lit_sections(search, search->volume->root, ROOT_LEVEL, counts);
    free(counts);
    return sections <= MOST_SECTIONS || too_many(error);
}

static ivec3 face_normal(int face) {
    ivec3 normal = {};
    normal[face / 2] = face % 2 ? 1 : -1;
    return normal;
}

static int kind_axis(int kind) { return kind == MODEL_CELLS ? 1 : kind / 2; }

static bool hides(const Search *search, Cube neighbour, Cube material, int face) {
    const uint32_t *media = search->volume->store->materials.media;
    return !cube_is_node(neighbour) &&
           (!has(search->opens[neighbour], 1u << (face ^ 1)) || media[neighbour] == media[material]);
}

static bool may_shine(const Search *search, PlacedCube placed, int level) {
    if (!has_emitter(search, placed.cube, level)) return false;
    if (cube_is_node(placed.cube) || has(search->emits[placed.cube], 1u << MODEL_CELLS)) return true;
    for (int face = 0; face < FACES; face++) {
        Cube neighbour = volume_cube(search->volume, placed.low + face_normal(face) * cube_side(level), level);
        if (!hides(search, neighbour, placed.cube, face)) return true;
    }
    return false;
}

// Adds the cubes at `wanted_level` that may shine, in the order of their child numbers.
static bool list_shining(const Search *search, PlacedCube placed, int level, int wanted_level, PlacedCubes *found,
                         firn_error *error) {
    if (!may_shine(search, placed, level)) return true;
    if (level == wanted_level) return found->count < MOST_REGIONS ? list_push(found, error, placed) : too_many(error);
    Cube children[NODE_CHILDREN];
    cube_children(store_pages(search->volume->store), placed.cube, level, children);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        PlacedCube child = {child_low(placed.low, level, i), children[i]};
        if (!list_shining(search, child, level - 1, wanted_level, found, error)) return false;
    }
    return true;
}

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
            ivec3 next = child_place(i) + face_normal(face);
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
        sections[face] = volume_cube(search->volume, section.low + face_normal(face) * SECTION_SIDE, SECTION_LEVEL);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (!has_emitter(search, bricks[i], BRICK_LEVEL)) continue;
        for (int face = 0; face < FACES; face++) {
            ivec3 next = child_place(i) + face_normal(face);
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
                    ((total += parts[i].count) <= MOST_CLUSTERS || too_many(&own));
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

uint8_t voxel_glowing_kinds(const firn_volume *volume, firn_voxel voxel) {
    const ModelSet *models = volume->store->models;
    if (models && models->of_voxel.at[voxel] != 0) {
        uint8_t sides = model_glowing_sides(models, models->of_voxel.at[voxel]);
        return sides != 0 && volume->store->materials.media[voxel] >= VOXEL_SHAPED ? 1 << MODEL_CELLS : sides;
    }
    const firn_voxel_material *material = firn_volume_material(volume, voxel);
    return material && !material->invisible && material->emission[0] + material->emission[1] + material->emission[2] > 0
               ? ALL_SIDES
               : 0;
}

// Whether any material emits.
static bool find_emissive_materials(Search *search) {
    const VoxelMaterials *materials = &search->volume->store->materials;
    const ModelSet *models = search->volume->store->models;
    bool any_emits = false;
    for (uint32_t i = 0; i <= materials->last; i++) {
        uint8_t covered = materials->media[i] == VOXEL_OPAQUE   ? ALL_SIDES
                          : materials->media[i] >= VOXEL_SHAPED ? model_covered_sides(models, models->of_voxel.at[i])
                                                                : 0;
        search->emits[i] = voxel_glowing_kinds(search->volume, i);
        search->opens[i] = ALL_SIDES & ~covered;
        any_emits |= search->emits[i] != 0;
    }
    return any_emits;
}

bool volume_emitters(const firn_volume *volume, EmitterClusters *clusters, firn_error *error) {
    *clusters = (EmitterClusters){};
    Search search = {.volume = volume};
    if (!find_emissive_materials(&search)) return true;
    if (!ALLOCATE(search.light, store_slot_count(volume->store), error)) return false;

    find_lit_nodes(&search);
    PlacedCubes regions = {};
    PlacedCube root = {ivec3(-FIRN_VOXEL_LIMIT), volume->root};
    bool ok = check_extent(&search, error) && list_shining(&search, root, ROOT_LEVEL, REGION_LEVEL, &regions, error) &&
              cluster_regions(&search, &regions, clusters, error);
    free(regions.at);
    free((void *)search.light);
    return ok;
}
