#include "formats/minecraft/decompress.h"

#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include "base/cursor.h"
#include "base/error.h"

enum { FIRST_GUESS = 256 << 10, GROWTH = 4 };

// The block stream of lz4-java, which is not LZ4's own frame format.
static const char LZ4_MAGIC[] = "LZ4Block";
enum { LZ4_METHOD = 0xf0, LZ4_STORED = 0x10, LZ4_CHECKSUM_BITS = 0x0fffffff };
static const uint32_t LZ4_CHECKSUM_SEED = 0x9747b28c;

static bool too_large(size_t limit, firn_error *error) {
    return error_set(error, "it unpacks to more than the limit of %zu MiB", limit >> 20);
}

// No header gives a size that can be trusted, so the output grows until the stream fits.
static bool inflate(Decompressor *decompressor, Compression compression, Bytes packed, size_t limit,
                    firn_error *error) {
    if (!decompressor->inflater) decompressor->inflater = libdeflate_alloc_decompressor();
    if (!decompressor->inflater) return error_set(error, "out of memory");
    auto unpack = compression == COMPRESSION_GZIP   ? libdeflate_gzip_decompress_ex
                  : compression == COMPRESSION_ZLIB ? libdeflate_zlib_decompress_ex
                                                    : libdeflate_deflate_decompress_ex;
    Buffer *output = &decompressor->output;
    size_t room = FIRST_GUESS + GROWTH * packed.size;
    for (room = room > output->capacity ? room : output->capacity;; room *= GROWTH) {
        if (room > limit) room = limit;
        if (!list_reserve(output, room, error)) return false;
        size_t size;
        auto result = unpack(decompressor->inflater, packed.data, packed.size, output->at, room, nullptr, &size);
        if (result == LIBDEFLATE_SUCCESS) {
            output->count = size;
            return true;
        }
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
            return error_set(error, "the compressed data is damaged or cut short");
        if (room == limit) return too_large(limit, error);
    }
}

static bool unpack_lz4(Buffer *output, Bytes packed, size_t limit, firn_error *error) {
    for (Cursor cursor = cursor_over(packed);;) {
        Bytes magic = cursor_take(&cursor, strlen(LZ4_MAGIC), 1);
        bool stored = (cursor_little(&cursor, 1) & LZ4_METHOD) == LZ4_STORED;
        size_t packed_size = cursor_little(&cursor, 4), size = cursor_little(&cursor, 4);
        uint64_t checksum = cursor_little(&cursor, 4);
        Bytes block = cursor_take(&cursor, packed_size, 1);
        if (cursor.overrun || memcmp(magic.data, LZ4_MAGIC, magic.size) != 0) break;
        if (size == 0) return true;
        if (size > limit - output->count) return too_large(limit, error);
        if (!list_reserve(output, size, error)) return false;

        char *end = (char *)output->at + output->count;
        if (stored && packed_size == size) {
            memcpy(end, block.data, size);
        } else if (LZ4_decompress_safe((const char *)block.data, end, (int)packed_size, (int)size) != (int)size) {
            break;
        }
        if ((XXH32(end, size, LZ4_CHECKSUM_SEED) ^ checksum) & LZ4_CHECKSUM_BITS) break;
        output->count += size;
        if (cursor.left <= strlen(LZ4_MAGIC)) return true; // Some writers leave out the empty block at the end.
    }
    return error_set(error, "the LZ4 data is damaged or cut short");
}

bool decompress(Decompressor *decompressor, Compression compression, Bytes packed, size_t limit, Bytes *plain,
                firn_error *error) {
    if (compression == COMPRESSION_NONE) {
        *plain = packed;
        return packed.size <= limit || too_large(limit, error);
    }
    decompressor->output.count = 0;
    bool ok = compression == COMPRESSION_LZ4 ? unpack_lz4(&decompressor->output, packed, limit, error)
                                             : inflate(decompressor, compression, packed, limit, error);
    *plain = (Bytes){decompressor->output.at, decompressor->output.count};
    return ok;
}

void decompressor_free(Decompressor *decompressor) {
    libdeflate_free_decompressor(decompressor->inflater);
    free(decompressor->output.at);
    *decompressor = (Decompressor){};
}
