// A region file: a table of 32 x 32 slots, and the compressed chunks that they point to.
#pragma once

#include "formats/minecraft/store.h"

enum { REGION_SIDE = 32, REGION_SLOTS = REGION_SIDE * REGION_SIDE };
enum { MOST_CHUNK_BYTES = 64 << 20 }; // Unpacked. The largest seen in play have 24 MB.

typedef struct {
    const char *name; // In its store.
    bool placed;      // Its name gives x and z. If not, as after renaming, its chunks do.
    int32_t x, z;
} RegionName;

// `placed` if the last part of the name is r.X.Z.mca or r.X.Z.mcr.
RegionName region_name(const char *name);

typedef struct {
    Store *store;
    RegionName name;
    StoredFile file;
    uint32_t sectors[REGION_SLOTS]; // Where each chunk starts; 0 where there is none.
} Region;

[[nodiscard]] bool region_open(Region *region, Store *store, RegionName name, firn_error *error);
void region_close(Region *region);

// One thread's memory for reading chunks. Starts as {}.
typedef struct {
    Buffer packed;
    Decompressor decompressor;
    StoredFile external;
} ChunkBuffers;

// A chunk's NBT bytes, which hold until the buffers' next use. Thread-safe.
[[nodiscard]] bool region_read_chunk(const Region *region, int slot, ChunkBuffers *buffers, Bytes *nbt,
                                     firn_error *error);
void chunk_buffers_free(ChunkBuffers *buffers);
