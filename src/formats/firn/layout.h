// What the reader and the writer of .firn files agree on.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/firn/firn_file.h"
#include "voxel/volume.h"

enum {
    FILE_VERSION = 1,
    MATERIAL_FIXED_BYTES = MATERIAL_OPTICS_BYTES + 3, // With a byte for `invisible` and two for the name's length.
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && MATERIAL_OPTICS_BYTES == 15 * sizeof(float));

typedef struct {
    char magic[sizeof FIRN_FILE_MAGIC - 1];
    uint32_t version;
    uint32_t material_count, material_bytes;
    Cube root;
    uint32_t level_ends[ROOT_LEVEL]; // The words of nodes up to the end of each level, bricks first.
} FileHeader;

// After the nodes come the site and a word that is 1 where there are models. Then come the model of each material, and
// these arrays, each after its length in 64 bits.
#define FILE_ARRAYS(X) MODEL_PARTS(X) X(Skin, skins)

// Where the node after `word` words starts: on the next page, unless this one has room for the largest.
static inline uint32_t next_node_start(uint32_t word) {
    uint32_t room = VOXEL_PAGE_WORDS - word % VOXEL_PAGE_WORDS;
    return room < MOST_NODE_WORDS ? word + room : word;
}

// Whether every node lies within its level and names only the file's materials and nodes of the level below. That
// keeps all later reading in bounds, and leaves no room for a cycle.
[[nodiscard]] bool check_nodes(const VoxelStore *store, const FileHeader *header, firn_error *error);
