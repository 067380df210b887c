// Walks the text and the tree together. The text is known to be valid, and objects keep their members in its order.
#include "formats/json_position.h"

#include <string.h>

typedef struct {
    const char *at;
    const json_t *place;
    const char *key;
} Search;

static void skip_punctuation(Search *search) { search->at += strspn(search->at, " \t\r\n,:"); }

static void skip_string(Search *search) {
    for (search->at++; *search->at != '"'; search->at++) search->at += *search->at == '\\';
    search->at++;
}

// Stops at what is sought, or else after the value.
static bool find(Search *search, json_t *value) {
    skip_punctuation(search);
    if (value == search->place && !(search->key && json_object_get(value, search->key))) return true;
    if (json_is_string(value)) {
        skip_string(search);
    } else if (!json_is_array(value) && !json_is_object(value)) {
        search->at += strcspn(search->at, " \t\r\n,]}");
    } else {
        search->at++;
        for (size_t i = 0; i < json_array_size(value); i++)
            if (find(search, json_array_get(value, i))) return true;
        for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
            skip_punctuation(search);
            if (value == search->place && search->key && strcmp(json_object_iter_key(member), search->key) == 0)
                return true;
            skip_string(search);
            if (find(search, json_object_iter_value(member))) return true;
        }
        skip_punctuation(search);
        search->at++;
    }
    return false;
}

TextPosition json_position(Bytes text, const json_t *root, const json_t *place, const char *key) {
    Search search = {(const char *)text.data, place, key};
    TextPosition position = {1, 1};
    if (!find(&search, (json_t *)root)) return position;
    for (const char *at = (const char *)text.data; at < search.at; at++) {
        position.column += (*at & 0xc0) != 0x80;
        if (*at == '\n') position = (TextPosition){position.line + 1, 1};
    }
    return position;
}
