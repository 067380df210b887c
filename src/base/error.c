#include "base/error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t warning_lock = PTHREAD_MUTEX_INITIALIZER;
static firn_warning_handler *warning_handler;
static void *warning_user;

// The length of the printable UTF-8 character at `text`, or 0.
static size_t printable_length(const unsigned char *text) {
    if (text[0] < 0x80) return text[0] >= 0x20 && text[0] != 0x7f;
    if (text[0] < 0xc2 || text[0] > 0xf4 || (text[0] == 0xc2 && text[1] < 0xa0)) return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80) return 0;
    return length;
}

[[gnu::format(printf, 2, 0)]] static void format_printable(firn_error *out, const char *format, va_list arguments) {
    firn_error text; // An argument may be the old message.
    vsnprintf(text.message, sizeof text.message, format, arguments);
    for (char *at = text.message; *at;) {
        size_t length = printable_length((unsigned char *)at);
        if (length == 0) *at++ = '?';
        at += length;
    }
    *out = text;
}

bool error_set(firn_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_printable(error, format, arguments);
    va_end(arguments);
    return false;
}

[[gnu::alias("error_set")]] bool firn_error_set(firn_error *error, const char *format, ...);

bool error_prefix(firn_error *error, const char *format, ...) {
    firn_error context;
    va_list arguments;
    va_start(arguments, format);
    format_printable(&context, format, arguments);
    va_end(arguments);
    return error_set(error, "%s: %s", context.message, error->message);
}

bool error_missing(firn_error *error, const char *what) {
    return error->message[0] == 0 && error_set(error, "no %s was given", what);
}

void firn_set_warning_handler(firn_warning_handler *handler, void *user) {
    pthread_mutex_lock(&warning_lock);
    warning_handler = handler;
    warning_user = user;
    pthread_mutex_unlock(&warning_lock);
}

void warning(const char *format, ...) {
    firn_error text;
    va_list arguments;
    va_start(arguments, format);
    format_printable(&text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&warning_lock);
    if (warning_handler) {
        warning_handler(text.message, warning_user);
    } else {
        fprintf(stderr, "firn: warning: %s\n", text.message);
    }
    pthread_mutex_unlock(&warning_lock);
}
