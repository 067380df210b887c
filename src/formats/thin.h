// Points and lines have no area, so they are drawn as small solids whose size follows from the model's.
#pragma once

#include "base/pool.h"
#include "scene/space.h"

typedef struct {
    Bounds bounds;      // Of the whole model.
    size_t point_count; // In the whole model. The more there are, the smaller each is.
} ThinGauge;

typedef struct {
    size_t count;
    size_t corners;          // 1 for points, 2 for lines.
    const uint32_t *indices; // `corners` for each, all in range.
    const float *positions;
    const firn_transform *world; // Where they are placed in the model.
} Marks;

// Sets the counts, positions, normals and indices of `solid`. `sources` tells from which of the marks' vertices each of
// its own takes its other attributes.
[[nodiscard]] bool thin_build(const Marks *marks, const ThinGauge *gauge, Pool *pool, firn_primitive *solid,
                              const uint32_t **sources, firn_error *error);
