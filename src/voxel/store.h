// The memory that a volume and its snapshots share: pages of nodes, and materials. Pages never move and a node never
// changes while a volume holds it, so reading needs no lock. The functions that change a store need `lock`.
#pragma once

#include "base/memory.h"
#include "voxel/materials.h"
#include "voxel/models.h"
#include "voxel/node.h"
#include "voxel/site.h"

enum {
    MOST_PAGES = 1022,  // Just under 16 GiB, which 32-bit ids of words can span.
    BLOCK_WORDS = 1024, // The unit in which changes are recorded.
};

typedef struct {
    mtx_t lock;
    VoxelPage pages[MOST_PAGES];
    _Atomic uint32_t words;             // In use or free, through all pages.
    Cube released[MOST_NODE_WORDS + 1]; // By size: a free place, whose first word names the next.
    uint64_t serial;                    // No other store of this process has had it.
    uint64_t revision;                  // Counts writes.
    List(uint64_t) block_revisions;     // When each block was last written.
    size_t volumes;
    struct Ledger *ledger; // From the first edit on.
    ModelSet *models;      // Or NULL.
    VoxelSite site;
    VoxelMaterials materials;
} VoxelStore;

VoxelStore *store_create(firn_error *error);
void store_free(VoxelStore *store);

// Checks the set and takes it, also when that fails. Nothing may be drawing the store.
[[nodiscard]] bool store_set_models(VoxelStore *store, ModelSet *set, firn_error *error);

static inline VoxelPages store_pages(const VoxelStore *store) { return (VoxelPages){store->pages}; }
static inline VoxelNode store_node(const VoxelStore *store, Cube id) { return voxel_node(store_pages(store), id); }
// For writing to a place that no volume holds yet.
static inline uint32_t *store_words(VoxelStore *store, Cube id) {
    return (uint32_t *)&store->pages[id / VOXEL_PAGE_WORDS - 1].at[id % VOXEL_PAGE_WORDS];
}

// The id of the first of `count` new words within one page, or 0.
Cube store_claim(VoxelStore *store, uint32_t count, firn_error *error);
// Copies a node to a free place, and returns its id or 0.
Cube store_place(VoxelStore *store, const EncodedNode *node, firn_error *error);
void store_release(VoxelStore *store, Cube id, uint32_t size);

// A table with something for each node needs no hashing, since no two nodes start within one header's length.
static inline size_t node_slot(Cube id) { return (id - VOXEL_FIRST_NODE) / VOXEL_HEADER_WORDS; }
static inline size_t store_slot_count(const VoxelStore *store) { return store->words / VOXEL_HEADER_WORDS + 1; }
