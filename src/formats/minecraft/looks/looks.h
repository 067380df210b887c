// From block states to models: those of resource packs, or firn's own.
#pragma once

#include "formats/minecraft/block_table.h"
#include "formats/minecraft/looks/packs.h"
#include "voxel/models.h"

typedef struct {
    Packs packs;
    const json_t *shapes; // See shapes.h.
} Looks;

// Looks that failed to open must be closed too.
[[nodiscard]] bool looks_open(Looks *looks, const firn_load_options *options, firn_error *error);
void looks_close(Looks *looks);

// These two take completed states, and are thread-safe.
bool looks_depend_on(Looks *looks, const BlockState *state, const char *key);
// Whether a fence would connect to it.
bool looks_is_solid(const Looks *looks, const BlockState *state);

// Adds a model for each of the volume's materials, by its name, in an order that their numbers do not change. Warns of
// unknown blocks, naming the input as `path`.
[[nodiscard]] bool looks_make_models(Looks *looks, const firn_volume *volume, const char *path, ModelSet *set,
                                     firn_error *error);
// That warning alone.
[[nodiscard]] bool looks_warn_of_unknown(const firn_volume *volume, const char *path, firn_error *error);
