// Sponge's .schem, versions 1 to 3: a palette of state texts, and a varint for each block.
#include "formats/minecraft/schematic.h"

#include "base/error.h"
#include "base/memory.h"

enum { MARK_SPACING = 16, VARINT_MORE = 0x80, VARINT_BITS = 7, MOST_VARINT_BYTES = 5 };

typedef struct {
    const Palette *palette;
    bool listed[MOST_PALETTE_ENTRIES]; // The numbers of a palette may have gaps.
    Bytes data;
    uint32_t *marks; // Where every 16th varint starts, so that threads can begin anywhere.
} Blocks;

static inline uint64_t take_varint(Cursor *cursor) {
    uint64_t value = 0;
    for (int i = 0; i < MOST_VARINT_BYTES; i++) {
        uint64_t byte = cursor_little(cursor, 1);
        value |= (byte & ~VARINT_MORE) << (VARINT_BITS * i);
        if (byte < VARINT_MORE) break;
    }
    return value;
}

static bool read_palette(Nbt states, Palette *palette, Blocks *blocks, firn_error *error) {
    if (states.type != NBT_COMPOUND) return error_set(error, "it has no palette of blocks");
    for (NbtWalk field = nbt_fields(states); nbt_next(&field);) {
        int64_t number = nbt_integer(field.value, -1);
        if (number < 0 || number >= MOST_PALETTE_ENTRIES)
            return error_set(error, "the palette's number for %.*s is not from 0 to %d", TEXT_ARGUMENTS(field.name),
                             MOST_PALETTE_ENTRIES - 1);
        palette->voxels[number] = palette_state_voxel(palette, block_state_from_text(field.name));
        blocks->listed[number] = true;
    }
    return true;
}

static bool mark_blocks(Blocks *blocks, size_t count, firn_error *error) {
    if (count > blocks->data.size) return error_set(error, "its data holds fewer than its %zu blocks", count);
    if (!ALLOCATE(blocks->marks, count / MARK_SPACING + 1, error)) return false;
    Cursor cursor = cursor_over(blocks->data);
    for (size_t i = 0; i < count; i++) {
        if (i % MARK_SPACING == 0) blocks->marks[i / MARK_SPACING] = blocks->data.size - cursor.left;
        uint64_t number = take_varint(&cursor);
        if (number >= MOST_PALETTE_ENTRIES || !blocks->listed[number])
            return error_set(error, "block %zu is not in the palette", i);
    }
    return !cursor.overrun || error_set(error, "its data holds fewer than its %zu blocks", count);
}

static bool read_run(const void *context, size_t index, size_t count, firn_voxel *cells) {
    const Blocks *blocks = context;
    Cursor cursor = cursor_over(blocks->data);
    cursor_take(&cursor, blocks->marks[index / MARK_SPACING], 1);
    for (size_t i = 0; i < index % MARK_SPACING; i++) take_varint(&cursor);
    for (size_t i = 0; i < count; i++) cells[i] = blocks->palette->voxels[take_varint(&cursor)];
    return true;
}

bool sponge_put(Nbt schematic, Palette *palette, firn_error *error) {
    Nbt states = {}, data = {}, container = {};
    nbt_pick(schematic, NBT_FIELD("Palette", &states), NBT_FIELD("BlockData", &data), NBT_FIELD("Blocks", &container));
    nbt_pick(container, NBT_FIELD("Palette", &states), NBT_FIELD("Data", &data));
    Cell size;
    Blocks *blocks;
    if (!schematic_size(schematic, &size, error) || !ALLOCATE(blocks, 1, error)) return false;
    blocks->palette = palette;
    blocks->data = nbt_contents(data, NBT_BYTES);
    bool ok = read_palette(states, palette, blocks, error) && mark_blocks(blocks, size.x * size.y * size.z, error) &&
              canvas_put_box(palette->canvas, 0, size, read_run, blocks);
    free(blocks->marks);
    free(blocks);
    return ok;
}
