// What editing needs and rendering does not: the index of a store's nodes, and a count of the references to each. It
// is made by the first edit, so a volume that is only drawn costs its nodes alone. All of it needs the store's lock.
#pragma once

#include "voxel/index.h"

typedef struct {
    Cube node;
    int level;
} NodeAtLevel;

typedef struct Ledger {
    NodeIndex index;
    List(uint32_t) references; // By node_slot: from the nodes that volumes reach, and from volumes.
    List(NodeAtLevel) pending; // Made by the edit under way.
} Ledger;

// Makes the store's ledger, where each of its volumes holds these two nodes.
[[nodiscard]] bool ledger_open(VoxelStore *store, NodeAtLevel root, NodeAtLevel top, firn_error *error);
void ledger_free(Ledger *ledger);

// The cube with these children. A new node is pending until ledger_settle.
[[nodiscard]] bool ledger_intern(VoxelStore *store, int level, const Cube children[static NODE_CHILDREN], Cube *cube,
                                 firn_error *error);
// Stores a pending node that no other may share, and returns its id or 0.
Cube ledger_place(VoxelStore *store, const EncodedNode *node, firn_error *error);
// Frees the pending nodes that nothing has retained.
void ledger_settle(VoxelStore *store);

// Both do nothing to a cube of one material. A node holds its children for as long as anything holds it.
void ledger_retain(VoxelStore *store, NodeAtLevel held);
void ledger_release(VoxelStore *store, NodeAtLevel held);
