// Threads meet in two places. Nodes are interned in an index of many shards, each with its own lock. Finished
// sections hang in a tree of pointers that grows by compare-and-swap, which becomes the upper nodes at the end.
#include "voxel/builder.h"

#include <string.h>

#include "base/error.h"
#include "voxel/index.h"
#include "voxel/volume.h"

enum { SHARDS = 256, LANES = 64, RECENT_NODES = 2048, CACHE_LINE = 64, GROUP_LEVEL = SECTION_LEVEL + 1 };
enum { LANE_WORDS = 4096 }; // What a lane claims from the store at a time.

typedef struct {
    mtx_t lock;
    NodeIndex index;
    char apart[CACHE_LINE]; // Keeps the next shard's lock out of this one's cache line.
} Shard;

// Where a shard's entries lay lately. It is read without the lock, and only to prefetch.
typedef struct {
    _Atomic uintptr_t entries;
    _Atomic size_t capacity;
} ShardHint;

// What one thread uses alone, unless there are more threads than lanes.
typedef struct {
    mtx_t lock;
    Cube next;                       // Where its next node goes, so that a section's bricks lie together.
    uint32_t room;                   // In words.
    IndexEntry recent[RECENT_NODES]; // Spares the shards the commonest bricks, for which all threads would queue.
} Lane;

typedef struct {
    _Atomic Cube sections[NODE_CHILDREN];
} Group;

typedef struct {
    _Atomic(void *) children[NODE_CHILDREN]; // Branches, or groups at the level above GROUP_LEVEL.
} Branch;

struct VoxelBuilder {
    VoxelStore *store;
    Branch trunk;
    Shard shards[SHARDS];
    ShardHint hints[SHARDS];
    Lane lanes[LANES];
};

VoxelBuilder *voxel_builder_create(firn_error *error) {
    VoxelBuilder *builder;
    if (!ALLOCATE(builder, 1, error)) return nullptr;
    for (int i = 0; i < SHARDS; i++) mtx_init(&builder->shards[i].lock, mtx_plain);
    for (int i = 0; i < LANES; i++) mtx_init(&builder->lanes[i].lock, mtx_plain);
    builder->store = store_create(error);
    if (builder->store) return builder;
    voxel_builder_free(builder);
    return nullptr;
}

static void free_below(Branch *branch, int level) {
    for (int i = 0; i < NODE_CHILDREN; i++) {
        void *child = branch->children[i];
        if (child && level - 1 > GROUP_LEVEL) free_below(child, level - 1);
        free(child);
    }
}

void voxel_builder_free(VoxelBuilder *builder) {
    if (!builder) return;
    for (int i = 0; i < SHARDS; i++) {
        free(builder->shards[i].index.entries);
        mtx_destroy(&builder->shards[i].lock);
    }
    for (int i = 0; i < LANES; i++) mtx_destroy(&builder->lanes[i].lock);
    free_below(&builder->trunk, ROOT_LEVEL);
    store_free(builder->store);
    free(builder);
}

firn_voxel voxel_builder_material(VoxelBuilder *builder, const char *name, const firn_voxel_material *material,
                                  firn_error *error) {
    if (!builder) return error_missing(error, "volume");
    return voxel_materials_add(&builder->store->materials, name, material, error);
}

firn_voxel voxel_builder_find_material(const VoxelBuilder *builder, const char *name) {
    return voxel_materials_find(&builder->store->materials, name);
}

typedef struct {
    VoxelBuilder *builder;
    Lane *lane; // Locked.
    firn_error *error;
} Worker;

static Worker worker_begin(VoxelBuilder *builder, firn_error *error) {
    static atomic_uint threads_seen;
    static thread_local unsigned thread_number;
    if (thread_number == 0) thread_number = ++threads_seen;
    Lane *lane = &builder->lanes[thread_number % LANES];
    mtx_lock(&lane->lock);
    return (Worker){builder, lane, error};
}

static void worker_end(const Worker *worker) { mtx_unlock(&worker->lane->lock); }

static bool make_room(const Worker *worker, uint32_t size) {
    if (worker->lane->room >= size) return true;
    VoxelStore *store = worker->builder->store;
    mtx_lock(&store->lock);
    worker->lane->next = store_claim(store, LANE_WORDS, worker->error);
    mtx_unlock(&store->lock);
    worker->lane->room = worker->lane->next != 0 ? LANE_WORDS : 0;
    return worker->lane->next != 0;
}

static Cube add_node(const Worker *worker, const NodeKey *key, NodeIndex *index) {
    if (!index_reserve(index, worker->error)) return 0;
    ShardHint *hint = &worker->builder->hints[key->shard % SHARDS];
    if (hint->capacity != index->capacity) {
        hint->entries = (uintptr_t)index->entries;
        hint->capacity = index->capacity;
    }
    Cube id = worker->lane->next;
    worker->lane->next += key->size;
    worker->lane->room -= key->size;
    memcpy(store_words(worker->builder->store, id), key->words, key->size * sizeof *key->words);
    index_insert(index, (IndexEntry){key->hash, id});
    return id;
}

// The id of a node that `sought` matches, else of `key` newly stored, or 0 after a failure.
static Cube find_or_add(const Worker *worker, const NodeKey *sought, const NodeKey *key) {
    if (!make_room(worker, key->size)) return 0;
    Shard *shard = &worker->builder->shards[key->shard % SHARDS];
    mtx_lock(&shard->lock);
    Cube id = index_find(&shard->index, worker->builder->store, sought);
    if (id == 0) id = add_node(worker, key, &shard->index);
    mtx_unlock(&shard->lock);
    return id;
}

// Interning a node waits twice for memory: for its entry in the index, and for the node found there. So it comes in
// three steps, and a section takes each for all its bricks, prefetching in between so that the waits overlap.
typedef struct {
    EncodedNode node;
    NodeKey key;
    bool uniform;
    Cube cube; // From the second step on, a guess by the hash alone; after the third, certain.
} Interning;

static IndexEntry *recent_entry(const Worker *worker, const Interning *job) {
    return &worker->lane->recent[job->key.hash % RECENT_NODES];
}

static void intern_encode(const Worker *worker, int level, const Cube children[static NODE_CHILDREN], Interning *job) {
    job->cube = children[0];
    job->uniform = !node_encode(level, children, &job->node);
    if (job->uniform) return;
    job->key = node_key(worker->builder->store, level, job->node.words, job->node.size);
}

static void prefetch_entry(const Worker *worker, const Interning *job) {
    if (job->uniform) return;
    const ShardHint *hint = &worker->builder->hints[job->key.shard % SHARDS];
    __builtin_prefetch((void *)(hint->entries + index_home(hint->capacity, job->key.hash) * sizeof(IndexEntry)));
}

static bool intern_guess(const Worker *worker, Interning *job) {
    if (job->uniform) return true;
    IndexEntry *recent = recent_entry(worker, job);
    if (recent->node == 0 || recent->hash != job->key.hash)
        *recent = (IndexEntry){job->key.hash, find_or_add(worker, &(NodeKey){.hash = job->key.hash}, &job->key)};
    job->cube = recent->node;
    return job->cube != 0;
}

static bool intern_confirm(const Worker *worker, Interning *job) {
    if (job->uniform || index_entry_matches(worker->builder->store, (IndexEntry){job->key.hash, job->cube}, &job->key))
        return true;
    job->cube = find_or_add(worker, &job->key, &job->key);
    return job->cube != 0;
}

static bool intern(const Worker *worker, int level, const Cube children[static NODE_CHILDREN], Cube *cube) {
    Interning job;
    intern_encode(worker, level, children, &job);
    bool ok = intern_guess(worker, &job) && intern_confirm(worker, &job);
    *cube = job.cube;
    return ok;
}

// Where the section goes, or NULL after a failure.
static _Atomic Cube *section_slot(VoxelBuilder *builder, const int32_t section[static 3], firn_error *error) {
    ivec3 place = cell_load(section);
    int limit = FIRN_VOXEL_LIMIT / SECTION_SIDE;
    if (!cell_is_within_limit(clamp(place, ivec3(-limit - 1), ivec3(limit)) * SECTION_SIDE)) {
        error_set(error, "the voxels at (%.0f, %.0f, %.0f) lie more than %d from the origin",
                  (double)place.x * SECTION_SIDE, (double)place.y * SECTION_SIDE, (double)place.z * SECTION_SIDE,
                  FIRN_VOXEL_LIMIT);
        return nullptr;
    }
    place += limit;
    void *node = &builder->trunk;
    for (int level = ROOT_LEVEL; level > GROUP_LEVEL; level--) {
        _Atomic(void *) *slot = &((Branch *)node)->children[voxel_child_number(place, 2 * (level - GROUP_LEVEL))];
        node = *slot;
        if (node) continue;
        void *added = memory_allocate(1, level - 1 > GROUP_LEVEL ? sizeof(Branch) : sizeof(Group), error);
        if (!added) return nullptr;
        if (atomic_compare_exchange_strong(slot, &node, added)) {
            node = added;
        } else {
            free(added);
        }
    }
    return &((Group *)node)->sections[voxel_child_number(place, 0)];
}

const VoxelStore *voxel_builder_store(const VoxelBuilder *builder) { return builder->store; }

Cube voxel_builder_section(const VoxelBuilder *builder, ivec3 section) {
    ivec3 place = section + FIRN_VOXEL_LIMIT / SECTION_SIDE;
    const void *node = cell_is_within_limit(section * SECTION_SIDE) ? &builder->trunk : nullptr;
    for (int level = ROOT_LEVEL; node && level > GROUP_LEVEL; level--)
        node = ((const Branch *)node)->children[voxel_child_number(place, 2 * (level - GROUP_LEVEL))];
    return node ? ((const Group *)node)->sections[voxel_child_number(place, 0)] : 0;
}

static bool list_groups(const void *node, int level, ivec3 low, SectionGroups *groups, firn_error *error) {
    if (level == GROUP_LEVEL) return list_push(groups, error, low / SECTION_SIDE);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        const void *child = ((const Branch *)node)->children[i];
        if (child && !list_groups(child, level - 1, child_low(low, level, i), groups, error)) return false;
    }
    return true;
}

bool voxel_builder_groups(const VoxelBuilder *builder, SectionGroups *groups, firn_error *error) {
    return list_groups(&builder->trunk, ROOT_LEVEL, ivec3(-FIRN_VOXEL_LIMIT), groups, error);
}

// Fills the empty children with those of an earlier cube.
static void underlay(VoxelPages pages, Cube earlier, int level, Cube children[static NODE_CHILDREN]) {
    Cube below[NODE_CHILDREN];
    cube_children(pages, earlier, level, below);
    for (int i = 0; i < NODE_CHILDREN; i++) children[i] = children[i] != 0 ? children[i] : below[i];
}

static void gather_brick(const firn_voxel section[static SECTION_CELLS], int number, Cube cells[static NODE_CHILDREN]) {
    typedef firn_voxel Row __attribute__((ext_vector_type(4)));
    ivec3 low = 4 * child_place(number);
    const firn_voxel *first = &section[(low.y * SECTION_SIDE + low.z) * SECTION_SIDE + low.x];
#pragma unroll
    for (int row = 0; row < 16; row++) {
        Row narrow;
        memcpy(&narrow, &first[(row / 4 * SECTION_SIDE + row % 4) * SECTION_SIDE], sizeof narrow);
        uvec4 wide = __builtin_convertvector(narrow, uvec4);
        memcpy(&cells[4 * row], &wide, sizeof wide);
    }
}

static bool encode_section(const Worker *worker, const firn_voxel cells[static SECTION_CELLS], Cube earlier,
                           Cube *section) {
    VoxelPages pages = store_pages(worker->builder->store);
    Cube earlier_bricks[NODE_CHILDREN], bricks[NODE_CHILDREN], brick[NODE_CHILDREN];
    Interning jobs[NODE_CHILDREN];
    cube_children(pages, earlier, SECTION_LEVEL, earlier_bricks);
    for (int i = 0; i < NODE_CHILDREN; i++) {
        gather_brick(cells, i, brick);
        if (earlier_bricks[i] != 0) underlay(pages, earlier_bricks[i], BRICK_LEVEL, brick);
        intern_encode(worker, BRICK_LEVEL, brick, &jobs[i]);
    }
    for (int i = 0; i < NODE_CHILDREN; i++) prefetch_entry(worker, &jobs[i]);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (!intern_guess(worker, &jobs[i])) return false;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (!jobs[i].uniform) __builtin_prefetch(store_words(worker->builder->store, jobs[i].cube));
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (!intern_confirm(worker, &jobs[i])) return false;
        bricks[i] = jobs[i].cube;
    }
    return intern(worker, SECTION_LEVEL, bricks, section);
}

bool voxel_builder_put_uniform(VoxelBuilder *builder, const int32_t section[static 3], firn_voxel voxel,
                               firn_error *error) {
    if (!builder) return error_missing(error, "volume");
    if (voxel == 0) return true;
    if (!voxel_materials_check(&builder->store->materials, voxel, error)) return false;
    _Atomic Cube *slot = section_slot(builder, section, error);
    if (slot) *slot = voxel;
    return slot != nullptr;
}

bool voxel_builder_put(VoxelBuilder *builder, const int32_t section[static 3],
                       const firn_voxel cells[static SECTION_CELLS], firn_error *error) {
    if (!builder) return error_missing(error, "volume");
    if (memcmp(cells, cells + 1, (SECTION_CELLS - 1) * sizeof *cells) == 0)
        return voxel_builder_put_uniform(builder, section, cells[0], error);

    firn_voxel highest = 0;
    for (int i = 0; i < SECTION_CELLS; i++) highest = cells[i] > highest ? cells[i] : highest;
    if (!voxel_materials_check(&builder->store->materials, highest, error)) return false;
    _Atomic Cube *slot = section_slot(builder, section, error);
    if (!slot) return false;

    Worker worker = worker_begin(builder, error);
    Cube earlier = *slot, merged;
    bool ok;
    do ok = encode_section(&worker, cells, earlier, &merged);
    while (ok && !atomic_compare_exchange_strong(slot, &earlier, merged));
    worker_end(&worker);
    return ok;
}

static bool encode_branch(const Worker *worker, void *node, int level, Cube *cube) {
    Cube children[NODE_CHILDREN] = {};
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (level == GROUP_LEVEL) {
            children[i] = ((Group *)node)->sections[i];
            continue;
        }
        void *child = ((Branch *)node)->children[i];
        if (child && !encode_branch(worker, child, level - 1, &children[i])) return false;
    }
    return intern(worker, level, children, cube);
}

firn_volume *voxel_builder_finish(VoxelBuilder *builder, firn_error *error) {
    if (!builder) {
        error_missing(error, "volume");
        return nullptr;
    }
    Cube root;
    Worker worker = worker_begin(builder, error);
    bool ok = encode_branch(&worker, &builder->trunk, ROOT_LEVEL, &root);
    worker_end(&worker);

    VoxelStore *store = builder->store;
    if (ok) builder->store = nullptr;
    voxel_builder_free(builder);
    return ok ? volume_create(store, root, error) : nullptr;
}
