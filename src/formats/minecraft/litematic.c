// Litematica's .litematic: named boxes, each with a palette and packed indices.
#include "formats/minecraft/schematic.h"

#include "base/error.h"
#include "formats/minecraft/packing.h"

enum { FEWEST_BITS = 2, FIRST_MODERN_FORMAT = 5 };

typedef struct {
    Bytes words;
    unsigned bits;
    const Palette *palette;
} Blocks;

static Cell read_vector(Nbt compound) {
    return (Cell){(int32_t)nbt_integer(nbt_field(compound, "x"), 0), (int32_t)nbt_integer(nbt_field(compound, "y"), 0),
                  (int32_t)nbt_integer(nbt_field(compound, "z"), 0)};
}

static bool read_run(const void *context, size_t index, size_t count, firn_voxel *cells) {
    const Blocks *blocks = context;
    return unpack_spanning(blocks->words, blocks->bits, index, count, blocks->palette, cells);
}

static bool put_region(Nbt region, Palette *palette, firn_error *error) {
    Nbt position = {}, extent = {}, states = {}, words = {};
    nbt_pick(region, NBT_FIELD("Position", &position), NBT_FIELD("Size", &extent),
             NBT_FIELD("BlockStatePalette", &states), NBT_FIELD("BlockStates", &words));
    Cell low = read_vector(position), size = read_vector(extent);
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] < 0) { // The box extends backward from its position, but its blocks still ascend.
            low[axis] += size[axis] + 1;
            size[axis] = -size[axis];
        }
        if (size[axis] > MOST_SCHEMATIC_SIDE) return error_set(error, "a side is over %d blocks", MOST_SCHEMATIC_SIDE);
    }
    if (!canvas_check_range(low, size, error) || !palette_read(palette, states, error)) return false;
    Blocks blocks = {nbt_contents(words, NBT_LONGS), packed_bits(palette, FEWEST_BITS), palette};
    size_t count = size.x * size.y * size.z;
    if (count * blocks.bits > 8 * blocks.words.size)
        return error_set(error, "its data holds fewer than its %zu blocks", count);
    return canvas_put_box(palette->canvas, low, size, read_run, &blocks) ||
           error_set(error, "a block is outside its palette of %zu entries", palette->count);
}

bool litematic_put(Nbt root, Palette *palette, firn_error *error) {
    Nbt regions = {}, format = {}, version = {};
    nbt_pick(root, NBT_FIELD("Regions", &regions), NBT_FIELD("Version", &format),
             NBT_FIELD("MinecraftDataVersion", &version));
    palette->old_names =
        version.type ? has_old_names(version) : nbt_integer(format, FIRST_MODERN_FORMAT) < FIRST_MODERN_FORMAT;
    for (NbtWalk region = nbt_fields(regions); nbt_next(&region);)
        if (!put_region(region.value, palette, error))
            return error_prefix(error, "region \"%.*s\"", TEXT_ARGUMENTS(region.name));
    return true;
}
