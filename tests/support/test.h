// What every test program includes: cmocka, scratch files, the corpus and seeded random numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"

#define TEST(name) static void name([[maybe_unused]] void **state)

// Fails with the error's message unless the call worked.
#define assert_ok(call, error)                                                                                         \
    do {                                                                                                               \
        if (!(call)) fail_msg("%s", (error).message);                                                                  \
    } while (0)

#define assert_near(value, expected, tolerance)                                                                        \
    check_near((double)(value), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// A path in a folder of this process's own, which goes at exit. Folders in `name` are created. The text lasts.
const char *scratch_path(const char *name);
// Writes a scratch file and returns its path.
const char *scratch_file(const char *name, const void *data, size_t size);

// A path under FIRN_CORPUS. Where that is unset, skips the running test and says so.
const char *corpus_path(const char *name);

// Collects warnings from now on. The text holds one a line, and is emptied by the next call.
const char *capture_warnings(void);

// Switches to a German locale. Where there is none, skips the running test and says so.
void use_decimal_comma(void);

// SplitMix64.
uint64_t random_bits(uint64_t *seed);
// In [0, 1).
float random_float(uint64_t *seed);
