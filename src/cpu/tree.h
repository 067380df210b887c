// firn's own tree as the CPU walks it: nodes, leaves and instances in one array of cache lines, each laid out so that
// one vector holds a number for all the children, or for all the triangles.
#pragma once

#include "pack/packed.h"

enum { ROW_LANES = 16, LINE_BYTES = 64 };

// A first line << LINK_BITS | a kind. The kinds from 1 to ROW_LANES are leaves of that many triangles.
typedef uint32_t Link;
enum : uint32_t { LINK_BITS = 5, LINK_KIND = (1 << LINK_BITS) - 1 };
enum : Link { LINK_NODE = 0, LINK_INSTANCE = ROW_LANES + 1, LINK_SHAPE, LINK_NOTHING };

// An unused child's box is inside out.
typedef struct {
    alignas(LINE_BYTES) float planes[3][2][ROW_LANES]; // For each axis, the low and the high.
    Link links[ROW_LANES];
} TreeNode;
enum { NODE_LINES = sizeof(TreeNode) / LINE_BYTES };

// For LINK_INSTANCE and LINK_SHAPE. Instance 0 has none: it stands as it is, so its tree is part of the top level.
typedef struct {
    alignas(LINE_BYTES) Affine to_object;
    uint32_t instance;
    Link root;
} TreeInstance;

// A leaf is ten rows with a word for each triangle: the tags, then x of the three corners, y, and z.
//
// A tag is TAG_MARK | the triangle << TAG_BITS | these of its material's flags. Vectors reach past a short row, and the
// mark keeps them from meeting denormal numbers, which are slow.
enum : uint32_t { LEAF_ROWS = 10, TAG_BITS = 4, TAG_MARK = 1 << 30 };
static_assert((MATERIAL_CUTOUT | MATERIAL_CULLED | MATERIAL_CLEAR) == (1 << TAG_BITS) - 1);
static_assert(MOST_TRIANGLES <= TAG_MARK >> TAG_BITS);

typedef struct {
    char bytes[LINE_BYTES];
} Line;

static inline Link link_kind(Link link) { return link & LINK_KIND; }
// Somewhere in the first line, and for a node at its start.
static inline const char *link_place(const Line *lines, Link link) {
    return (const char *)lines + (size_t)link * (LINE_BYTES >> LINK_BITS);
}
static inline const void *link_target(const Line *lines, Link link) { return link_place(lines, link & ~LINK_KIND); }
static inline uint32_t tag_triangle(uint32_t tag) { return (tag - TAG_MARK) >> TAG_BITS; }

typedef struct {
    const Packed *packed;
    Line *lines; // The first in `store` that is aligned.
    Link root;
    List(Line) store;
    size_t still_lines; // Those that no pose changes.
    Link *mesh_roots;
    Outlines outlines;
} Tree;

// `packed` outlives the tree, which the caller frees after a failure too.
[[nodiscard]] bool tree_build(Tree *tree, const Packed *packed, firn_error *error);
// Builds the deforming meshes' trees and the top level again.
[[nodiscard]] bool tree_follow(Tree *tree, firn_error *error);
void tree_free(Tree *tree);
