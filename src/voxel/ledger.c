#include "voxel/ledger.h"

#include <string.h>

void ledger_free(Ledger *ledger) {
    if (!ledger) return;
    free(ledger->index.entries);
    free(ledger->references.at);
    free(ledger->pending.at);
    free(ledger);
}

static uint32_t *references_to(VoxelStore *store, Cube node) { return &store->ledger->references.at[node_slot(node)]; }

static NodeKey stored_key(const VoxelStore *store, NodeAtLevel stored) {
    VoxelNode node = store_node(store, stored.node);
    return node_key(store, stored.level, node_words(node), node_size(node, stored.level));
}

static void visit_children(VoxelStore *store, NodeAtLevel parent, void visit(VoxelStore *, NodeAtLevel)) {
    if (parent.level == BRICK_LEVEL) return;
    VoxelNode node = store_node(store, parent.node);
    for (int i = node_listed_count(node); i-- > 0;) visit(store, (NodeAtLevel){node_listed(node)[i], parent.level - 1});
}

void ledger_retain(VoxelStore *store, NodeAtLevel held) {
    if (cube_is_node(held.node) && ++*references_to(store, held.node) == 1) visit_children(store, held, ledger_retain);
}

static void discard(VoxelStore *store, NodeAtLevel unused) {
    NodeKey key = stored_key(store, unused);
    index_remove(&store->ledger->index, (IndexEntry){key.hash, unused.node});
    store_release(store, unused.node, key.size);
}

void ledger_release(VoxelStore *store, NodeAtLevel held) {
    if (!cube_is_node(held.node) || --*references_to(store, held.node) > 0) return;
    visit_children(store, held, ledger_release);
    discard(store, held);
}

static bool cover_store(VoxelStore *store, firn_error *error) {
    Ledger *ledger = store->ledger;
    size_t extra = store_slot_count(store) - ledger->references.count;
    if (!list_reserve(&ledger->references, extra, error)) return false;
    memset(ledger->references.at + ledger->references.count, 0, extra * sizeof(uint32_t));
    ledger->references.count += extra;
    return true;
}

// As ledger_retain, and enters each node in the index. Of equal nodes, which a foreign file may have, it enters one.
static bool adopt(VoxelStore *store, NodeAtLevel held, firn_error *error) {
    if (!cube_is_node(held.node) || ++*references_to(store, held.node) > 1) return true;
    NodeIndex *index = &store->ledger->index;
    NodeKey key = stored_key(store, held);
    if (!index_reserve(index, error)) return false;
    if (index_find(index, store, &key) == 0) index_insert(index, (IndexEntry){key.hash, held.node});
    for (uint32_t i = VOXEL_HEADER_WORDS; held.level > BRICK_LEVEL && i < key.size; i++)
        if (!adopt(store, (NodeAtLevel){key.words[i], held.level - 1}, error)) return false;
    return true;
}

bool ledger_open(VoxelStore *store, NodeAtLevel root, NodeAtLevel top, firn_error *error) {
    bool ok = ALLOCATE(store->ledger, 1, error) && cover_store(store, error);
    for (size_t i = 0; ok && i < store->volumes; i++) {
        ok = adopt(store, root, error);
        ledger_retain(store, top);
    }
    if (!ok) {
        ledger_free(store->ledger);
        store->ledger = nullptr;
    }
    return ok;
}

Cube ledger_place(VoxelStore *store, const EncodedNode *node, firn_error *error) {
    Ledger *ledger = store->ledger;
    Cube id = list_reserve(&ledger->pending, 1, error) ? store_place(store, node, error) : 0;
    if (id == 0) return 0;
    if (!cover_store(store, error)) {
        store_release(store, id, node->size);
        return 0;
    }
    ledger->pending.at[ledger->pending.count++] = (NodeAtLevel){id, node->level};
    return id;
}

bool ledger_intern(VoxelStore *store, int level, const Cube children[static NODE_CHILDREN], Cube *cube,
                   firn_error *error) {
    EncodedNode node;
    *cube = children[0];
    if (!node_encode(level, children, &node)) return true;

    NodeIndex *index = &store->ledger->index;
    NodeKey key = node_key(store, level, node.words, node.size);
    *cube = index_find(index, store, &key);
    if (*cube == 0 && index_reserve(index, error)) {
        *cube = ledger_place(store, &node, error);
        if (*cube != 0) index_insert(index, (IndexEntry){key.hash, *cube});
    }
    return *cube != 0;
}

void ledger_settle(VoxelStore *store) {
    Ledger *ledger = store->ledger;
    while (ledger->pending.count > 0) {
        NodeAtLevel made = ledger->pending.at[--ledger->pending.count];
        if (*references_to(store, made.node) == 0) discard(store, made);
    }
}
