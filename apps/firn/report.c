#include "report.h"

#include <string.h>

firn_error report_printable(const char *format, va_list arguments) {
    firn_error line;
    vsnprintf(line.message, sizeof line.message, format, arguments);
    firn_error_set(&line, "%s", line.message);
    return line;
}

void report_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    puts(report_printable(format, arguments).message);
    va_end(arguments);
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

json_t *report_stats(const firn_stats *stats, uint32_t pictures, double load_seconds, double total_seconds) {
    json_t *seconds = json_pack("{sf sf sf sf sf sf sf}", "load", load_seconds, "build", stats->seconds.build,
                                "compile", stats->seconds.compile, "render", stats->seconds.render, "denoise",
                                stats->seconds.denoise, "write", stats->seconds.write, "total", total_seconds);
    return json_pack("{so ss sI sI sI sI sI so sI sI}", "device", report_string(stats->device), "tracer", stats->tracer,
                     "pictures", (json_int_t)pictures, "width", (json_int_t)stats->width, "height",
                     (json_int_t)stats->height, "spp", (json_int_t)stats->spp, "rays", (json_int_t)stats->rays,
                     "seconds", seconds, "host_bytes", (json_int_t)stats->host_bytes, "device_bytes",
                     (json_int_t)stats->device_bytes);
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
