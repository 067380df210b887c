#include "formats/minecraft/region.h"

#include "base/cursor.h"
#include "base/error.h"

enum { SECTOR_SIZE = 4096, HEADER_SECTORS = 2, CHUNK_HEADER_SIZE = 5, EXTERNAL_FLAG = 128 };
enum { FARTHEST_REGION = INT32_MAX / REGION_SIDE - 1 };

RegionName region_name(const char *name) {
    const char *last = path_name(name);
    if (strncmp(last, "r.", 2) != 0) return (RegionName){.name = name};
    char *end, usual[64];
    long x = strtol(last + 2, &end, 10), z = *end ? strtol(end + 1, &end, 10) : 0;
    // Only the game's own spelling counts, so that no two files of a folder claim one place.
    snprintf(usual, sizeof usual, "r.%ld.%ld.%s", x, z, path_has_extension(last, ".mcr") ? "mcr" : "mca");
    bool in_range = x >= -FARTHEST_REGION && x <= FARTHEST_REGION && z >= -FARTHEST_REGION && z <= FARTHEST_REGION;
    return in_range && strcmp(last, usual) == 0 ? (RegionName){name, true, x, z} : (RegionName){.name = name};
}

bool region_open(Region *region, Store *store, RegionName name, firn_error *error) {
    *region = (Region){.store = store, .name = name};
    if (!stored_file_open(store, name.name, &region->file, error)) return false;
    Buffer scratch = {};
    Bytes table;
    bool ok = stored_file_read(&region->file, 0, SECTOR_SIZE, &scratch, &table, error);
    Cursor cursor = cursor_over(table);
    for (int slot = 0; slot < REGION_SLOTS; slot++) region->sectors[slot] = cursor_big(&cursor, 4) >> 8;
    free(scratch.at);
    // The game leaves files of no bytes at all.
    if (ok && cursor.overrun && table.size > 0) ok = error_set(error, "its table of chunks is cut short");
    if (!ok) region_close(region);
    return ok;
}

void region_close(Region *region) { stored_file_close(&region->file); }

// A chunk of over 1 MiB has a file of its own beside the region's.
static bool read_external(const Region *region, int slot, ChunkBuffers *buffers, Bytes *packed, firn_error *error) {
    char name[PATH_SIZE];
    const RegionName *own = &region->name;
    snprintf(name, sizeof name, "%.*sc.%d.%d.mcc", (int)(path_name(own->name) - own->name), own->name,
             own->x * REGION_SIDE + slot % REGION_SIDE, own->z * REGION_SIDE + slot / REGION_SIDE);
    stored_file_close(&buffers->external);
    return (stored_file_open(region->store, name, &buffers->external, error) &&
            stored_file_read(&buffers->external, 0, MOST_CHUNK_BYTES + 1, &buffers->packed, packed, error)) ||
           error_prefix(error, "%s", path_name(name));
}

bool region_read_chunk(const Region *region, int slot, ChunkBuffers *buffers, Bytes *nbt, firn_error *error) {
    uint64_t offset = (uint64_t)region->sectors[slot] * SECTOR_SIZE;
    if (region->sectors[slot] < HEADER_SECTORS) return error_set(error, "it points into the file's header");
    Bytes first;
    if (!stored_file_read(&region->file, offset, SECTOR_SIZE, &buffers->packed, &first, error)) return false;
    Cursor cursor = cursor_over(first);
    // The length counts the byte that follows it. Some tools do not, so one byte too many is taken.
    size_t length = cursor_big(&cursor, 4);
    unsigned type = cursor_big(&cursor, 1), compression = type & ~EXTERNAL_FLAG;
    if (cursor.overrun) return error_set(error, "it lies past the end of the file");
    if (compression < COMPRESSION_GZIP || compression > COMPRESSION_LZ4)
        return error_set(error, "its compression type %u is unknown", type);
    if (length > MOST_CHUNK_BYTES) return error_set(error, "its length of %zu bytes is impossible", length);

    Bytes packed = cursor_take(&cursor, length, 1);
    if (type & EXTERNAL_FLAG) {
        if (!read_external(region, slot, buffers, &packed, error)) return false;
    } else if (cursor.overrun) {
        if (!stored_file_read(&region->file, offset + CHUNK_HEADER_SIZE, length, &buffers->packed, &packed, error))
            return false;
    }
    return decompress(&buffers->decompressor, compression, packed, MOST_CHUNK_BYTES, nbt, error);
}

void chunk_buffers_free(ChunkBuffers *buffers) {
    free(buffers->packed.at);
    decompressor_free(&buffers->decompressor);
    stored_file_close(&buffers->external);
}
