#include "base/words.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { LONGEST_WORD = 63 };

// Gives this thread the C locale, and returns the one to go back to.
static locale_t enter_plain_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", nullptr)); }

static void leave_plain_locale(locale_t earlier) { freelocale(uselocale(earlier)); }

// Cutting the number out first keeps strtod from reading "0x10" as sixteen, or "nan" at all.
static bool take_number(const char **text, double *value) {
    char digits[2 * NUMBER_SIZE], *end;
    *text += strspn(*text, " ");
    size_t length = strspn(*text, "0123456789+-.eE");
    if (length == 0 || length >= sizeof digits) return false;
    snprintf(digits, sizeof digits, "%.*s", (int)length, *text);
    *value = strtod(digits, &end);
    *text += length + strspn(*text + length, " ");
    return *end == 0 && isfinite(*value);
}

bool numbers_parse(const char *text, const char *separators, double *values, size_t count) {
    locale_t earlier = enter_plain_locale();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = (i == 0 || (*text && strchr(separators, *text++))) && take_number(&text, &values[i]);
    leave_plain_locale(earlier);
    return ok && *text == 0;
}

void number_format(double value, char text[static NUMBER_SIZE]) {
    locale_t earlier = enter_plain_locale();
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
        if (strtod(text, nullptr) == value) break;
    }
    leave_plain_locale(earlier);
}

void text_append(char *text, size_t size, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static bool same_letter(char a, char b) {
    char lower = (char)(a | 0x20);
    return a == b || (lower >= 'a' && lower <= 'z' && lower == (b | 0x20));
}

// Damerau and Levenshtein's distance: letters added, dropped, changed or swapped with a neighbour.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = smaller(strlen(a), LONGEST_WORD), columns = smaller(strlen(b), LONGEST_WORD);
    uint8_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(table[i - 1][j], table[i][j - 1]) + 1;
                best = smaller(best, table[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = smaller(best, table[i - 2][j - 2] + 1);
            table[i][j] = (uint8_t)best;
        }
    }
    return table[rows][columns];
}

const char *firn_nearest_word(const char *word, const char *const *words) {
    const char *nearest = nullptr;
    size_t length = strlen(word), least = length / 3 + 2; // A third of the letters may be wrong, and one more.
    for (; *words; words++) {
        size_t distance = edit_distance(word, *words);
        if (length >= 3 && strncmp(word, *words, length) == 0) distance = smaller(distance, 2); // Cut short.
        if (distance >= least || distance >= length) continue;
        least = distance;
        nearest = *words;
    }
    return nearest;
}

bool error_suggest(firn_error *error, const char *word, const char *const *words) {
    const char *nearest = firn_nearest_word(word, words);
    return nearest && error_set(error, "%s; did you mean '%s'?", error->message, nearest);
}
