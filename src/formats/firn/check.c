#include "base/error.h"
#include "formats/firn/layout.h"

typedef struct {
    const VoxelStore *store;
    uint32_t last_material;
    uint64_t *starts;              // A bit for each word at which a checked node starts.
    uint32_t below_from, below_to; // The words of the level below.
} Checker;

static bool is_valid_child(const Checker *checker, Cube child) {
    if (!cube_is_node(child)) return child <= checker->last_material;
    uint32_t word = child - VOXEL_FIRST_NODE;
    return word >= checker->below_from && word < checker->below_to && (checker->starts[word / 64] >> word % 64 & 1);
}

// However wrong a node is, this reads no more than the largest one has, and the page holds that.
static bool is_valid_node(const Checker *checker, VoxelNode node, int level) {
    bool valid = voxel_background(node) <= checker->last_material;
    if (level > BRICK_LEVEL) {
        for (int i = node_listed_count(node); i-- > 0;) valid &= is_valid_child(checker, node_listed(node)[i]);
        return valid && node.header >> 16 == (uint32_t)level;
    }
    PaletteHalves palette = brick_palette(node);
    if (palette.count == 0 || palette.count > NODE_CHILDREN) return false;
    for (uint32_t i = 0; i < palette.count; i++) {
        uint32_t material = voxel_half(node, palette.first + i);
        valid &= material != 0 && material <= checker->last_material;
    }
    return valid;
}

static bool check_level(Checker *checker, int level, uint32_t end, firn_error *error) {
    for (uint32_t word = checker->below_to; word < end;) {
        word = next_node_start(word);
        VoxelNode node = word < end ? store_node(checker->store, VOXEL_FIRST_NODE + word) : (VoxelNode){};
        uint32_t size = word < end && is_valid_node(checker, node, level) ? node_size(node, level) : 0;
        if (size == 0 || size > end - word)
            return error_set(error, "the node at word %u, of level %d, is not valid", word, level);
        checker->starts[word / 64] |= (uint64_t)1 << word % 64;
        word += size;
    }
    checker->below_from = checker->below_to;
    checker->below_to = end;
    return true;
}

bool check_nodes(const VoxelStore *store, const FileHeader *header, firn_error *error) {
    Checker checker = {.store = store, .last_material = store->materials.last};
    bool ok = ALLOCATE(checker.starts, store->words / 64 + 1, error);
    for (int level = BRICK_LEVEL; ok && level <= ROOT_LEVEL; level++)
        ok = check_level(&checker, level, header->level_ends[level - 1], error);
    ok = ok && (is_valid_child(&checker, header->root) || error_set(error, "the root is not valid"));
    free(checker.starts);
    return ok;
}
