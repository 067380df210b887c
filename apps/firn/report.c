#include "report.h"

#include <stdarg.h>
#include <string.h>

void report_line(const char *format, ...) {
    firn_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    firn_error_set(&line, "%s", line.message);
    puts(line.message);
}

// The length of the character at `text`, or 0 where jansson would refuse it.
static size_t character_length(const char *text) {
    for (size_t length = 1; length <= strnlen(text, 4); length++) {
        json_t *character = json_stringn(text, length);
        json_decref(character);
        if (character) return length;
    }
    return 0;
}

json_t *report_string(const char *text) {
    char *mended = strdup(text);
    for (char *at = mended; at && *at;) {
        size_t length = character_length(at);
        if (length == 0) *at++ = '?';
        at += length;
    }
    json_t *string = json_string(mended);
    free(mended);
    return string;
}

bool report_json(json_t *value, const char *path, firn_error *error) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!text) return firn_error_set(error, "cannot put the report into JSON");
    size_t size = strlen(text) + 1;
    text[size - 1] = '\n';
    if (!path) fwrite(text, 1, size, stdout);
    bool ok = !path || firn_output_write(path, text, size, error);
    free(text);
    return ok;
}
