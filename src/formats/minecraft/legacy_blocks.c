#include "formats/minecraft/legacy_blocks.h"

#include <stdlib.h>
#include <threads.h>

enum { VANILLA_IDS = 256 };

typedef struct {
    const char *name; // NULL for an unused id.
    const char *states[LEGACY_DATA_VALUES];
} Row;

static char text[] = {
#embed "legacy_blocks.txt" suffix(, 0)
};
static Row rows[VANILLA_IDS];

static void split_rows(void) {
    char *lines, *words;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(nullptr, "\n", &lines)) {
        if (line[0] == '#') continue;
        Row *row = &rows[strtoul(strtok_r(line, " ", &words), nullptr, 10)];
        row->name = strtok_r(nullptr, " ", &words);
        for (int data = 0; data < LEGACY_DATA_VALUES; data++) {
            const char *state = strtok_r(nullptr, " ", &words);
            row->states[data] = state ? state : row->states[data - 1];
        }
    }
}

static const Row *row_of(unsigned id) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, split_rows);
    return id < VANILLA_IDS && rows[id].name ? &rows[id] : nullptr;
}

bool legacy_state(unsigned id, unsigned data, BlockState *state) {
    const Row *row = row_of(id);
    if (row) *state = block_state_from_text(text_bytes(row->states[data]));
    return row != nullptr;
}

int legacy_id(Bytes name) {
    for (int id = 0; id < VANILLA_IDS; id++)
        if (row_of(id) && text_is(name, row_of(id)->name)) return id;
    return -1;
}

// What 1.12 kept in one of these properties starts the modern name: wool[color=red] became red_wool.
static unsigned data_value(const Row *row, const BlockState *state) {
    for (size_t i = 0; i < state->property_count; i++) {
        Property property = state->properties[i];
        if (!text_is(property.key, "color") && !text_is(property.key, "variant")) continue;
        Bytes start = text_is(property.value, "silver") ? text_bytes("light_gray") : property.value;
        for (unsigned data = 0; data < LEGACY_DATA_VALUES; data++)
            if (text_starts(text_bytes(row->states[data]), start)) return data;
    }
    return 0;
}

bool legacy_modernize(BlockState *state) {
    int id = legacy_id(state->name);
    return id >= 0 && legacy_state(id, data_value(row_of(id), state), state);
}
