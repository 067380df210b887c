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

// These three return the slots whose rays they have answered.

STEP Slots crowd_meet_nodes(Crowd *crowd, const Line *lines, Slots slots, bool for_shadow) {
    Slots answered = 0;
    FOR_SLOTS(slot, slots) {
        Walker *walker = crowd->at[slot];
        if (__builtin_expect(walker_is_full(walker), false)) {
            answered |= slot_if(slot, walk_below(walker, crowd->next[slot], for_shadow) == LINK_ANSWERED);
        } else {
            meet_children(walker, link_target(lines, crowd->next[slot]), for_shadow);
        }
    }
    return answered;
}

// A slot returns to the end of the queue for as long as it has candidates.
STEP Slots crowd_meet_leaves(Crowd *crowd, const Line *lines, Slots slots, bool for_shadow) {
    Crossings found[SLOTS];
    struct {
        uint8_t slot, found;
    } queue[SLOTS * ROW_LANES + 1];
    size_t queued = 0, tested = 0;
    FOR_SLOTS(slot, slots) {
        Link link = crowd->next[slot];
        meet_triangles(crowd->at[slot], link_target(lines, link), link_kind(link), &found[tested]);
        queue[queued] = (typeof(*queue)){(uint8_t)slot, (uint8_t)tested};
        queued += found[tested++].lanes != 0;
    }
    Slots answered = 0;
    for (size_t i = 0; i < queued; i++) {
        auto turn = queue[i];
        bool answers = take_candidate(crowd->at[turn.slot], &found[turn.found], for_shadow);
        answered |= slot_if(turn.slot, answers);
        queue[queued] = turn;
        queued += !answers & (found[turn.found].lanes != 0);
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
    FOR_SLOTS(slot, slots) {
        Link link = crowd->next[slot] = choose_child(crowd->at[slot], for_shadow);
#pragma unroll
        for (int i = 0; i < NODE_LINES; i++) __builtin_prefetch((const Line *)link_target(lines, link) + i);
    }
}

// The tree's root is a node.
STEP void trace_crowd(Query *const *queries, uint count, bool for_shadow) {
    const Line *lines = traced_tree->lines;
    Link root = traced_tree->root;
    Crowd crowd;
    for (uint i = 0; i < SLOTS; i++) crowd.next[i] = LINK_NOTHING;
    for (uint i = 0; !for_shadow && i < min(count, (uint)SLOTS); i++) {
        walker_prepare(&crowd.outer[i]);
        walker_prepare(&crowd.inner[i]);
    }
    Slots busy = 0, inside = 0;
    for (Query *const *end = queries + count; busy != 0 || queries < end;) {
        Slots ended = slots_at(&crowd, LINK_NOTHING, LINK_NOTHING) & busy;
        Slots nodes = slots_at(&crowd, LINK_NODE, LINK_NODE) & busy, leaves = slots_at(&crowd, 1, ROW_LANES) & busy;
        Slots instances = slots_at(&crowd, LINK_INSTANCE, LINK_INSTANCE) & busy;
        Slots shapes = slots_at(&crowd, LINK_SHAPE, LINK_SHAPE) & busy;
        FOR_SLOTS(slot, ended & inside) { walker_resume(crowd.at[slot] = &crowd.outer[slot]); }
        busy &= ~ended | inside;
        inside = (inside & ~ended & busy) | instances;

        Slots started = 0;
        FOR_SLOTS(slot, ~busy) {
            if (queries == end) break;
            walker_start(crowd.at[slot] = &crowd.outer[slot], *queries++);
            crowd.next[slot] = root;
            started |= slot_if(slot, true);
        }
        Slots entered = crowd_enter(&crowd, lines, instances);
        busy |= started;
        busy &= ~crowd_meet_nodes(&crowd, lines, nodes | started | entered, for_shadow);
        busy &= ~crowd_meet_leaves(&crowd, lines, leaves | (instances & ~entered), for_shadow);
        busy &= ~crowd_meet_shapes(&crowd, lines, shapes, for_shadow);
        crowd_choose(&crowd, lines, busy, for_shadow);
    }
}
