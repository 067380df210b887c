#include "formats/minecraft/palette.h"

#include <xxhash.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/minecraft/block_table.h"

static bool is_air(Bytes name) {
    return text_is(name, "air") || text_is(name, "cave_air") || text_is(name, "void_air");
}

static firn_voxel modern_voxel(Palette *palette, BlockState state) {
    if (is_air(state.name)) return 0;
    BlockLook look = block_look(&state);
    if (!look.known && legacy_modernize(&state)) look = block_look(&state);
    return canvas_material(palette->canvas, look.name, &look.material);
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
    return palette->legacy[id * LEGACY_DATA_VALUES + data] = modern_voxel(palette, state);
}

bool palette_read(Palette *palette, Nbt list, firn_error *error) {
    NbtWalk entry = nbt_elements(list);
    if (entry.count > MOST_PALETTE_ENTRIES)
        return error_set(error, "its palette has %zu entries, and the limit is %d", entry.count, MOST_PALETTE_ENTRIES);
    for (palette->count = 0; nbt_next(&entry); palette->count++) {
        uint64_t hash = XXH3_64bits_withSeed(entry.value.payload.data, entry.value.payload.size, entry.value.type);
        auto slot = &palette->remembered[hash % REMEMBERED_ENTRIES];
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

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static void warn_of_names(const char *path, const char **names, size_t count) {
    enum { MOST_LISTED = 12 };
    qsort(names, count, sizeof *names, compare_names);
    char list[MOST_LISTED * (BLOCK_NAME_SIZE + 2) + 32];
    int used = 0;
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        used += snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", names[i]);
    if (count > MOST_LISTED) snprintf(list + used, sizeof list - used, " and %zu more", count - MOST_LISTED);
    warning("%s: unknown blocks are drawn as grey cubes: %s", path, list);
}

bool warn_of_unknown_blocks(const char *path, const firn_volume *volume, firn_error *error) {
    List(const char *) names = {};
    bool ok = true;
    for (firn_voxel voxel = 1; ok && firn_volume_material_name(volume, voxel); voxel++) {
        const char *name = firn_volume_material_name(volume, voxel);
        BlockState state = block_state_from_text(text_bytes(name));
        if (!block_look(&state).known) ok = list_push(&names, error, name);
    }
    if (ok && names.count > 0) warn_of_names(path, names.at, names.count);
    free(names.at);
    return ok;
}
