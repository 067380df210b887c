#include "base/system.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// What follows `key` on the first line of a file under /proc or /sys that starts with it.
static bool read_field(const char *path, const char *key, char *value, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char line[512];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    if (!found) return false;
    const char *start = line + strlen(key);
    start += strspn(start, " \t:");
    snprintf(value, size, "%.*s", (int)strcspn(start, "\n"), start);
    return true;
}

static uint64_t read_number(const char *path, const char *key) {
    char value[32];
    return read_field(path, key, value, sizeof value) ? strtoull(value, nullptr, 10) : 0;
}

uint64_t system_memory_limit(void) {
    uint64_t limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t container = read_number("/sys/fs/cgroup/memory.max", "");
    if (container > 0 && container < limit) limit = container;
    struct rlimit own;
    if (getrlimit(RLIMIT_AS, &own) == 0 && own.rlim_cur < limit) limit = own.rlim_cur;
    return limit;
}

uint64_t system_memory_used(void) { return 1024 * read_number("/proc/self/status", "VmRSS"); }

uint64_t system_memory_peak(void) { return 1024 * read_number("/proc/self/status", "VmHWM"); }

// The advice covers all of the block's pages: realloc cannot move a mapping that has been split.
void system_use_large_pages(void *block) {
    size_t size = malloc_usable_size(block), before = (uintptr_t)block % (size_t)getpagesize();
    if (size >= 4 << 20) madvise((char *)block - before, before + size, MADV_HUGEPAGE);
}

void system_processor_name(char *name, size_t size) {
    if (!read_field("/proc/cpuinfo", "model name", name, size)) snprintf(name, size, "CPU");
}

void *library_open(const char *name, firn_error *error) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) error_set(error, "%s", dlerror());
    return library;
}

void *library_symbol(void *library, const char *name) { return dlsym(library, name); }
