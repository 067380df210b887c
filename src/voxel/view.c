#include "voxel/view.h"

#include "voxel/volume.h"

static ivec4 widen(ivec3 cell) { return (ivec4){cell.x, cell.y, cell.z, 0}; }

VoxelVolume volume_view(const firn_volume *volume, const VoxelBox *bounds, const int32_t anchor[static 3]) {
    const VoxelMaterials *materials = &volume->store->materials;
    ivec3 origin = clamp(cell_load(anchor), ivec3(-FIRN_VOXEL_LIMIT), ivec3(FIRN_VOXEL_LIMIT));
    return (VoxelVolume){
        .pages = store_pages(volume->store),
        .media = {materials->media},
        .anchor = widen(origin),
        .corner = widen(volume->top.low - origin),
        .low = widen(cell_load(bounds->low) - origin),
        .high = widen(cell_load(bounds->high) - origin),
        .root = volume->top.node,
        .levels = volume->top.level,
        .any_invisible = materials->any_invisible,
        .material_count = materials->last + 1,
        .models = volume->store->models ? volume->store->models->view : (VoxelModels){},
    };
}

static bool add_block(VoxelStore *store, uint32_t first, VoxelChanges *changes, firn_error *error) {
    VoxelRange range = {
        .page = first / VOXEL_PAGE_WORDS,
        .offset = first % VOXEL_PAGE_WORDS * sizeof(uint32_t),
        .size = min((uint)BLOCK_WORDS, store->words - first) * sizeof(uint32_t),
        .data = store_words(store, VOXEL_FIRST_NODE + first),
    };
    VoxelRange *last = changes->ranges.count > 0 ? &changes->ranges.at[changes->ranges.count - 1] : nullptr;
    if (!last || last->page != range.page || last->offset + last->size != range.offset)
        return list_push(&changes->ranges, error, range);
    last->size += range.size;
    return true;
}

bool volume_changes(const firn_volume *volume, VoxelCopy *copy, VoxelChanges *changes, firn_error *error) {
    VoxelStore *store = volume->store;
    uint64_t since = copy->store == store->serial ? copy->revision : 0;
    mtx_lock(&store->lock);
    uint32_t last_word = store->words - 1;
    *changes = (VoxelChanges){
        .page_count = last_word / VOXEL_PAGE_WORDS + 1,
        .last_page_bytes = (last_word % VOXEL_PAGE_WORDS + 1) * sizeof(uint32_t),
    };
    bool ok = true;
    for (uint32_t block = 0; ok && block <= last_word / BLOCK_WORDS; block++)
        if (store->block_revisions.at[block] > since) ok = add_block(store, block * BLOCK_WORDS, changes, error);
    if (ok) *copy = (VoxelCopy){store->serial, store->revision};
    mtx_unlock(&store->lock);
    if (!ok) {
        free(changes->ranges.at);
        *changes = (VoxelChanges){};
    }
    return ok;
}
