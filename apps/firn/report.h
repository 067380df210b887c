// Text and JSON that are safe to print, whatever names they hold.
#pragma once

#include <jansson.h>

#include "command.h"

// Prints a line to standard output, without control characters.
[[gnu::format(printf, 1, 2)]] void report_line(const char *format, ...);

// A JSON string. Bytes that are not UTF-8 become question marks.
json_t *report_string(const char *text);

// Takes `value`, and writes it to a file or, if `path` is NULL, to standard output.
[[nodiscard]] bool report_json(json_t *value, const char *path, firn_error *error);
