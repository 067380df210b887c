// NBT, Minecraft's tree of tagged values, read in place. nbt_parse checks a whole tree once, so nothing after it can
// fail: a value that is absent or of another type reads as empty.
#pragma once

#include "base/cursor.h"

enum { NBT_MOST_DEPTH = 512 }; // The game's own limit.

typedef enum {
    NBT_ABSENT, // In a file, the end of a compound.
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTES,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INTS,
    NBT_LONGS
} NbtType;

typedef struct {
    NbtType type;
    Bytes payload;
} Nbt;

// The root compound.
[[nodiscard]] bool nbt_parse(Bytes bytes, Nbt *root, firn_error *error);

// A walk over a list's elements or a compound's fields.
typedef struct {
    Cursor cursor;
    NbtType element; // Of a list.
    bool named;
    size_t count; // A list's elements still to come.
    Bytes name;   // Of the field last reached.
    Nbt value;
} NbtWalk;

NbtWalk nbt_elements(Nbt list);
NbtWalk nbt_fields(Nbt compound);
bool nbt_next(NbtWalk *walk);

typedef struct {
    const char *name;
    size_t length;
    Nbt *value;
} NbtWanted;

// Finds several fields in one pass: nbt_pick(compound, NBT_FIELD("Y", &y), ...). An absent one's value is left alone.
#define NBT_FIELD(name, value) {name, sizeof(name) - 1, value}
#define nbt_pick(compound, ...) nbt_pick_all(compound, (const NbtWanted[]){__VA_ARGS__, {}})
void nbt_pick_all(Nbt compound, const NbtWanted *wanted);
Nbt nbt_field(Nbt compound, const char *name);

// A whole number of any width.
int64_t nbt_integer(Nbt value, int64_t fallback);
// The contents of a string or an array of that type, which stay big-endian.
Bytes nbt_contents(Nbt value, NbtType type);

static inline Bytes text_bytes(const char *text) { return (Bytes){(const uint8_t *)text, strlen(text)}; }

static inline bool text_starts(Bytes text, Bytes start) {
    return text.size >= start.size && (start.size == 0 || memcmp(text.data, start.data, start.size) == 0);
}

static inline bool text_equals(Bytes a, Bytes b) { return a.size == b.size && text_starts(a, b); }
static inline bool text_is(Bytes text, const char *other) { return text_equals(text, text_bytes(other)); }

static inline bool text_ends(Bytes text, const char *end) {
    size_t size = strlen(end);
    return text.size >= size && text_is((Bytes){text.data + text.size - size, size}, end);
}

// The arguments for "%.*s".
#define TEXT_ARGUMENTS(text) (int)(text).size, (text).size ? (const char *)(text).data : ""
