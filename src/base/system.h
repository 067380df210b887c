// What the operating system knows of this machine and process. All of it is thread-safe.
#pragma once

#include "firn.h"

// A steady clock.
double system_seconds(void);

// The least of the machine's memory, its container's and the process's own limit, in bytes.
uint64_t system_memory_limit(void);
uint64_t system_memory_used(void);
uint64_t system_memory_peak(void);

// Asks for large pages under a large block from malloc. They take far fewer faults to fill, and misses to read.
void system_use_large_pages(void *block);

void system_processor_name(char *name, size_t size);

// Loads a shared library for the life of the process.
void *library_open(const char *name, firn_error *error);
void *library_symbol(void *library, const char *name);

// For a struct of a library's functions: a member of the function's name and type, and whether it could be filled.
#define LIBRARY_POINTER(name) typeof(name) *name;
#define LIBRARY_FIND(library, functions, name, error)                                                                  \
    (((functions)->name = library_symbol(library, #name)) || firn_error_set(error, "the library lacks %s", #name))
