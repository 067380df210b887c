#include "pattern.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The length of the %d or %04d at `text`, or 0.
static size_t number_length(const char *text) {
    size_t digits = *text == '%' ? strspn(text + 1, "0123456789") : 0;
    return *text == '%' && digits <= 2 && text[1 + digits] == 'd' ? digits + 2 : 0;
}

bool pattern_has_number(const char *pattern) {
    while (*pattern && number_length(pattern) == 0) pattern++;
    return *pattern != 0;
}

static bool take(const char **pattern, const char *blank) {
    bool found = strncmp(*pattern, blank, strlen(blank)) == 0;
    if (found) *pattern += strlen(blank);
    return found;
}

// Without its extension. A leading dot would hide the file or leave the folder, and a dash would make it a flag.
static void write_name(FILE *stream, const char *input, bool with_folders) {
    size_t end = strlen(input);
    while (end > 0 && input[end - 1] == '/') end--;
    const char *slash = memrchr(input, '/', end), *name = slash ? slash + 1 : input;
    const char *dot = memrchr(name, '.', input + end - name), *stop = dot && dot > name ? dot : input + end;
    const char *start = with_folders ? input + strspn(input, "./") : name;
    firn_error safe;
    firn_error_set(&safe, "%.*s", start < stop ? (int)(stop - start) : 0, start);
    if (!*safe.message) fputc('_', stream);
    for (const char *at = safe.message; *at; at++)
        fputc(strchr(at == safe.message ? "/?.-" : "/?", *at) ? '_' : *at, stream);
}

bool pattern_fill(const char *pattern, Blanks blanks, Path *path, firn_error *error) {
    FILE *stream = fmemopen(path->text, sizeof path->text, "w");
    if (!stream) return firn_error_set(error, "out of memory");
    for (const char *at = pattern; *at;) {
        if (blanks.numbered && number_length(at) > 0) {
            fprintf(stream, "%0*zu", (int)strtol(at + 1, nullptr, 10), blanks.number);
            at += number_length(at);
        } else if (blanks.sharded && take(&at, "{shard}")) {
            fprintf(stream, "%u", blanks.shard);
        } else if (blanks.input && take(&at, "{index}")) {
            fprintf(stream, "%zu", blanks.index);
        } else if (blanks.input && take(&at, "{name}")) {
            write_name(stream, blanks.input, false);
        } else if (blanks.input && take(&at, "{path}")) {
            write_name(stream, blanks.input, true);
        } else {
            fputc(*at++, stream);
        }
    }
    fclose(stream);
    return strnlen(path->text, sizeof path->text) < sizeof path->text - 1 ||
           firn_error_set(error, "the path is too long: %s", pattern);
}
