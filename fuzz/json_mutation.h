// Mutations that leave JSON well formed. Changing bytes at random would test little but the JSON library.
#pragma once

#include "firn.h"

// Changes a JSON text, or the one inside a GLB file, in place. Returns the new size, or 0 where it changed nothing.
size_t json_mutate(uint8_t *data, size_t size, size_t capacity, unsigned *seed);
