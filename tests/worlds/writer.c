#include "worlds/writer.h"

#include <libdeflate.h>
#include <lz4.h>
#include <string.h>
#include <xxhash.h>
#include <zip.h>

enum { SECTOR = 4096 };

Blob *blob_new(void) {
    static Blob blobs[64];
    static size_t used;
    Blob *blob = &blobs[used++ % COUNT_OF(blobs)];
    blob->size = 0;
    return blob;
}

void put_bytes(Blob *blob, const void *data, size_t size) {
    assert_true(size <= sizeof blob->data - blob->size);
    memcpy(blob->data + blob->size, data, size);
    blob->size += size;
}

void put_little(Blob *blob, uint64_t value, int size) { put_bytes(blob, &value, size); }
void put_big(Blob *blob, uint64_t value, int size) {
    put_little(blob, __builtin_bswap64(value) >> (64 - 8 * size), size);
}
const char *blob_save(const Blob *blob, const char *name) { return scratch_file(name, blob->data, blob->size); }

static void put_text(Blob *blob, const char *text) {
    put_big(blob, strlen(text), 2);
    put_bytes(blob, text, strlen(text));
}

static void tag(Blob *blob, int type, const char *name) {
    if (!name) return;
    put_big(blob, type, 1);
    put_text(blob, name);
}

void tag_compound(Blob *blob, const char *name) { tag(blob, TAG_COMPOUND, name); }
void tag_end(Blob *blob) { put_big(blob, 0, 1); }

Blob *tree_new(void) {
    Blob *blob = blob_new();
    tag_compound(blob, "");
    return blob;
}

void tag_number(Blob *blob, int type, const char *name, int64_t value) {
    tag(blob, type, name);
    put_big(blob, value, 1 << (type - TAG_BYTE));
}

void tag_string(Blob *blob, const char *name, const char *text) {
    tag(blob, TAG_STRING, name);
    put_text(blob, text);
}

void tag_bytes(Blob *blob, const char *name, const void *data, size_t size) {
    tag(blob, TAG_BYTES, name);
    put_big(blob, size, 4);
    put_bytes(blob, data, size);
}

void tag_list(Blob *blob, const char *name, int type, size_t count) {
    tag(blob, TAG_LIST, name);
    put_big(blob, type, 1);
    put_big(blob, count, 4);
}

void tag_packed(Blob *blob, const char *name, const uint16_t *indices, size_t count, int bits, bool spanning) {
    size_t each = 64 / bits;
    tag(blob, TAG_LONGS, name);
    put_big(blob, spanning ? (count * bits + 63) / 64 : (count + each - 1) / each, 4);
    uint64_t word = 0;
    int filled = 0;
    for (size_t i = 0; i < count; i++) {
        word |= (uint64_t)indices[i] << filled;
        filled += bits;
        if (filled + (spanning ? 1 : bits) <= 64) continue;
        put_big(blob, word, 8);
        filled = spanning ? filled - 64 : 0;
        word = indices[i] >> (bits - filled);
    }
    if (filled > 0) put_big(blob, word, 8);
}

void tag_palette(Blob *blob, const char *name, const char *const *states, size_t count) {
    tag_list(blob, name, TAG_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        char block[64], key[64], value[64], full[80];
        if (sscanf(states[i], "%63s %63s %63s", block, key, value) == 3) {
            tag_compound(blob, "Properties");
            tag_string(blob, "facing", "north");
            tag_string(blob, key, value);
            tag_end(blob);
        }
        snprintf(full, sizeof full, "%s%s", strchr(block, ':') ? "" : "minecraft:", block);
        tag_string(blob, "Name", full);
        tag_end(blob);
    }
}

Blob *chunk_with(const char *state, int section, const char *status) {
    Blob *chunk = tree_new();
    tag_list(chunk, "sections", TAG_COMPOUND, 1);
    tag_compound(chunk, "block_states");
    tag_packed(chunk, "data", (uint16_t[4096]){1}, 4096, 4, false);
    tag_palette(chunk, "palette", (const char *[]){"air", state}, 2);
    tag_end(chunk);
    tag_number(chunk, TAG_BYTE, "Y", section);
    tag_end(chunk);
    tag_string(chunk, "Status", status);
    tag_number(chunk, TAG_INT, "DataVersion", 3953);
    tag_end(chunk);
    return chunk;
}

static void put_lz4_block(Blob *blob, const uint8_t *plain, int size, bool stored) {
    char packed[2 * SECTOR];
    int packed_size = stored ? size : LZ4_compress_default((const char *)plain, packed, size, sizeof packed);
    put_bytes(blob, "LZ4Block", 8);
    put_little(blob, stored ? 0x16 : 0x26, 1);
    put_little(blob, packed_size, 4);
    put_little(blob, size, 4);
    put_little(blob, size ? XXH32(plain, size, 0x9747b28c) & 0x0fffffff : 0, 4);
    put_bytes(blob, stored ? (const void *)plain : packed, packed_size);
}

Blob *compressed(const Blob *plain, int type) {
    Blob *blob = blob_new();
    if (type == AS_PLAIN) {
        put_bytes(blob, plain->data, plain->size);
    } else if (type == AS_LZ4) { // A packed block, a stored one, and the end.
        int first = (int)plain->size - 20;
        put_lz4_block(blob, plain->data, first, false);
        put_lz4_block(blob, plain->data + first, 20, true);
        put_lz4_block(blob, plain->data, 0, true);
    } else {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
        auto compress = type == AS_GZIP ? libdeflate_gzip_compress : libdeflate_zlib_compress;
        blob->size = compress(compressor, plain->data, plain->size, blob->data, sizeof blob->data);
        libdeflate_free_compressor(compressor);
    }
    return blob;
}

Blob *region_new(void) {
    Blob *region = blob_new();
    put_bytes(region, (uint8_t[2 * SECTOR]){}, 2 * SECTOR);
    return region;
}

void region_add(Blob *region, int x, int z, const Blob *chunk, int type) {
    const Blob *packed = type & AS_EXTERNAL ? blob_new() : compressed(chunk, type);
    while (region->size % SECTOR) put_big(region, 0, 1);
    uint32_t entry = __builtin_bswap32(region->size / SECTOR << 8 | (packed->size + 4 + SECTOR) / SECTOR);
    memcpy(region->data + 4 * (x + 32 * z), &entry, 4);
    put_big(region, packed->size + 1, 4);
    put_big(region, type, 1);
    put_bytes(region, packed->data, packed->size);
}

Blob *region_with(const char *state) {
    Blob *region = region_new();
    region_add(region, 0, 0, chunk_with(state, 0, "full"), AS_ZLIB);
    return region;
}

const char *zip_save(const char *name, const Member *members, bool deflated) {
    const char *path = scratch_path(name);
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    assert_non_null(archive);
    for (const Member *member = members; member->name; member++) {
        zip_source_t *source = zip_source_buffer(archive, member->contents->data, member->contents->size, 0);
        zip_int64_t index = zip_file_add(archive, member->name, source, 0);
        assert_int_equal(zip_set_file_compression(archive, index, deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1), 0);
    }
    assert_int_equal(zip_close(archive), 0);
    return path;
}
