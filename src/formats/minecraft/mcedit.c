// The .schematic of MCEdit, WorldEdit and Schematica, with the numeric blocks from before 1.13.
#include "formats/minecraft/schematic.h"

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    Bytes ids, additions, data;
    bool high_half_first;    // Schematica's order in `additions`, the opposite of WorldEdit's.
    Bytes names[LEGACY_IDS]; // Where the file has numbered its blocks in its own way.
    const Palette *palette;  // Its voxels go by block_key.
    bool used[MOST_PALETTE_ENTRIES];
} Blocks;

static_assert(LEGACY_IDS * LEGACY_DATA_VALUES <= MOST_PALETTE_ENTRIES);

static inline unsigned block_key(const Blocks *blocks, size_t index) {
    unsigned id = blocks->ids.data[index];
    if (index / 2 < blocks->additions.size)
        id |= nibble_at(blocks->additions.data, index ^ blocks->high_half_first) << 8;
    return id * LEGACY_DATA_VALUES + (index < blocks->data.size ? blocks->data.data[index] % LEGACY_DATA_VALUES : 0);
}

static firn_voxel key_voxel(const Blocks *blocks, unsigned key, Palette *palette) {
    unsigned id = key / LEGACY_DATA_VALUES, data = key % LEGACY_DATA_VALUES;
    if (blocks->names[id].size == 0) return palette_legacy_voxel(palette, id, data);
    BlockState state = block_state_from_text(blocks->names[id]);
    int vanilla = legacy_id(state.name);
    return vanilla >= 0 ? palette_legacy_voxel(palette, vanilla, data) : palette_state_voxel(palette, state);
}

static bool read_run(const void *context, size_t index, size_t count, firn_voxel *cells) {
    const Blocks *blocks = context;
    for (size_t i = 0; i < count; i++) cells[i] = blocks->palette->voxels[block_key(blocks, index + i)];
    return true;
}

bool mcedit_put(Nbt schematic, Palette *palette, firn_error *error) {
    Nbt ids = {}, additions = {}, data = {}, mapping = {};
    nbt_pick(schematic, NBT_FIELD("Blocks", &ids), NBT_FIELD("AddBlocks", &additions), NBT_FIELD("Data", &data),
             NBT_FIELD("SchematicaMapping", &mapping));
    Cell size;
    if (!schematic_size(schematic, &size, error)) return false;
    size_t count = size.x * size.y * size.z;
    if (nbt_contents(ids, NBT_BYTES).size < count)
        return error_set(error, "its data holds fewer than its %zu blocks", count);

    Blocks *blocks;
    if (!ALLOCATE(blocks, 1, error)) return false;
    blocks->ids = nbt_contents(ids, NBT_BYTES);
    blocks->additions = nbt_contents(additions, NBT_BYTES);
    blocks->data = nbt_contents(data, NBT_BYTES);
    blocks->high_half_first = mapping.type == NBT_COMPOUND;
    blocks->palette = palette;
    for (NbtWalk field = nbt_fields(mapping); nbt_next(&field);) {
        int64_t id = nbt_integer(field.value, -1);
        if (id >= 0 && id < LEGACY_IDS) blocks->names[id] = field.name;
    }
    for (size_t i = 0; i < count; i++) blocks->used[block_key(blocks, i)] = true;
    for (unsigned key = 0; key < MOST_PALETTE_ENTRIES; key++)
        if (blocks->used[key]) palette->voxels[key] = key_voxel(blocks, key, palette);
    bool ok = canvas_put_box(palette->canvas, 0, size, read_run, blocks);
    free(blocks);
    return ok;
}
