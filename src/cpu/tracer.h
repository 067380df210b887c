// Rays on the CPU, one at a time or many, for workers.c. A ray's answer does not depend on the other rays.
#pragma once

#include "cpu/crowd.h"
#include "kernel/bvh_walk.h"

// The heat map shows the same on every device, so its rays walk the GPU's tree.
[[gnu::noinline]] static Hit trace_counting(Ray ray) { return bvh_closest(ray); }

KERNEL Hit trace_closest(Ray ray) {
    if (world.settings.mode == MODE_STEPS) return trace_counting(ray);
    Query query = {.ray = ray};
    trace_one(&query, false);
    return query.hit;
}

KERNEL uint trace_shadow(Ray ray) {
    Query query = {.ray = ray};
    trace_one(&query, true);
    return query.shadow;
}

// A handful of rays are faster alone, and so are those through one volume.
STEP bool suits_a_crowd(uint count) { return count > 4 && link_kind(traced_tree->root) != LINK_SHAPE; }

// These two read only each query's ray.

[[gnu::noinline]] static void trace_all_closest(Query *const *queries, uint count) {
    if (world.settings.mode == MODE_STEPS) {
        for (uint i = 0; i < count; i++) queries[i]->hit = trace_counting(queries[i]->ray);
    } else if (suits_a_crowd(count)) {
        trace_crowd(queries, count, false);
    } else {
        for (uint i = 0; i < count; i++) trace_one(queries[i], false);
    }
}

[[gnu::noinline]] static void trace_all_shadows(Query *const *queries, uint count) {
    if (suits_a_crowd(count)) return trace_crowd(queries, count, true);
    for (uint i = 0; i < count; i++) trace_one(queries[i], true);
}
