// Runs the firn program as a script would.
#pragma once

#include <sys/types.h>

#include "support/test.h"

typedef struct {
    int status;
    const char *out, *err; // They last until the next run.
} Outcome;

#define WORDS(...) ((const char *const[]){FIRN_PROGRAM, __VA_ARGS__ __VA_OPT__(, ) nullptr})
#define FIRN(...) program_wait(program_start(WORDS(__VA_ARGS__), -1))

// Starts in the scratch folder. Standard error goes to `terminal` unless that is -1.
pid_t program_start(const char *const *words, int terminal);
Outcome program_wait(pid_t child);

// Fails with what the program said unless it ended with that status.
#define assert_status(outcome, expected) check_status(outcome, expected, __FILE__, __LINE__)
Outcome check_status(Outcome outcome, int expected, const char *file, int line);
