#pragma once

#include <jansson.h>

// For people to edit: whatever fits on a line stays on one. A failure shows in the stream's error flag.
void json_print(FILE *stream, const json_t *value);
