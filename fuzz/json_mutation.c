#include "json_mutation.h"

#include <jansson.h>

#include "base/cursor.h"
#include "base/memory.h"

enum { GLB_SIZE_AT = 8, GLB_JSON_SIZE_AT = 12, GLB_JSON_AT = 20, MOST_CHANGES = 3 };

// Where a value stands: under a key of an object, or at an index of an array.
typedef struct {
    json_t *parent, *value;
    const char *key;
    size_t index;
} Place;

typedef List(Place) Places;

static size_t below(size_t count, unsigned *seed) { return (size_t)rand_r(seed) % count; }

static void list_members(json_t *parent, Places *places) {
    Place place = {.parent = parent};
    firn_error error;
    json_array_foreach(parent, place.index, place.value) {
        if (!list_push(places, &error, place)) return;
    }
    json_object_foreach(parent, place.key, place.value) {
        if (!list_push(places, &error, place)) return;
    }
}

// Level by level, since JSON may nest deeper than a sanitized stack can.
static void list_places(json_t *root, Places *places) {
    list_members(root, places);
    for (size_t i = 0; i < places->count; i++) list_members(places->at[i].value, places);
}

static json_t *other_number(const json_t *number, unsigned *seed) {
    static const double EDGES[] = {0,     1,     -1,     2,          3,          4,      255,
                                   65535, 65536, 0x1p24, 0x1p31 - 1, 0x1p32 - 1, 0x1p32, 0x1p53};
    static const double REALS[] = {0.5, -0.0, 1e-7, 1e-40, 1e-300, 1e19, 3e38, -3e38, 1e300};
    switch (below(3, seed)) {
    case 0: return json_integer((json_int_t)EDGES[below(COUNT_OF(EDGES), seed)]);
    case 1: return json_real(REALS[below(COUNT_OF(REALS), seed)]);
    default: return json_integer(json_integer_value(number) % INT32_MAX + (json_int_t)below(9, seed) - 4);
    }
}

// Takes `value`. NULL removes what is there.
static void put(Place place, json_t *value) {
    if (place.key && value) json_object_set_new(place.parent, place.key, value);
    if (place.key && !value) json_object_del(place.parent, place.key);
    if (!place.key && value) json_array_set_new(place.parent, place.index, value);
    if (!place.key && !value) json_array_remove(place.parent, place.index);
}

static void change_one(const Places *places, unsigned *seed) {
    Place place = places->at[below(places->count, seed)], other = places->at[below(places->count, seed)];
    size_t choice = below(8, seed);
    if (choice == 0) {
        put(place, nullptr);
    } else if (choice == 1 && other.key) {
        json_object_set_new(place.parent, other.key, json_deep_copy(other.value));
    } else if (choice == 2) {
        json_array_append_new(place.parent, json_deep_copy(place.value));
    } else {
        bool numeric = choice > 3 && json_is_number(place.value);
        put(place, numeric ? other_number(place.value, seed) : json_deep_copy(other.value));
    }
}

static char *mutated_text(Bytes text, unsigned *seed) {
    json_t *root = json_loadb((const char *)text.data, text.size, 0, nullptr);
    for (size_t changes = 1 + below(MOST_CHANGES, seed); root && changes > 0; changes--) {
        Places places = {};
        list_places(root, &places);
        if (places.count > 0) change_one(&places, seed);
        free(places.at);
    }
    char *result = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return result;
}

size_t json_mutate(uint8_t *data, size_t size, size_t capacity, unsigned *seed) {
    bool binary = size >= GLB_JSON_AT && memcmp(data, "glTF", 4) == 0;
    uint32_t length = (uint32_t)size;
    if (binary) memcpy(&length, data + GLB_JSON_SIZE_AT, sizeof length);
    Cursor cursor = cursor_over((Bytes){data, size});
    size_t start = cursor_take(&cursor, binary ? GLB_JSON_AT : 0, 1).size;
    char *text = mutated_text(cursor_take(&cursor, length, 1), seed);
    if (!text) return 0;

    length = (strlen(text) + 3) & ~3u;
    uint32_t total = start + length + cursor.left;
    if (total <= capacity) {
        memmove(data + start + length, cursor.at, cursor.left);
        memset(data + start, ' ', length);
        memccpy(data + start, text, 0, strlen(text));
        if (binary) memcpy(data + GLB_JSON_SIZE_AT, &length, sizeof length);
        if (binary) memcpy(data + GLB_SIZE_AT, &total, sizeof total);
    }
    free(text);
    return total <= capacity ? total : 0;
}
