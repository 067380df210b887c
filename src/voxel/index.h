// Finds a stored node by its words, so that equal subtrees are stored once.
#pragma once

#include "voxel/store.h"

typedef struct {
    const uint32_t *words;
    uint32_t size;
    uint32_t hash;  // Odd for a brick, whose words alone do not tell it from another node.
    uint32_t shard; // More bits of the hash, for choosing among indexes.
} NodeKey;

NodeKey node_key(const VoxelStore *store, int level, const uint32_t *words, uint32_t size);

typedef struct {
    uint32_t hash;
    Cube node; // 0 in a free entry.
} IndexEntry;

bool index_entry_matches(const VoxelStore *store, IndexEntry entry, const NodeKey *key);

// Starts as {} and ends with free(index.entries).
typedef struct {
    IndexEntry *entries;
    size_t count, capacity;
} NodeIndex;

// The entry at which the search for a hash starts.
static inline size_t index_home(size_t capacity, uint32_t hash) { return hash * capacity >> 32; }

// 0 where the index has no such node. A key of size 0 matches by its hash alone.
Cube index_find(const NodeIndex *index, const VoxelStore *store, const NodeKey *key);
// Makes room for one index_insert.
[[nodiscard]] bool index_reserve(NodeIndex *index, firn_error *error);
void index_insert(NodeIndex *index, IndexEntry entry);
// Does nothing where the entry is not in the index.
void index_remove(NodeIndex *index, IndexEntry entry);
