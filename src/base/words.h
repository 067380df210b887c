// Numbers and names as people type them. The locale plays no part.
#pragma once

#include "firn.h"

enum { NUMBER_SIZE = 32 };

// Reads exactly `count` finite decimal numbers, with one of `separators` between them.
[[nodiscard]] bool numbers_parse(const char *text, const char *separators, double *values, size_t count);
// The shortest text that reads back as `value`.
void number_format(double value, char text[static NUMBER_SIZE]);

// Adds to the end of `text`, as far as it has room.
[[gnu::format(printf, 3, 4)]] void text_append(char *text, size_t size, const char *format, ...);

// Adds "; did you mean ...?" to the message where one of `words`, which end with NULL, is near `word`. Returns false.
bool error_suggest(firn_error *error, const char *word, const char *const *words);
