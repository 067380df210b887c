// A regular file read in pieces. It is neither mapped nor locked, so another program may go on writing it.
#pragma once

#include "firn.h"

typedef struct {
    int descriptor;
    uint64_t size; // When it was opened.
} Input;

[[nodiscard]] bool input_open(Input *input, const char *path, firn_error *error);
// Fails where the file ends before `size` bytes. Thread-safe.
[[nodiscard]] bool input_read(const Input *input, uint64_t offset, size_t size, uint8_t *data, firn_error *error);
void input_close(Input *input);
