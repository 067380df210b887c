// Writes PNG on all threads. Each band of rows is deflated by itself and ends on a byte, so together they are one
// stream. On rendered pictures the Sub filter with run-length matches is several times as fast as the usual settings,
// for a few percent in size.
#include <endian.h>
#include <zlib.h>

#include "base/error.h"
#include "formats/image/image.h"

enum { BAND_PIXELS = 1 << 16, FILTER_SUB = 1, TYPE_RGB = 2, TYPE_RGBA = 6, RAW_WINDOW = -15, FLUSH_BYTES = 16 };

typedef struct {
    uint8_t *data;
    size_t size, plain_size;
    uLong checksum; // Of the plain bytes.
} Band;

static void filter_rows(const uint8_t *rgba, size_t width, size_t rows, size_t channels, uint8_t *plain) {
    for (size_t y = 0; y < rows; y++) {
        *plain++ = FILTER_SUB;
        for (size_t x = 0; x < width; x++, rgba += 4)
            for (size_t c = 0; c < channels; c++) *plain++ = (uint8_t)(rgba[c] - (x > 0 ? (rgba - 4)[c] : 0));
    }
}

// Leaves the band without data if memory runs out.
static void deflate_band(const Bitmap *bitmap, size_t first, size_t rows, size_t channels, Band *band) {
    band->plain_size = rows * (1 + channels * bitmap->width);
    size_t room = compressBound(band->plain_size) + FLUSH_BYTES;
    uint8_t *plain = malloc(band->plain_size), *data = malloc(room);
    z_stream z = {.next_in = plain, .avail_in = (uInt)band->plain_size, .next_out = data, .avail_out = (uInt)room};
    if (plain && data && deflateInit2(&z, 1, Z_DEFLATED, RAW_WINDOW, 8, Z_RLE) == Z_OK) {
        filter_rows(&bitmap->rgba[4 * first * bitmap->width], bitmap->width, rows, channels, plain);
        deflate(&z, first + rows < bitmap->height ? Z_SYNC_FLUSH : Z_FINISH);
        *band = (Band){data, z.total_out, band->plain_size, adler32_z(1, plain, band->plain_size)};
        deflateEnd(&z);
    } else {
        free(data);
    }
    free(plain);
}

static bool write_chunk(FILE *stream, const char type[static 4], const void *data, size_t size, firn_error *error) {
    uint32_t length = htobe32((uint32_t)size);
    uint32_t check = htobe32((uint32_t)crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size));
    return stream_write(stream, &length, 4, error) && stream_write(stream, type, 4, error) &&
           stream_write(stream, data, size, error) && stream_write(stream, &check, 4, error);
}

static bool write_start(FILE *stream, const Bitmap *bitmap, bool alpha, firn_error *error) {
    struct [[gnu::packed]] {
        uint32_t width, height;
        uint8_t bits, type, methods[3];
    } header = {htobe32(bitmap->width), htobe32(bitmap->height), 8, alpha ? TYPE_RGBA : TYPE_RGB, {}};
    const uint8_t perceptual = 0, zlib_header[] = {0x78, 0x01};
    return stream_write(stream, "\x89PNG\r\n\x1a\n", 8, error) &&
           write_chunk(stream, "IHDR", &header, sizeof header, error) &&
           write_chunk(stream, "sRGB", &perceptual, 1, error) &&
           write_chunk(stream, "IDAT", zlib_header, sizeof zlib_header, error);
}

bool png_write(FILE *stream, const Bitmap *bitmap, bool alpha, firn_error *error) {
    size_t rows = BAND_PIXELS / bitmap->width + 1, count = (bitmap->height + rows - 1) / rows;
    Band *bands;
    if (!ALLOCATE(bands, count, error)) return false;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        deflate_band(bitmap, i * rows, i + 1 < count ? rows : bitmap->height - i * rows, alpha ? 4 : 3, &bands[i]);

    bool ok = write_start(stream, bitmap, alpha, error);
    uLong checksum = 1;
    for (Band *band = bands; band < bands + count; band++) {
        ok = ok && (band->data || error_set(error, "PNG: out of memory")) &&
             write_chunk(stream, "IDAT", band->data, band->size, error);
        checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->plain_size);
        free(band->data);
    }
    free(bands);
    uint32_t trailer = htobe32((uint32_t)checksum);
    return ok && write_chunk(stream, "IDAT", &trailer, 4, error) && write_chunk(stream, "IEND", "", 0, error);
}
