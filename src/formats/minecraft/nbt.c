#include "formats/minecraft/nbt.h"

#include "base/error.h"

// Of a number, or of an array's elements.
static const uint8_t WIDTHS[NBT_LONGS + 1] = {
    [NBT_BYTE] = 1,   [NBT_SHORT] = 2, [NBT_INT] = 4,    [NBT_LONG] = 8, [NBT_FLOAT] = 4,
    [NBT_DOUBLE] = 8, [NBT_BYTES] = 1, [NBT_STRING] = 1, [NBT_INTS] = 4, [NBT_LONGS] = 8,
};

typedef enum { SKIPPED, TOO_DEEP, UNKNOWN_TYPE } Skip;

static Bytes take_string(Cursor *cursor) { return cursor_take(cursor, cursor_big(cursor, 2), 1); }

// Writers give an empty list any type, and any length that is not positive.
static size_t take_list_header(Cursor *cursor, NbtType *element) {
    *element = (NbtType)cursor_big(cursor, 1);
    int32_t count = (int32_t)cursor_big(cursor, 4);
    return *element == NBT_ABSENT || count < 0 ? 0 : (size_t)count;
}

static Skip skip_container(Cursor *cursor, NbtType type, int depth);

[[gnu::always_inline]] static inline Skip skip(Cursor *cursor, NbtType type, int depth) {
    if (type == NBT_STRING) {
        take_string(cursor);
    } else if (type <= NBT_DOUBLE) {
        cursor_take(cursor, WIDTHS[type], 1);
    } else if (type == NBT_LIST || type == NBT_COMPOUND) {
        return depth < NBT_MOST_DEPTH ? skip_container(cursor, type, depth + 1) : TOO_DEEP;
    } else if (type <= NBT_LONGS) {
        cursor_take(cursor, cursor_big(cursor, 4), WIDTHS[type]);
    } else {
        return UNKNOWN_TYPE;
    }
    return SKIPPED;
}

static Skip skip_container(Cursor *cursor, NbtType type, int depth) {
    Skip result = SKIPPED;
    NbtType inner;
    if (type == NBT_COMPOUND) {
        while (result == SKIPPED && (inner = (NbtType)cursor_big(cursor, 1)) != NBT_ABSENT) {
            take_string(cursor);
            result = skip(cursor, inner, depth);
        }
        return result;
    }
    size_t count = take_list_header(cursor, &inner);
    if (inner <= NBT_DOUBLE) {
        cursor_take(cursor, count, WIDTHS[inner]);
        return SKIPPED;
    }
    for (size_t i = 0; i < count && result == SKIPPED && !cursor->overrun; i++) result = skip(cursor, inner, depth);
    return result;
}

bool nbt_parse(Bytes bytes, Nbt *root, firn_error *error) {
    Cursor cursor = cursor_over(bytes);
    if (cursor_big(&cursor, 1) != NBT_COMPOUND) return error_set(error, "not NBT data: it starts with no compound");
    take_string(&cursor);
    *root = (Nbt){NBT_COMPOUND, {cursor.at, cursor.left}};
    Skip result = skip(&cursor, NBT_COMPOUND, 0);
    if (cursor.overrun) return error_set(error, "the NBT data is cut short at byte %zu", bytes.size);
    size_t offset = bytes.size - cursor.left;
    if (result == TOO_DEEP) return error_set(error, "NBT byte %zu: nested more than %d deep", offset, NBT_MOST_DEPTH);
    return result == SKIPPED || error_set(error, "NBT byte %zu: a tag of unknown type", offset);
}

NbtWalk nbt_elements(Nbt list) {
    NbtWalk walk = {.cursor = cursor_over(list.payload)};
    if (list.type == NBT_LIST) walk.count = take_list_header(&walk.cursor, &walk.element);
    return walk;
}

NbtWalk nbt_fields(Nbt compound) {
    return (NbtWalk){.cursor = cursor_over(compound.payload), .named = compound.type == NBT_COMPOUND};
}

bool nbt_next(NbtWalk *walk) {
    NbtType type = walk->element;
    if (walk->named) {
        type = (NbtType)cursor_big(&walk->cursor, 1);
        if (type == NBT_ABSENT) return walk->named = false;
        walk->name = take_string(&walk->cursor);
    } else if (walk->count == 0) {
        return false;
    } else {
        walk->count--;
    }
    Cursor start = walk->cursor;
    skip(&walk->cursor, type, 0);
    walk->value = (Nbt){type, {start.at, start.left - walk->cursor.left}};
    return true;
}

void nbt_pick_all(Nbt compound, const NbtWanted *wanted) {
    for (NbtWalk field = nbt_fields(compound); nbt_next(&field);)
        for (const NbtWanted *one = wanted; one->name; one++)
            if (field.name.size == one->length && memcmp(field.name.data, one->name, one->length) == 0)
                *one->value = field.value;
}

Nbt nbt_field(Nbt compound, const char *name) {
    for (NbtWalk field = nbt_fields(compound); nbt_next(&field);)
        if (text_is(field.name, name)) return field.value;
    return (Nbt){};
}

int64_t nbt_integer(Nbt value, int64_t fallback) {
    if (value.type < NBT_BYTE || value.type > NBT_LONG) return fallback;
    Cursor cursor = cursor_over(value.payload);
    int spare_bits = 64 - 8 * WIDTHS[value.type];
    return (int64_t)(cursor_big(&cursor, WIDTHS[value.type]) << spare_bits) >> spare_bits;
}

Bytes nbt_contents(Nbt value, NbtType type) {
    if (value.type != type) return (Bytes){};
    size_t header = type == NBT_STRING ? 2 : 4;
    return (Bytes){value.payload.data + header, value.payload.size - header};
}
