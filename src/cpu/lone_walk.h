// One ray's walk through cpu/tree.h, from start to end.
#pragma once

#include "cpu/leaves.h"

// Set with `world`, for each thread.
static thread_local const Tree *traced_tree;

static void walk_closest(Walker *walker, Link link);
static void walk_shadow(Walker *walker, Link link);

// Gives an instance, or a node that the walker has no room for, a walker of its own. So no tree is too deep.
[[gnu::noinline]] static Link walk_below(Walker *walker, Link link, bool for_shadow) {
    Walker inner;
    if (link_kind(link) == LINK_INSTANCE) {
        link = walker_enter(&inner, walker->query, link_target(traced_tree->lines, link));
    } else {
        memcpy(&inner, walker, offsetof(Walker, distances));
        inner.waiting = 0;
    }
    (for_shadow ? walk_shadow : walk_closest)(&inner, link);
    return walker_resume(walker);
}

STEP void walk_alone(Walker *walker, Link link, bool for_shadow) {
    const Line *lines = traced_tree->lines;
    walker_prepare(walker);
    for (; link != LINK_NOTHING; link = choose_child(walker, nearest_waiting(walker), for_shadow)) {
        Link kind = link_kind(link);
        if (kind == LINK_NODE && !walker_is_full(walker)) {
            meet_children(walker, link_target(lines, link), for_shadow);
        } else if (kind == LINK_NODE || kind == LINK_INSTANCE) {
            if (walk_below(walker, link, for_shadow) == LINK_ANSWERED) return;
        } else if (kind <= ROW_LANES) {
            Crossings found;
            for (meet_triangles(walker, link_target(lines, link), kind, &found); found.lanes != 0;)
                if (take_candidate(walker, &found, for_shadow)) return;
        } else if (kind == LINK_SHAPE) {
            meet_shape(walker->query, link_target(lines, link), for_shadow);
            if (walker_resume(walker) == LINK_ANSWERED) return;
        }
    }
}

[[gnu::noinline]] static void walk_closest(Walker *walker, Link link) { walk_alone(walker, link, false); }
[[gnu::noinline]] static void walk_shadow(Walker *walker, Link link) { walk_alone(walker, link, true); }

[[gnu::noinline]] static void trace_one(Query *query, bool for_shadow) {
    Link root = traced_tree->root;
    if (link_kind(root) == LINK_SHAPE) { // Such as a world of voxels, which has no use for a walker.
        query_begin(query);
        return meet_shape(query, link_target(traced_tree->lines, root), for_shadow);
    }
    Walker walker;
    walker_start(&walker, query);
    (for_shadow ? walk_shadow : walk_closest)(&walker, root);
}
