#include "voxel/store.h"

#include <string.h>

#include "base/error.h"

VoxelStore *store_create(firn_error *error) {
    static _Atomic uint64_t serials;
    VoxelStore *store;
    if (!ALLOCATE(store, 1, error)) return nullptr;
    mtx_init(&store->lock, mtx_plain);
    voxel_materials_start(&store->materials);
    store->serial = ++serials;
    return store;
}

void store_free(VoxelStore *store) {
    if (!store) return;
    for (size_t i = 0; i < MOST_PAGES; i++) free((void *)store->pages[i].at);
    free(store->block_revisions.at);
    model_set_free(store->models);
    voxel_materials_end(&store->materials);
    mtx_destroy(&store->lock);
    free(store);
}

static void record_write(VoxelStore *store, Cube id, uint32_t count) {
    uint32_t first = id - VOXEL_FIRST_NODE;
    store->revision++;
    for (uint32_t block = first / BLOCK_WORDS; block <= (first + count - 1) / BLOCK_WORDS; block++)
        store->block_revisions.at[block] = store->revision;
}

Cube store_claim(VoxelStore *store, uint32_t count, firn_error *error) {
    uint32_t page = (store->words + count - 1) / VOXEL_PAGE_WORDS;
    if (page >= MOST_PAGES) return error_set(error, "too large: a volume holds at most 16 GiB of nodes");
    uint32_t first = max(store->words, page * VOXEL_PAGE_WORDS);

    // A page costs only the part of it that is written, as the system commits zeroed memory on first use.
    if (!store->pages[page].at && !ALLOCATE(store->pages[page].at, VOXEL_PAGE_WORDS, error)) return 0;
    while (store->block_revisions.count * BLOCK_WORDS < first + count)
        if (!list_push(&store->block_revisions, error, store->revision + 1)) return 0;
    store->words = first + count;
    record_write(store, VOXEL_FIRST_NODE + first, count);
    return VOXEL_FIRST_NODE + first;
}

Cube store_place(VoxelStore *store, const EncodedNode *node, firn_error *error) {
    Cube id = store->released[node->size];
    if (id != 0) {
        store->released[node->size] = *store_words(store, id);
        record_write(store, id, node->size);
    } else {
        id = store_claim(store, node->size, error);
    }
    if (id != 0) memcpy(store_words(store, id), node->words, node->size * sizeof(uint32_t));
    return id;
}

void store_release(VoxelStore *store, Cube id, uint32_t size) {
    *store_words(store, id) = store->released[size];
    store->released[size] = id;
}
