#include "base/names.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/words.h"

enum { MOST_LISTED = 15 };

static bool refuse(const Names *names, const char *wanted, firn_error *error) {
    const char *listed[MOST_LISTED + 1] = {};
    char list[512] = "";
    for (size_t i = 0; i < names->count && i < MOST_LISTED; i++) {
        listed[i] = names->name_at(names->items, i);
        text_append(list, sizeof list, "%s%s %zu", i > 0 ? ", " : "", names->kind, i);
        if (*listed[i]) text_append(list, sizeof list, " '%s'", listed[i]);
    }
    error_set(error, "there is no %s '%s': %s has %s%s", names->kind, wanted, names->owner,
              names->count > 0 ? list : "none", names->count > MOST_LISTED ? " and more" : "");
    return error_suggest(error, wanted, listed);
}

bool names_find(const Names *names, const char *wanted, size_t *index, firn_error *error) {
    for (*index = 0; *index < names->count; ++*index)
        if (strcmp(names->name_at(names->items, *index), wanted) == 0) return true;
    double number;
    if (!numbers_parse(wanted, "", &number, 1) || number < 0 || number >= (double)names->count ||
        number != floor(number))
        return refuse(names, wanted, error);
    *index = (size_t)number;
    return true;
}
