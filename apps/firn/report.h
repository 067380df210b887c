// Text and JSON that are safe to print, whatever names they hold.
#pragma once

#include <jansson.h>
#include <stdarg.h>

#include "command.h"

// Without control characters.
[[gnu::format(printf, 1, 0)]] firn_error report_printable(const char *format, va_list arguments);
// Prints such a line to standard output.
[[gnu::format(printf, 1, 2)]] void report_line(const char *format, ...);

// A JSON string. Bytes that are not UTF-8 become question marks.
json_t *report_string(const char *text);

// What --stats writes.
json_t *report_stats(const firn_stats *stats, uint32_t pictures, double load_seconds, double total_seconds);

// Takes `value`, and writes it to a file or, if `path` is NULL, to standard output.
[[nodiscard]] bool report_json(json_t *value, const char *path, firn_error *error);
