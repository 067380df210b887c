// What the tests of tracers share.
#pragma once

#include "support/rigs.h"
#include "support/scenery.h"

extern const Suite EXACT_HIT_TESTS, INTERLEAVING_TESTS, AGREEMENT_TESTS, FAILURE_TESTS;

// A schedule has no part in what a ray hits, and only the wavefront takes given rays.
#define TRACING_RIGS "!(*-loop)"

void trace_rays(const Shot *shot, const Ray *rays, Hit *hits, uint32_t count);

// Within about 5 of the origin: loose triangles of all sizes, some of them twice, boxes along the axes, turned and
// mirrored instances, and spheres.
firn_scene *jumble_scene(void);
