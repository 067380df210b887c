// The stack of a walk through the BVH. On a GPU its first entries, which are nearly all that a ray needs, lie in shared
// memory.
#ifndef KERNEL_WALK_STACK_H
#define KERNEL_WALK_STACK_H

#include "kernel/algebra.h"

// The builder refuses a tree that needs more.
CONSTANT uint STACK_ENTRIES = 64u;

#ifdef GL_core_profile
CONSTANT uint SHARED_ENTRIES = 8u;
shared uvec2 stack_top[SHARED_ENTRIES][GROUP_THREADS];
uvec2 stack_rest[STACK_ENTRIES - SHARED_ENTRIES];

void stack_store(uint depth, uvec2 entry) {
    if (depth < SHARED_ENTRIES) {
        stack_top[depth][gl_LocalInvocationIndex] = entry;
    } else {
        stack_rest[depth - SHARED_ENTRIES] = entry;
    }
}

uvec2 stack_load(uint depth) {
    return depth < SHARED_ENTRIES ? stack_top[depth][gl_LocalInvocationIndex] : stack_rest[depth - SHARED_ENTRIES];
}
#else
[[maybe_unused]] static thread_local uvec2 stack_entries[STACK_ENTRIES];

KERNEL void stack_store(uint depth, uvec2 entry) { stack_entries[depth] = entry; }
KERNEL uvec2 stack_load(uint depth) { return stack_entries[depth]; }
#endif

#endif
