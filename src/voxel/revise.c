#include "voxel/revise.h"

#include <string.h>

enum { SIDES = 6, ABOVE = 3 };

struct Neighbourhood {
    const VoxelBuilder *builder;
    VoxelPages pages;
    ivec3 section, cell;       // The cell is relative to the section.
    Cube own;                  // The section's cube.
    Cube beside[SIDES];        // Those of its neighbours, or NONE until they are needed.
    Cube cells[NODE_CHILDREN]; // Of the cell's brick.
};

// The cube at `level` that holds a cell in the section or just beyond one side of it.
static Cube cube_beside(Neighbourhood *around, ivec3 cell, int side, int level) {
    Cube section = around->own;
    if ((uint32_t)cell[side / 2] >= SECTION_SIDE) {
        if (around->beside[side] == NONE)
            around->beside[side] = voxel_builder_section(around->builder, around->section + side_step(side));
        section = around->beside[side];
    }
    return cube_find(around->pages, section, SECTION_LEVEL, cell, level);
}

firn_voxel neighbour_at(Neighbourhood *around, int side) {
    ivec3 cell = around->cell + side_step(side);
    if (all(equal(cell >> 2, around->cell >> 2))) return around->cells[voxel_child_number(cell, 0)];
    return cube_beside(around, cell, side, 0);
}

static bool may_change(const Revision *revision, Neighbourhood *around, Cube brick, ivec3 low) {
    if (!cube_is_node(brick))
        return revision->when[brick] == REVISE_ALWAYS ||
               (revision->when[brick] && cube_beside(around, low + 4 * side_step(ABOVE), ABOVE, BRICK_LEVEL) != brick);
    VoxelNode node = voxel_node(around->pages, brick);
    PaletteHalves palette = brick_palette(node);
    bool may = revision->when[voxel_background(node)];
    for (uint32_t i = 0; i < palette.count; i++) may |= revision->when[voxel_half(node, palette.first + i)];
    return may;
}

// `changes` is zeroed when the first is found.
static void revise_brick(const Revision *revision, Neighbourhood *around, ivec3 low,
                         firn_voxel changes[static SECTION_CELLS], bool *changed) {
    for (int i = 0; i < NODE_CHILDREN; i++) {
        firn_voxel voxel = around->cells[i];
        ivec3 cell = around->cell = low + child_place(i);
        if (revision->when[voxel] == REVISE_NEVER ||
            (revision->when[voxel] == REVISE_TOPMOST && neighbour_at(around, ABOVE) == voxel))
            continue;
        firn_voxel revised = revision->rule(revision->context, voxel, around);
        if (revised == 0 || revised == voxel) continue;
        if (!*changed) memset(changes, 0, SECTION_CELLS * sizeof *changes);
        *changed = true;
        changes[(cell.y * SECTION_SIDE + cell.z) * SECTION_SIDE + cell.x] = revised;
    }
}

static bool revise_section(VoxelBuilder *builder, const Revision *revision, ivec3 section, firn_error *error) {
    Cube own = voxel_builder_section(builder, section), bricks[NODE_CHILDREN];
    if (!cube_is_node(own) && revision->when[own] == REVISE_NEVER) return true;
    Neighbourhood around = {builder, store_pages(voxel_builder_store(builder)), section, .own = own};
    memset(around.beside, 0xff, sizeof around.beside);
    cube_children(around.pages, own, SECTION_LEVEL, bricks);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (cube_is_node(bricks[i]))
            __builtin_prefetch(&around.pages.at[bricks[i] / VOXEL_PAGE_WORDS - 1].at[bricks[i] % VOXEL_PAGE_WORDS]);

    firn_voxel changes[SECTION_CELLS];
    bool changed = false;
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (!may_change(revision, &around, bricks[i], 4 * child_place(i))) continue;
        cube_children(around.pages, bricks[i], BRICK_LEVEL, around.cells);
        revise_brick(revision, &around, 4 * child_place(i), changes, &changed);
    }
    return !changed || voxel_builder_put(builder, (int32_t[]){section.x, section.y, section.z}, changes, error);
}

bool voxel_builder_revise(VoxelBuilder *builder, const Revision *revision, firn_error *error) {
    SectionGroups groups = {};
    atomic_bool ok = voxel_builder_groups(builder, &groups, error);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < groups.count; i++) {
        firn_error own;
        for (int section = 0; ok && section < NODE_CHILDREN; section++)
            if (!revise_section(builder, revision, groups.at[i] + child_place(section), &own) &&
                atomic_exchange(&ok, false))
                *error = own;
    }
    free(groups.at);
    return ok;
}
