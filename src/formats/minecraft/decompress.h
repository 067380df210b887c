// The compressions of Minecraft's files.
#pragma once

#include "base/file.h"
#include "base/memory.h"

// The first four are numbered as in region files.
typedef enum {
    COMPRESSION_GZIP = 1,
    COMPRESSION_ZLIB,
    COMPRESSION_NONE,
    COMPRESSION_LZ4,
    COMPRESSION_DEFLATE
} Compression;

typedef List(uint8_t) Buffer;

// One thread's state, kept from call to call so that a chunk costs no allocation. Starts as {}.
typedef struct {
    struct libdeflate_decompressor *inflater;
    Buffer output;
} Decompressor;

// Bytes after the end of the stream are ignored. `plain` holds until the next call, and no longer than `packed`.
[[nodiscard]] bool decompress(Decompressor *decompressor, Compression compression, Bytes packed, size_t limit,
                              Bytes *plain, firn_error *error);
void decompressor_free(Decompressor *decompressor);
