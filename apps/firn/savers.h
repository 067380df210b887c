// Threads that denoise and write pictures while the next one renders.
#pragma once

#include <pthread.h>

#include "pattern.h"

enum { SAVERS = 2 };

// Starts as {}.
typedef struct {
    struct Saver {
        pthread_t thread;
        firn_image *image; // NULL while it is idle.
        Path path;
        bool saved;
        firn_error error;
    } at[SAVERS];
    size_t turn;
    firn_stats totals; // Of the pictures that have been written.
    uint32_t pictures;
} Savers;

// Takes the image, once a thread is free. A failure may be that of an earlier picture.
[[nodiscard]] bool savers_add(Savers *savers, firn_image *image, const Path *path, firn_error *error);
// Waits for all. `ok` is the caller's own state, whose error comes first.
[[nodiscard]] bool savers_finish(Savers *savers, bool ok, firn_error *error);
