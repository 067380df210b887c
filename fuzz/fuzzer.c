// libFuzzer's entry points. FIRN_FUZZ_TARGET names the target, whose input is written to FIRN_FUZZ_FOLDER.
#include <stdlib.h>
#include <string.h>

#include "json_mutation.h"
#include "targets.h"

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const Target *target;
static char path[PATH_SIZE];

static void ignore_warning(const char *, void *) {}

int LLVMFuzzerInitialize(int *, char ***) {
    const char *name = getenv("FIRN_FUZZ_TARGET"), *folder = getenv("FIRN_FUZZ_FOLDER");
    for (target = TARGETS; name && target->name && strcmp(target->name, name) != 0;) target++;
    if (!name || !target->name || !folder || !path_join(folder, target->file, path)) {
        fputs("Start this with fuzz/run, and one of these targets:\n", stderr);
        for (target = TARGETS; target->name; target++) fprintf(stderr, "  %s\n", target->name);
        exit(2);
    }
    firn_set_warning_handler(ignore_warning, nullptr);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    remove(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) abort();
    target->use(path);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    size_t mutated = rand_r(&seed) % 4 != 0 ? json_mutate(data, size, capacity, &seed) : 0;
    if (mutated == 0) mutated = LLVMFuzzerMutate(data, size, capacity);
    if (target->mend) target->mend(data, mutated);
    return mutated;
}
