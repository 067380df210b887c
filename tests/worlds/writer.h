// Writes small Minecraft files from the formats' descriptions, sharing no code with the readers.
#pragma once

#include "support/test.h"

typedef struct {
    size_t size;
    uint8_t data[1 << 18];
} Blob;

// An empty blob. A few dozen are used in turn, so none need be freed.
Blob *blob_new(void);
void put_bytes(Blob *blob, const void *data, size_t size);
void put_big(Blob *blob, uint64_t value, int size);
void put_little(Blob *blob, uint64_t value, int size);
const char *blob_save(const Blob *blob, const char *name);

enum { TAG_BYTE = 1, TAG_SHORT, TAG_INT, TAG_BYTES = 7, TAG_STRING, TAG_LIST, TAG_COMPOUND, TAG_LONGS = 12 };

// A blob with a root compound open. A NULL name makes an element of a list.
Blob *tree_new(void);
void tag_number(Blob *blob, int type, const char *name, int64_t value);
void tag_string(Blob *blob, const char *name, const char *text);
void tag_bytes(Blob *blob, const char *name, const void *data, size_t size);
void tag_list(Blob *blob, const char *name, int type, size_t count);
void tag_compound(Blob *blob, const char *name);
void tag_end(Blob *blob);
void tag_packed(Blob *blob, const char *name, const uint16_t *indices, size_t count, int bits, bool spanning);
// A list of {Name, Properties} from texts such as "furnace" and "furnace lit true".
void tag_palette(Blob *blob, const char *name, const char *const *states, size_t count);

// A chunk as from 1.18, with one block at the lowest corner of a section.
Blob *chunk_with(const char *state, int section, const char *status);

enum { AS_GZIP = 1, AS_ZLIB, AS_PLAIN, AS_LZ4, AS_EXTERNAL = 128 };
Blob *compressed(const Blob *plain, int type);

Blob *region_new(void);
// Compresses the chunk, or leaves only a mark for an external one.
void region_add(Blob *region, int x, int z, const Blob *chunk, int type);
// A region with one block, in its first chunk.
Blob *region_with(const char *state);

typedef struct {
    const char *name;
    const Blob *contents;
} Member;
// The members end with {}.
const char *zip_save(const char *name, const Member *members, bool deflated);
