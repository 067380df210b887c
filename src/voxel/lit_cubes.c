#include "voxel/lit_cubes.h"

#include "base/error.h"
#include "voxel/emitters.h"

// A few nodes can describe more faces than any memory holds. Both are far above what a city needs.
enum { MOST_SECTIONS = 1 << 24, MOST_REGIONS = 1 << 20 };

enum { UNKNOWN, DARK, LIT };

bool too_many_lights(firn_error *error) { return error_set(error, "too many voxels give light"); }

uint8_t brick_bits(const Search *search, Cube brick, const uint8_t *table) {
    if (!cube_is_node(brick)) return table[brick];
    VoxelNode node = store_node(search->volume->store, brick);
    PaletteHalves palette = brick_palette(node);
    uint8_t bits = table[voxel_background(node)];
    for (uint32_t i = 0; i < palette.count; i++) bits |= table[voxel_half(node, palette.first + i)];
    return bits;
}

bool has_emitter(const Search *search, Cube cube, int level) {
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
    return sections <= MOST_SECTIONS || too_many_lights(error);
}

static bool may_shine(const Search *search, PlacedCube placed, int level) {
    if (!has_emitter(search, placed.cube, level)) return false;
    if (cube_is_node(placed.cube) || has(search->emits[placed.cube], 1u << MODEL_CELLS)) return true;
    for (int face = 0; face < FACES; face++) {
        Cube neighbour = volume_cube(search->volume, placed.low + side_step(face) * cube_side(level), level);
        if (!hides(search, neighbour, placed.cube, face)) return true;
    }
    return false;
}

bool list_shining(const Search *search, PlacedCube placed, int level, int wanted_level, PlacedCubes *found,
                  firn_error *error) {
    if (!may_shine(search, placed, level)) return true;
    if (level == wanted_level)
        return found->count < MOST_REGIONS ? list_push(found, error, placed) : too_many_lights(error);
    Cube children[NODE_CHILDREN];
    cube_children(store_pages(search->volume->store), placed.cube, level, children);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        PlacedCube child = {child_low(placed.low, level, i), children[i]};
        if (!list_shining(search, child, level - 1, wanted_level, found, error)) return false;
    }
    return true;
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

bool list_lit_regions(Search *search, PlacedCubes *regions, firn_error *error) {
    if (!find_emissive_materials(search)) return true;
    if (!ALLOCATE(search->light, store_slot_count(search->volume->store), error)) return false;
    find_lit_nodes(search);
    PlacedCube root = {ivec3(-FIRN_VOXEL_LIMIT), search->volume->root};
    return check_extent(search, error) && list_shining(search, root, ROOT_LEVEL, REGION_LEVEL, regions, error);
}
