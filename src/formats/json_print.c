#include "formats/json_print.h"

enum { WIDEST_LINE = 120, INDENT = 2 };

static void print_value(FILE *stream, json_t *value, int indent, size_t column) {
    bool array = json_is_array(value);
    size_t count = array ? json_array_size(value) : json_object_size(value);
    if (count == 0 || (indent > 0 && column + json_dumpb(value, nullptr, 0, JSON_ENCODE_ANY) < WIDEST_LINE)) {
        json_dumpf(value, stream, JSON_ENCODE_ANY);
        return;
    }
    void *member = json_object_iter(value);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(value, member)) {
        fprintf(stream, "%s\n%*s", i > 0 ? "," : array ? "[" : "{", indent + INDENT, "");
        column = (size_t)indent + INDENT;
        if (member) {
            json_t *key = json_string(json_object_iter_key(member));
            json_dumpf(key, stream, JSON_ENCODE_ANY);
            fputs(": ", stream);
            column += json_string_length(key) + sizeof "\"\":";
            json_decref(key);
        }
        print_value(stream, array ? json_array_get(value, i) : json_object_iter_value(member), indent + INDENT, column);
    }
    fprintf(stream, "\n%*s%s", indent, "", array ? "]" : "}");
}

void json_print(FILE *stream, const json_t *value) {
    print_value(stream, (json_t *)value, 0, 0);
    fputc('\n', stream);
}
