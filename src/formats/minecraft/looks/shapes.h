// The built-in shapes of shapes.txt, in the form of a pack's files, so that the same code compiles both.
#pragma once

#include <jansson.h>

// Its members:
//   models   by name, each as a pack's model.
//   blocks   in order, each a pack's blockstate with `multipart`, and also `names` (patterns), `textures` and `tint`.
//            A choice there may have `textures` too, and its `model` may be the model itself.
//   grains   in order, each with `names` and `sprite`.
// It is made on first use and never changes. Thread-safe.
const json_t *shapes_built_in(void);

// The first of `list` among whose patterns one matches the name, or NULL.
const json_t *shapes_match(const json_t *shapes, const char *list, const char *name);
