// firn batch, in three parts: batch_list.c reads what to do, batch.c deals it out to worker processes and reports, and
// batch_worker.c is one of those. A file that crashes an importer takes only its worker with it.
#pragma once

#include "pictures.h"

typedef struct {
    Plan plan;
    char **inputs;
    size_t count;
} Batch;

// Refuses a list in which two inputs would have one output. Free it after a failure too.
[[nodiscard]] bool batch_read_list(Batch *batch, const char *path, firn_error *error);
void batch_free(Batch *batch);
Pictures batch_pictures(const Batch *batch, size_t index);

// A worker receives an input's index, and answers with one of these as a byte, and then its row's own members as JSON.
typedef enum { INPUT_DONE, INPUT_SKIPPED, INPUT_FAILED, NO_DEVICE } Verdict;
enum { MOST_ANSWER_BYTES = 1 << 16 };

// Returns when the socket is shut. SIGALRM ends the process where loading takes too long.
void batch_work(const Batch *batch, int socket);
