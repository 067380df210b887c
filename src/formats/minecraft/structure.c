// The .nbt of the game's structure blocks: a palette, and a list of positions.
#include "formats/minecraft/schematic.h"

#include "base/error.h"

static bool put_block(Nbt block, const Palette *palette, firn_error *error) {
    Nbt position = {}, state = {};
    nbt_pick(block, NBT_FIELD("pos", &position), NBT_FIELD("state", &state));
    NbtWalk coordinate = nbt_elements(position);
    if (coordinate.count != 3) return error_set(error, "it has no position");
    Cell cell = 0;
    for (int axis = 0; nbt_next(&coordinate); axis++) cell[axis] = (int32_t)nbt_integer(coordinate.value, 0);
    uint64_t index = nbt_integer(state, -1);
    if (index >= palette->count) return error_set(error, "it is outside the palette of %zu entries", palette->count);
    if (!canvas_check_range(cell, 1, error)) return false;
    canvas_set(palette->canvas, cell, palette->voxels[index]);
    return true;
}

bool structure_put(Nbt root, Palette *palette, firn_error *error) {
    Nbt states = {}, alternatives = {}, blocks = {}, version = {};
    nbt_pick(root, NBT_FIELD("palette", &states), NBT_FIELD("palettes", &alternatives), NBT_FIELD("blocks", &blocks),
             NBT_FIELD("DataVersion", &version));
    NbtWalk first = nbt_elements(alternatives); // The game picks one at random, as for a shipwreck's wood.
    if (nbt_next(&first)) states = first.value;
    palette->old_names = has_old_names(version);
    if (!palette_read(palette, states, error)) return false;
    size_t index = 0;
    for (NbtWalk block = nbt_elements(blocks); nbt_next(&block); index++)
        if (!put_block(block.value, palette, error)) return error_prefix(error, "block %zu", index);
    return true;
}
