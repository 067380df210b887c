// Linear probing. The table grows by half when it is 80% full, which keeps it well below the size of its nodes.
#include "voxel/index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

NodeKey node_key(const VoxelStore *store, int level, const uint32_t *words, uint32_t size) {
    // The store's address is a seed that no file can know, so none can be made of colliding nodes.
    uint64_t hash = XXH3_64bits_withSeed(words, size * sizeof *words, (uintptr_t)store);
    return (NodeKey){words, size, (uint32_t)hash << 1 | (level == BRICK_LEVEL), hash >> 32};
}

bool index_entry_matches(const VoxelStore *store, IndexEntry entry, const NodeKey *key) {
    if (entry.hash != key->hash || entry.node == 0) return false;
    // A node's first words give its size, so stopping at the first difference never reads past a shorter one.
    const uint32_t *words = node_words(store_node(store, entry.node));
    for (uint32_t i = 0; i < key->size; i++)
        if (words[i] != key->words[i]) return false;
    return true;
}

static size_t next_slot(const NodeIndex *index, size_t slot) { return slot + 1 == index->capacity ? 0 : slot + 1; }

Cube index_find(const NodeIndex *index, const VoxelStore *store, const NodeKey *key) {
    if (index->count == 0) return 0;
    size_t slot = index_home(index->capacity, key->hash);
    while (index->entries[slot].node != 0 && !index_entry_matches(store, index->entries[slot], key))
        slot = next_slot(index, slot);
    return index->entries[slot].node;
}

void index_insert(NodeIndex *index, IndexEntry entry) {
    size_t slot = index_home(index->capacity, entry.hash);
    while (index->entries[slot].node != 0) slot = next_slot(index, slot);
    index->entries[slot] = entry;
    index->count++;
}

bool index_reserve(NodeIndex *index, firn_error *error) {
    if (5 * (index->count + 1) <= 4 * index->capacity) return true;
    NodeIndex grown = {.capacity = index->capacity + index->capacity / 2 + 16};
    if (!ALLOCATE(grown.entries, grown.capacity, error)) return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->entries[i].node != 0) index_insert(&grown, index->entries[i]);
    free(index->entries);
    *index = grown;
    return true;
}

void index_remove(NodeIndex *index, IndexEntry entry) {
    if (index->count == 0) return;
    size_t gap = index_home(index->capacity, entry.hash);
    for (; index->entries[gap].node != entry.node; gap = next_slot(index, gap))
        if (index->entries[gap].node == 0) return;

    // Each later entry of the run moves into the gap, unless its home lies after that (Knuth's Algorithm R).
    for (size_t slot = next_slot(index, gap); index->entries[slot].node != 0; slot = next_slot(index, slot)) {
        size_t home = index_home(index->capacity, index->entries[slot].hash);
        bool stays = gap < slot ? gap < home && home <= slot : gap < home || home <= slot;
        if (stays) continue;
        index->entries[gap] = index->entries[slot];
        gap = slot;
    }
    index->entries[gap] = (IndexEntry){};
    index->count--;
}
