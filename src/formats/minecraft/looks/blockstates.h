// A blockstate file: which models a state of a block takes.
#pragma once

#include "formats/document.h"
#include "formats/minecraft/block_state.h"

enum { MOST_PARTS = 64 };

// Each part is drawn. It is a choice of a model, or an array of them to pick from by weight.
typedef struct {
    size_t count;
    const json_t *at[MOST_PARTS];
} Parts;

void blockstate_check(Document *document);
Parts blockstate_parts(const json_t *blockstate, const BlockState *state);
// Whether a property plays a role in the file, which may be NULL.
bool blockstate_mentions(const json_t *blockstate, const char *key);

static inline size_t part_size(const json_t *part) { return json_is_array(part) ? json_array_size(part) : 1; }
static inline const json_t *part_choice(const json_t *part, size_t index) {
    return json_is_array(part) ? json_array_get(part, index) : part;
}
// The share of cells that take a choice.
double part_odds(const json_t *part, size_t index);
