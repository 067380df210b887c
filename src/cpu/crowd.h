// Many rays' walks, interleaved. A lone ray waits for memory and for branches that cannot be foreseen. Here each round
// takes one step with every ray in a slot, in one loop for each kind of step, so only the ends of loops surprise the
// core, and what a ray needs next has a round's time to arrive. Each ray takes the steps that it would take alone.
#pragma once

#include "cpu/lone_walk.h"

typedef uint64_t Slots; // A bit for each.
enum { SLOTS = 64 };

#define FOR_SLOTS(slot, slots)                                                                                         \
    for (Slots left = (slots), slot; left != 0 && (slot = (Slots)__builtin_ctzg(left), true); left &= left - 1)

typedef struct {
    alignas(LINE_BYTES) Link next[SLOTS];
    Walker *at[SLOTS];
    Walker outer[SLOTS], inner[SLOTS]; // In the top level, and in an instance.
    Slots inside;                      // Those whose ray is in an instance.
    // What this round's leaves gave, side by side to stay in the cache, and to which slots.
    Crossings found[SLOTS];
    uint8_t finders[SLOTS];
} Crowd;

// Those whose next link is of a kind in this range.
STEP Slots slots_at(const Crowd *crowd, Link first, Link last) {
    Slots slots = 0;
#pragma unroll
    for (int i = 0; i < SLOTS; i += ROW_LANES) {
        IntRow kinds = int_row_at(&crowd->next[i]) & (int)LINK_KIND;
        slots |= (Slots)row_bits((kinds >= (int)first) & (kinds <= (int)last)) << i;
    }
    return slots;
}

STEP Slots slot_if(Slots slot, bool condition) { return (Slots)condition << slot; }

// Returns a bit for each entry of `found` that has candidates.
STEP Slots crowd_meet_leaves(Crowd *crowd, const Line *lines, Slots slots) {
    Slots crossed = 0, count = 0;
    FOR_SLOTS(slot, slots) {
        Link link = crowd->next[slot];
        meet_triangles(crowd->at[slot], link_target(lines, link), link_kind(link), &crowd->found[count]);
        crowd->finders[count] = (uint8_t)slot;
        crossed |= slot_if(count, crowd->found[count].lanes != 0);
        count++;
    }
    FOR_SLOTS(i, traced_tree->packed->features[FEATURE_CUTOUTS] ? crossed : 0) { fetch_coverage(&crowd->found[i]); }
    return crossed;
}

// These three return the slots whose rays they have answered.

STEP Slots crowd_meet_nodes(Crowd *crowd, const Line *lines, Slots slots, bool for_shadow) {
    Slots answered = 0;
    FOR_SLOTS(slot, slots) {
        Walker *walker = crowd->at[slot];
        if (__builtin_expect(walker_is_full(walker), false)) {
            answered |= slot_if(slot, walk_below(walker, crowd->next[slot], for_shadow) == LINK_ANSWERED);
        } else {
            meet_children(walker, (const TreeNode *)link_place(lines, crowd->next[slot]), for_shadow);
        }
    }
    return answered;
}

STEP Slots crowd_take_candidates(Crowd *crowd, Slots crossed, bool for_shadow) {
    Slots answered = 0;
    while (crossed != 0) {
        Slots more = 0;
        FOR_SLOTS(i, crossed) {
            bool answers = take_candidate(crowd->at[crowd->finders[i]], &crowd->found[i], for_shadow);
            answered |= slot_if(crowd->finders[i], answers);
            more |= slot_if(i, !answers & (crowd->found[i].lanes != 0));
        }
        crossed = more;
    }
    return answered;
}

STEP Slots crowd_meet_shapes(Crowd *crowd, const Line *lines, Slots slots, bool for_shadow) {
    Slots answered = 0;
    FOR_SLOTS(slot, slots) {
        meet_shape(crowd->at[slot]->query, link_target(lines, crowd->next[slot]), for_shadow);
        answered |= slot_if(slot, walker_resume(crowd->at[slot]) == LINK_ANSWERED);
    }
    return answered;
}

// Returns those whose next link is a node. The others' is a leaf.
STEP Slots crowd_enter(Crowd *crowd, const Line *lines, Slots slots) {
    Slots nodes = 0;
    FOR_SLOTS(slot, slots) {
        crowd->at[slot] = &crowd->inner[slot];
        Link root = walker_enter(&crowd->inner[slot], crowd->outer[slot].query, link_target(lines, crowd->next[slot]));
        crowd->next[slot] = root;
        nodes |= slot_if(slot, link_kind(root) == LINK_NODE);
    }
    return nodes;
}

STEP void crowd_choose(Crowd *crowd, const Line *lines, Slots slots, bool for_shadow) {
    int32_t nearest[SLOTS];
    // In a loop of their own, more of these long chains overlap.
    FOR_SLOTS(slot, for_shadow ? 0 : slots) { nearest[slot] = nearest_waiting(crowd->at[slot]); }
    FOR_SLOTS(slot, slots) {
        Link link = crowd->next[slot] = choose_child(crowd->at[slot], for_shadow ? 0 : nearest[slot], for_shadow);
#pragma unroll
        for (size_t i = 0; i < NODE_LINES; i++) __builtin_prefetch(link_place(lines, link) + i * LINE_BYTES);
    }
}

// Takes a step with each of the slots. Returns those whose rays still walk.
STEP Slots crowd_step(Crowd *crowd, const Line *lines, Slots busy, bool for_shadow) {
    Slots nodes = slots_at(crowd, LINK_NODE, LINK_NODE) & busy, leaves = slots_at(crowd, 1, ROW_LANES) & busy;
    Slots instances = slots_at(crowd, LINK_INSTANCE, LINK_INSTANCE) & busy;
    Slots shapes = slots_at(crowd, LINK_SHAPE, LINK_SHAPE) & busy;
    Slots entered = crowd_enter(crowd, lines, instances);
    Slots crossed = crowd_meet_leaves(crowd, lines, leaves | (instances & ~entered));
    busy &= ~crowd_meet_nodes(crowd, lines, nodes | entered, for_shadow);
    busy &= ~crowd_take_candidates(crowd, crossed, for_shadow);
    busy &= ~crowd_meet_shapes(crowd, lines, shapes, for_shadow);
    crowd_choose(crowd, lines, busy, for_shadow);

    Slots ended = slots_at(crowd, LINK_NOTHING, LINK_NOTHING) & busy, inside = crowd->inside | instances;
    FOR_SLOTS(slot, ended & inside) { walker_resume(crowd->at[slot] = &crowd->outer[slot]); }
    crowd->inside = inside & busy & ~ended;
    return busy & (inside | ~ended);
}

STEP void trace_crowd(Query *const *queries, uint count, bool for_shadow) {
    const Line *lines = traced_tree->lines;
    Link root = traced_tree->root;
    Crowd crowd;
    crowd.inside = 0;
    for (uint i = 0; i < SLOTS; i++) crowd.next[i] = LINK_NOTHING;
    for (uint i = 0; !for_shadow && i < min(count, (uint)SLOTS); i++) {
        walker_prepare(&crowd.outer[i]);
        walker_prepare(&crowd.inner[i]);
    }
    Slots busy = 0;
    for (Query *const *end = queries + count; busy != 0 || queries < end;) {
        FOR_SLOTS(slot, ~busy) {
            if (queries == end) break;
            walker_start(crowd.at[slot] = &crowd.outer[slot], *queries++);
            crowd.next[slot] = root;
            busy |= slot_if(slot, true);
        }
        busy = crowd_step(&crowd, lines, busy, for_shadow);
    }
}
