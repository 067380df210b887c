// Errors as values, and warnings. Control characters never pass, so names from files are safe to print.
#pragma once

#include "firn.h"

// Returns false, so that a failing function can end with `return error_set(...)`.
[[gnu::format(printf, 2, 3)]] bool error_set(firn_error *error, const char *format, ...);

// Puts "context: " before the message of a failure that is on its way up. Returns false.
[[gnu::format(printf, 2, 3)]] bool error_prefix(firn_error *error, const char *format, ...);

// For a NULL object: keeps the message of the failure that made it NULL, or names what is missing. Returns false.
bool error_missing(firn_error *error, const char *what);

// Thread-safe.
[[gnu::format(printf, 1, 2)]] void warning(const char *format, ...);
