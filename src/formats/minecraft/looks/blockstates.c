#include "formats/minecraft/looks/blockstates.h"

#include <math.h>

static const double MOST_WEIGHT = 1e9;

static void check_part(Document *document, const json_t *holder, const char *key) {
    const json_t *part = json_object_get(holder, key);
    if (part_size(part) == 0) document_fail(document, holder, key, "has no choice");
    for (size_t i = 0; i < part_size(part); i++) {
        const json_t *choice = part_choice(part, i);
        if (!document_text(document, choice, "model", nullptr))
            document_fail(document, holder, key, "must name a model");
        document_flag(document, choice, "uvlock", false);
        double weight = document_number(document, choice, "weight", 1);
        if (!(weight > 0 && weight <= MOST_WEIGHT)) document_fail(document, choice, "weight", "must be above 0");
        for (const char *axis = "x\0y\0z\0"; *axis; axis += 2)
            if (fmod(document_number(document, choice, axis, 0), 90) != 0)
                document_fail(document, choice, axis, "must be a multiple of 90");
    }
}

void blockstate_check(Document *document) {
    json_t *variants = (json_t *)document_object(document, document->root, "variants");
    const json_t *parts = document_objects(document, document->root, "multipart");
    if (!variants && !parts) document_fail(document, document->root, "variants", "is missing, and so is multipart");
    for (void *variant = json_object_iter(variants); variant; variant = json_object_iter_next(variants, variant))
        check_part(document, variants, json_object_iter_key(variant));
    for (size_t i = 0; i < json_array_size(parts); i++) {
        document_object(document, json_array_get(parts, i), "when");
        check_part(document, json_array_get(parts, i), "apply");
    }
}

// `wanted` is "a|b", or "!a|b" for any other.
static bool value_matches(const json_t *wanted, Bytes value) {
    char number[32];
    snprintf(number, sizeof number, "%.0f", json_number_value(wanted));
    const char *text = json_is_string(wanted)   ? json_string_value(wanted)
                       : json_is_number(wanted) ? number
                       : json_is_true(wanted)   ? "true"
                                                : "false";
    bool negated = *text == '!';
    for (text += negated;; text++) {
        size_t length = strcspn(text, "|");
        if (text_equals(value, (Bytes){(const uint8_t *)text, length})) return !negated;
        text += length;
        if (*text == 0) return negated;
    }
}

static bool holds(const json_t *when, const BlockState *state) {
    for (void *member = json_object_iter((json_t *)when); member;
         member = json_object_iter_next((json_t *)when, member)) {
        const char *key = json_object_iter_key(member);
        const json_t *wanted = json_object_iter_value(member);
        size_t held = 0;
        for (size_t i = 0; i < json_array_size(wanted); i++) held += holds(json_array_get(wanted, i), state);
        if (strcmp(key, "OR") == 0    ? held == 0
            : strcmp(key, "AND") == 0 ? held < json_array_size(wanted)
                                      : !value_matches(wanted, block_property(state, key)))
            return false;
    }
    return true;
}

static BlockState variant_properties(const char *key) {
    BlockState properties = {};
    if (strchr(key, '=')) block_set_all(&properties, text_bytes(key));
    return properties;
}

// A property that the state lacks matches anything: no default is known for a mod's blocks.
static bool variant_matches(const char *key, const BlockState *state) {
    BlockState wanted = variant_properties(key);
    for (size_t i = 0; i < wanted.property_count; i++)
        for (size_t j = 0; j < state->property_count; j++)
            if (text_equals(wanted.properties[i].key, state->properties[j].key) &&
                !text_equals(wanted.properties[i].value, state->properties[j].value))
                return false;
    return true;
}

Parts blockstate_parts(const json_t *blockstate, const BlockState *state) {
    Parts parts = {};
    json_t *variants = json_object_get(blockstate, "variants"), *multipart = json_object_get(blockstate, "multipart");
    for (void *variant = json_object_iter(variants); variant && parts.count == 0;
         variant = json_object_iter_next(variants, variant))
        if (variant_matches(json_object_iter_key(variant), state))
            parts.at[parts.count++] = json_object_iter_value(variant);
    for (size_t i = 0; i < json_array_size(multipart) && parts.count < MOST_PARTS; i++)
        if (holds(json_object_get(json_array_get(multipart, i), "when"), state))
            parts.at[parts.count++] = json_object_get(json_array_get(multipart, i), "apply");
    return parts;
}

static bool condition_mentions(const json_t *when, const char *key) {
    bool found = json_object_get(when, key) != nullptr;
    const json_t *lists[] = {json_object_get(when, "OR"), json_object_get(when, "AND")};
    for (int list = 0; list < 2; list++)
        for (size_t i = 0; !found && i < json_array_size(lists[list]); i++)
            found = condition_mentions(json_array_get(lists[list], i), key);
    return found;
}

bool blockstate_mentions(const json_t *blockstate, const char *key) {
    json_t *variants = json_object_get(blockstate, "variants"), *multipart = json_object_get(blockstate, "multipart");
    for (void *variant = json_object_iter(variants); variant; variant = json_object_iter_next(variants, variant)) {
        BlockState properties = variant_properties(json_object_iter_key(variant));
        if (block_property(&properties, key).data) return true;
    }
    for (size_t i = 0; i < json_array_size(multipart); i++)
        if (condition_mentions(json_object_get(json_array_get(multipart, i), "when"), key)) return true;
    return false;
}

static double weight_of(const json_t *part, size_t index) {
    const json_t *weight = json_object_get(part_choice(part, index), "weight");
    return json_is_number(weight) ? json_number_value(weight) : 1;
}

double part_odds(const json_t *part, size_t index) {
    double total = 0;
    for (size_t i = 0; i < part_size(part); i++) total += weight_of(part, i);
    return weight_of(part, index) / total;
}
