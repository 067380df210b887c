// Typed reading of a JSON text. A read of the wrong type yields its fallback and records a failure with the path to the
// value. Only the first failure is kept, so a reader checks `failed` once after a group of reads.
//
// An object may be NULL, and then has no members. A member that is null counts as absent.
#pragma once

#include <jansson.h>

#include "base/file.h"

typedef struct {
    json_t *root;
    Bytes strict_text; // Empty unless it was parsed strictly.
    bool failed;
    firn_error failure;
    firn_error cause; // For the calls that a reader makes to other code, before it blames a place for their failure.
} Document;

// The text is UTF-8, with or without a byte-order mark, and holds an object.
[[nodiscard]] bool document_parse(Document *document, Bytes text, firn_error *error);
// For a text that people write: a key may not come twice, and failures give the line and column. The text must last.
[[nodiscard]] bool document_parse_strictly(Document *document, Bytes text, firn_error *error);
void document_free(Document *document);

// These speak of the member `key` of `place`, or of `place` itself if the key is NULL. The first two return false.
[[gnu::format(printf, 4, 5)]] bool document_fail(Document *document, const json_t *place, const char *key,
                                                 const char *format, ...);
bool document_blame(Document *document, const json_t *place, const char *key);

// Such as "meshes[2].primitives[0].mode". It searches the whole document, so it is for rare messages.
typedef struct {
    char text[256];
} DocumentPath;

DocumentPath document_path(const Document *document, const json_t *place, const char *key);

// Fails if the object has a key that is not among `keys`, which end with NULL, and names the nearest.
bool document_allow_keys(Document *document, const json_t *object, const char *const keys[]);
// Fails if the member is absent.
bool document_require(Document *document, const json_t *object, const char *key);

// These yield NULL for an absent member.
const json_t *document_member(const json_t *object, const char *key);
const json_t *document_object(Document *document, const json_t *object, const char *key);
const json_t *document_array(Document *document, const json_t *object, const char *key);
// An array whose elements are all objects.
const json_t *document_objects(Document *document, const json_t *object, const char *key);

const char *document_text(Document *document, const json_t *object, const char *key, const char *fallback);
bool document_flag(Document *document, const json_t *object, const char *key, bool fallback);
double document_number(Document *document, const json_t *object, const char *key, double fallback);
// A whole number that is not negative.
size_t document_size(Document *document, const json_t *object, const char *key, size_t fallback);
// The position of a text among `choices`, which end with NULL. The first is the fallback.
int document_choice(Document *document, const json_t *object, const char *key, const char *const choices[]);

// An array of exactly `count` numbers, or a bare one where the count is 1. `values` holds the fallback.
void document_doubles(Document *document, const json_t *object, const char *key, double *values, size_t count);
void document_floats(Document *document, const json_t *object, const char *key, float *values, size_t count);
