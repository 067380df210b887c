#include "support/image_builder.h"

#include <string.h>
#include <zlib.h>

void small_put(SmallFile *file, const void *data, size_t size) {
    assert_true(size <= sizeof file->data - file->size);
    if (size > 0) memcpy(&file->data[file->size], data, size);
    file->size += size;
}

void small_put_little(SmallFile *file, uint64_t value, size_t size) { small_put(file, &value, size); }

void small_put_big(SmallFile *file, uint64_t value, size_t size) {
    small_put_little(file, __builtin_bswap64(value << (64 - 8 * size)), size);
}

static void put_chunk(SmallFile *file, const char *type, Bytes contents) {
    small_put_big(file, contents.size, 4);
    size_t start = file->size;
    small_put(file, type, 4);
    small_put(file, contents.data, contents.size);
    small_put_big(file, crc32(0, &file->data[start], file->size - start), 4);
}

SmallFile spell_png(PngSpelling spelling) {
    SmallFile file = {}, header = {}, packed = {.size = sizeof packed.data};
    small_put_big(&header, spelling.width, 4);
    small_put_big(&header, spelling.height, 4);
    small_put(&header, (uint8_t[]){spelling.depth, spelling.color_type, 0, 0, spelling.interlaced}, 5);
    assert_int_equal(compress(packed.data, &packed.size, spelling.rows.data, spelling.rows.size), Z_OK);

    small_put_literal(&file, "\x89PNG\r\n\x1a\n");
    put_chunk(&file, "IHDR", small_bytes(&header));
    if (spelling.gamma.size) put_chunk(&file, "gAMA", spelling.gamma);
    if (spelling.palette.size) put_chunk(&file, "PLTE", spelling.palette);
    if (spelling.transparency.size) put_chunk(&file, "tRNS", spelling.transparency);
    put_chunk(&file, "IDAT", (Bytes){packed.data, packed.size / 2});
    put_chunk(&file, "IDAT", (Bytes){packed.data + packed.size / 2, packed.size - packed.size / 2});
    put_chunk(&file, "IEND", (Bytes){});
    return file;
}

SmallFile spell_red_png(uint8_t red) {
    return spell_png((PngSpelling){1, 1, 8, SPELLED_RGB, .rows = {(uint8_t[]){0, red, 0, 0}, 4}});
}

static void put_segment(SmallFile *file, uint8_t marker, Bytes contents) {
    small_put(file, (uint8_t[]){0xff, marker}, 2);
    small_put_big(file, contents.size + 2, 2);
    small_put(file, contents.data, contents.size);
}

// Each block is the four-bit size of its mean, that mean, and the one-bit code that ends a block.
static void put_blocks(SmallFile *file, const uint8_t *components, size_t count) {
    uint64_t bits = 0;
    int used = 0;
    for (size_t i = 0; i < count; i++) {
        int mean = components[i] - 128, size = mean ? 32 - __builtin_clz(abs(mean)) : 0;
        bits = ((bits << 4 | size) << size | (mean < 0 ? mean + (1 << size) - 1 : mean)) << 1;
        used += 4 + size + 1;
    }
    for (; used % 8 != 0; used++) bits = bits << 1 | 1;
    for (; used > 0; used -= 8) {
        uint8_t byte = bits >> (used - 8);
        small_put(file, (uint8_t[]){byte, 0}, byte == 0xff ? 2 : 1);
    }
}

SmallFile spell_jpeg(const uint8_t *components, size_t count) {
    SmallFile file = {}, steps = {.size = 65}, frame = {}, scan = {};
    memset(&steps.data[1], 8, 64); // A step of 8 makes the first coefficient the block's mean.
    small_put(&frame, (uint8_t[]){8, 0, 8, 0, 8, count}, 6);
    small_put_big(&scan, count, 1);
    for (size_t i = 0; i < count; i++) {
        small_put(&frame, (uint8_t[]){i + 1, 0x11, 0}, 3);
        small_put(&scan, (uint8_t[]){i + 1, 0}, 2);
    }
    small_put(&scan, (uint8_t[]){0, 63, 0}, 3);

    small_put_literal(&file, "\xff\xd8");
    if (count == 4) put_segment(&file, 0xee, LITERAL("Adobe\0\x64\0\0\0\0\0"));
    put_segment(&file, 0xdb, small_bytes(&steps));
    put_segment(&file, 0xc0, small_bytes(&frame));
    put_segment(&file, 0xc4, (Bytes){(uint8_t[]){[4] = 9, [17] = 0, 1, 2, 3, 4, 5, 6, 7, 8}, 26});
    put_segment(&file, 0xc4, (Bytes){(uint8_t[18]){0x10, 1}, 18});
    put_segment(&file, 0xda, small_bytes(&scan));
    put_blocks(&file, components, count);
    small_put_literal(&file, "\xff\xd9");
    return file;
}

SmallFile damaged_copy(Bytes original, uint64_t *seed) {
    SmallFile file = {};
    small_put(&file, original.data, original.size);
    uint64_t changes = random_bits(seed) % 4;
    for (uint64_t i = 0; i < changes; i++) file.data[random_bits(seed) % file.size] ^= 1 << random_bits(seed) % 8;
    if (changes == 0) file.size = random_bits(seed) % file.size;
    return file;
}
