#include "formats/minecraft/palette.h"

#include <xxhash.h>

#include "base/error.h"
#include "formats/minecraft/block_table.h"

static bool is_air(Bytes name) {
    return text_is(name, "air") || text_is(name, "cave_air") || text_is(name, "void_air");
}

static firn_voxel modern_voxel(Palette *palette, BlockState state) {
    if (is_air(state.name)) return 0;
    if (!block_facts(&state).name) legacy_modernize(&state);
    return import_voxel(palette->import, &state);
}

firn_voxel palette_state_voxel(Palette *palette, BlockState state) {
    if (palette->old_names) legacy_modernize(&state);
    return modern_voxel(palette, state);
}

firn_voxel palette_learn_legacy(Palette *palette, unsigned id, unsigned data) {
    char name[32];
    snprintf(name, sizeof name, "id:%u", id);
    BlockState state = {.name = text_bytes(name)};
    legacy_state(id, data, &state);
    firn_voxel voxel = modern_voxel(palette, state);
    palette->import->traits[voxel] |= TRAIT_OLD;
    return palette->legacy[id * LEGACY_DATA_VALUES + data] = voxel;
}

bool palette_read(Palette *palette, Nbt list, firn_error *error) {
    NbtWalk entry = nbt_elements(list);
    if (entry.count > MOST_PALETTE_ENTRIES)
        return error_set(error, "its palette has %zu entries, and the limit is %d", entry.count, MOST_PALETTE_ENTRIES);
    for (palette->count = 0; nbt_next(&entry); palette->count++) {
        uint64_t hash = XXH3_64bits_withSeed(entry.value.payload.data, entry.value.payload.size, entry.value.type);
        auto slot = &palette->remembered[hash % REMEMBERED_ENTRIES];
        for (int way = 1; way < REMEMBERED_WAYS && slot->hash != hash && slot->hash != 0; way++) slot++;
        if (slot->hash != hash) {
            BlockState state = block_state_from_nbt(entry.value);
            if (state.name.size == 0) return error_set(error, "entry %zu of its palette has no name", palette->count);
            slot->hash = hash;
            slot->voxel = palette_state_voxel(palette, state);
        }
        palette->voxels[palette->count] = slot->voxel;
    }
    return true;
}
