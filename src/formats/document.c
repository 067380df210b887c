#include "formats/document.h"

#include <math.h>
#include <stdarg.h>

#include "base/cursor.h"
#include "base/error.h"
#include "base/words.h"
#include "formats/json_position.h"
#include "formats/magic.h"

static const double LARGEST_SIZE = 0x1p53; // Past this, a double no longer holds every whole number.

static bool parse(Document *document, Bytes text, bool strict, firn_error *error) {
    *document = (Document){};
    if (has_magic(text, "\xff\xfe") || has_magic(text, "\xfe\xff"))
        return error_set(error, "the text is UTF-16; save it as UTF-8");
    Cursor cursor = cursor_over(text);
    if (has_magic(text, "\xef\xbb\xbf")) cursor_take(&cursor, 3, 1);

    json_error_t fault;
    size_t flags = JSON_DECODE_INT_AS_REAL | (strict ? JSON_REJECT_DUPLICATES : JSON_ALLOW_NUL);
    document->root = json_loadb((const char *)cursor.at, cursor.left, flags, &fault);
    if (strict) document->strict_text = (Bytes){cursor.at, cursor.left};
    if (document->root) return json_is_object(document->root) || error_set(error, "the JSON is not an object");
    bool truncated = json_error_code(&fault) == json_error_premature_end_of_input;
    return error_set(error, "line %d, column %d: the JSON is %s: %s", fault.line, fault.column,
                     truncated ? "truncated" : "not valid", fault.text);
}

bool document_parse(Document *document, Bytes text, firn_error *error) { return parse(document, text, false, error); }

bool document_parse_strictly(Document *document, Bytes text, firn_error *error) {
    return parse(document, text, true, error);
}

void document_free(Document *document) { json_decref(document->root); }

static void prepend_key(DocumentPath *path, const char *key) {
    DocumentPath rest = *path;
    snprintf(path->text, sizeof path->text, "%s%s%s", key, rest.text[0] && rest.text[0] != '[' ? "." : "", rest.text);
}

// Prepends the way from `from` down to `place`. The parser limits the depth.
static bool trace_path(json_t *from, const json_t *place, DocumentPath *path) {
    if (from == place) return true;
    for (size_t i = 0; i < json_array_size(from); i++) {
        if (!trace_path(json_array_get(from, i), place, path)) continue;
        char step[32];
        snprintf(step, sizeof step, "[%zu]", i);
        prepend_key(path, step);
        return true;
    }
    for (void *member = json_object_iter(from); member; member = json_object_iter_next(from, member)) {
        if (!trace_path(json_object_iter_value(member), place, path)) continue;
        prepend_key(path, json_object_iter_key(member));
        return true;
    }
    return false;
}

DocumentPath document_path(const Document *document, const json_t *place, const char *key) {
    DocumentPath path = {};
    if (key) prepend_key(&path, key);
    trace_path(document->root, place, &path);
    return path;
}

bool document_fail(Document *document, const json_t *place, const char *key, const char *format, ...) {
    if (document->failed) return false;
    document->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(document->failure.message, sizeof document->failure.message, format, arguments);
    va_end(arguments);
    DocumentPath path = document_path(document, place, key);
    if (*path.text) error_prefix(&document->failure, "%s", path.text);
    if (document->strict_text.size == 0) return false;
    TextPosition position = json_position(document->strict_text, document->root, place, key);
    return error_prefix(&document->failure, "line %zu, column %zu", position.line, position.column);
}

bool document_blame(Document *document, const json_t *place, const char *key) {
    return document_fail(document, place, key, "%s", document->cause.message);
}

const json_t *document_member(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? nullptr : value;
}

static const char *const *find_word(const char *const words[], const char *word) {
    while (*words && strcmp(*words, word) != 0) words++;
    return words;
}

bool document_allow_keys(Document *document, const json_t *object, const char *const keys[]) {
    for (void *at = json_object_iter((json_t *)object); at; at = json_object_iter_next((json_t *)object, at)) {
        const char *key = json_object_iter_key(at);
        if (*find_word(keys, key)) continue;
        error_set(&document->cause, "there is no such key");
        error_suggest(&document->cause, key, keys);
        return document_blame(document, object, key);
    }
    return true;
}

bool document_require(Document *document, const json_t *object, const char *key) {
    return document_member(object, key) || document_fail(document, object, key, "is missing");
}

static const json_t *typed_member(Document *document, const json_t *object, const char *key, json_type type,
                                  const char *type_name) {
    const json_t *value = document_member(object, key);
    if (!value || json_typeof(value) == type) return value;
    document_fail(document, object, key, "must be %s", type_name);
    return nullptr;
}

const json_t *document_object(Document *document, const json_t *object, const char *key) {
    return typed_member(document, object, key, JSON_OBJECT, "an object");
}

const json_t *document_array(Document *document, const json_t *object, const char *key) {
    return typed_member(document, object, key, JSON_ARRAY, "an array");
}

const json_t *document_objects(Document *document, const json_t *object, const char *key) {
    const json_t *array = document_array(document, object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_is_object(json_array_get(array, i))) continue;
        document_fail(document, object, key, "element %zu must be an object", i);
        return nullptr;
    }
    return array;
}

const char *document_text(Document *document, const json_t *object, const char *key, const char *fallback) {
    const json_t *value = typed_member(document, object, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

bool document_flag(Document *document, const json_t *object, const char *key, bool fallback) {
    const json_t *value = document_member(object, key);
    if (json_is_boolean(value)) return json_is_true(value);
    if (value) document_fail(document, object, key, "must be true or false");
    return fallback;
}

double document_number(Document *document, const json_t *object, const char *key, double fallback) {
    const json_t *value = typed_member(document, object, key, JSON_REAL, "a number");
    return value ? json_real_value(value) : fallback;
}

size_t document_size(Document *document, const json_t *object, const char *key, size_t fallback) {
    double value = document_number(document, object, key, (double)NAN);
    if (value >= 0 && value <= LARGEST_SIZE && value == floor(value)) return (size_t)value;
    if (!isnan(value)) document_fail(document, object, key, "must be a whole number from 0 to 2^53");
    return fallback;
}

int document_choice(Document *document, const json_t *object, const char *key, const char *const choices[]) {
    const char *text = document_text(document, object, key, choices[0]);
    const char *const *found = find_word(choices, text);
    if (*found) return (int)(found - choices);
    error_set(&document->cause, "\"%s\" is unknown", text);
    error_suggest(&document->cause, text, choices);
    document_blame(document, object, key);
    return 0;
}

static double element(Document *document, const json_t *object, const char *key, size_t index, size_t count,
                      double fallback) {
    if (count == 1) return document_number(document, object, key, fallback);
    const json_t *array = document_member(object, key), *value = json_array_get(array, index);
    if (json_is_real(value) && json_array_size(array) == count) return json_real_value(value);
    if (array) document_fail(document, object, key, "must be an array of %zu numbers", count);
    return fallback;
}

void document_doubles(Document *document, const json_t *object, const char *key, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = element(document, object, key, i, count, values[i]);
}

void document_floats(Document *document, const json_t *object, const char *key, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = (float)element(document, object, key, i, count, (double)values[i]);
}
