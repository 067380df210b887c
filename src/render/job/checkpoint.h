// A whole picture's film in the host's memory, and in a file. docs/production.md has the format.
//
// The film is all the state there is: each pixel counts its own samples, so any goal can go on from it.
#pragma once

#include "render/job/identity.h"
#include "render/schedule.h"

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t first_sample; // Of a shard.
    Identity identity;
} CheckpointHeader;

typedef struct {
    const char *path;
    CheckpointHeader header;
    uvec2 size;
    double *seconds; // Spent on each row of pixels.
    PixelSum *sums;
    Guide *guides;
} Checkpoint;

// Reads the file, or starts empty where there is none. Free it after a failure too.
[[nodiscard]] bool checkpoint_open(Checkpoint *checkpoint, const char *path, const Shot *shot,
                                   const firn_settings *settings, Goal goal, firn_error *error);
// The older file stays until the new one is whole and on the disk.
[[nodiscard]] bool checkpoint_save(const Checkpoint *checkpoint, firn_error *error);
void checkpoint_free(Checkpoint *checkpoint);
