#include "formats/minecraft/block_state.h"

// Takes the text up to a separator or the end, and passes the separator.
static Bytes take_until(Cursor *cursor, char separator) {
    const uint8_t *found = cursor->left ? memchr(cursor->at, separator, cursor->left) : nullptr;
    Bytes taken = cursor_take(cursor, found ? (size_t)(found - cursor->at) : cursor->left, 1);
    if (found) cursor_take(cursor, 1, 1);
    return taken;
}

static size_t find_property(const BlockState *state, Bytes key) {
    size_t i = 0;
    while (i < state->property_count && !text_equals(state->properties[i].key, key)) i++;
    return i;
}

Bytes block_property(const BlockState *state, const char *key) {
    size_t i = find_property(state, text_bytes(key));
    return i < state->property_count ? state->properties[i].value : (Bytes){};
}

void block_set(BlockState *state, Bytes key, Bytes value) {
    size_t i = find_property(state, key);
    if (i == MOST_PROPERTIES) return;
    state->properties[i] = (Property){key, value};
    state->property_count += i == state->property_count;
}

void block_set_all(BlockState *state, Bytes properties) {
    for (Cursor cursor = cursor_over(properties); cursor.left > 0;) {
        Bytes key = take_until(&cursor, '=');
        block_set(state, key, take_until(&cursor, ','));
    }
}

BlockState block_state_from_text(Bytes text) {
    Cursor cursor = cursor_over(text);
    Bytes vanilla = text_bytes("minecraft:");
    if (text_starts(text, vanilla)) cursor_take(&cursor, vanilla.size, 1);
    BlockState state = {.name = take_until(&cursor, '[')};
    block_set_all(&state, take_until(&cursor, ']'));
    return state;
}

BlockState block_state_from_nbt(Nbt entry) {
    // From 26.3 an entry is a string, a string wrapped in a compound, or has fields in lower case.
    Nbt name = entry, properties = {};
    nbt_pick(entry, NBT_FIELD("Name", &name), NBT_FIELD("id", &name), NBT_FIELD("", &name),
             NBT_FIELD("Properties", &properties), NBT_FIELD("properties", &properties));
    BlockState state = block_state_from_text(nbt_contents(name, NBT_STRING));
    for (NbtWalk field = nbt_fields(properties); nbt_next(&field);)
        block_set(&state, field.name, nbt_contents(field.value, NBT_STRING));
    return state;
}
