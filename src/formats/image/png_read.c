// Reads PNG (ISO/IEC 15948). Inflating textures is most of the time that a model takes to load, and libdeflate does it
// in one call much faster than libpng does row by row.
#include <libdeflate.h>

#include "base/cursor.h"
#include "base/error.h"
#include "formats/image/codecs.h"
#include "formats/magic.h"

enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGBA = 6 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };
enum { MOST_DEFLATE_RATIO = 1032, WIDEST_TEXEL = 8 };

typedef struct {
    size_t width, height, depth, color_type, channels;
    bool interlaced;
    uint8_t palette[256][4];
    bool keyed; // Texels whose samples equal `key` are transparent.
    uint32_t key[3];
    List(uint8_t) packed;
} Png;

// A grid of texels that is stored as an image of its own.
typedef struct {
    size_t x, y, step_x, step_y;
} Pass;

static const Pass WHOLE[] = {{0, 0, 1, 1}, {}};
static const Pass ADAM7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {}};

static bool read_header(Png *png, Cursor cursor, firn_error *error) {
    static const size_t CHANNELS[256] = {[GREY] = 1, [RGB] = 3, [PALETTE] = 1, [GREY_ALPHA] = 2, [RGBA] = 4};
    png->width = cursor_big(&cursor, 4);
    png->height = cursor_big(&cursor, 4);
    png->depth = cursor_big(&cursor, 1);
    png->color_type = cursor_big(&cursor, 1);
    png->channels = CHANNELS[png->color_type];
    size_t methods = cursor_big(&cursor, 3); // Compression, filter and interlace.
    png->interlaced = methods == 1;
    size_t least_depth = png->channels == 1 ? 1 : 8, most_depth = png->color_type == PALETTE ? 8 : 16;
    return (!cursor.overrun && png->channels > 0 && methods <= 1 && __builtin_popcountll(png->depth) == 1 &&
            png->depth >= least_depth && png->depth <= most_depth) ||
           error_set(error, "PNG: the header is damaged");
}

static void read_transparency(Png *png, Bytes contents) {
    for (size_t i = 0; png->color_type == PALETTE && i < contents.size && i < COUNT_OF(png->palette); i++)
        png->palette[i][3] = contents.data[i];
    png->keyed = png->color_type == GREY || png->color_type == RGB;
    Cursor cursor = cursor_over(contents);
    for (size_t i = 0; png->keyed && i < png->channels; i++) png->key[i] = cursor_big(&cursor, 2);
}

static bool append_data(Png *png, Bytes contents, firn_error *error) {
    if (!list_reserve(&png->packed, contents.size + 1, error)) return false;
    memcpy(&png->packed.at[png->packed.count], contents.data, contents.size);
    png->packed.count += contents.size;
    return true;
}

// The image data has a checksum of its own, and chunks that are skipped need none.
static bool read_chunk(Png *png, Bytes chunk, uint32_t checksum, firn_error *error) {
    Bytes contents = {chunk.data + 4, chunk.size - 4};
    if (has_magic(chunk, "IDAT")) return append_data(png, contents, error);
    if (has_magic(chunk, "CgBI")) return error_set(error, "PNG: it is Apple's variant; save it as a standard PNG");
    if (!has_magic(chunk, "IHDR") && !has_magic(chunk, "PLTE") && !has_magic(chunk, "tRNS")) return true;
    if (libdeflate_crc32(0, chunk.data, chunk.size) != checksum)
        return error_set(error, "PNG: the %.4s chunk is damaged", chunk.data);

    if (has_magic(chunk, "IHDR")) return read_header(png, cursor_over(contents), error);
    if (has_magic(chunk, "tRNS")) read_transparency(png, contents);
    for (size_t i = 0; has_magic(chunk, "PLTE") && i < contents.size / 3 && i < COUNT_OF(png->palette); i++)
        memcpy(png->palette[i], &contents.data[3 * i], 3);
    return true;
}

static bool read_chunks(Png *png, Bytes file, firn_error *error) {
    for (size_t i = 0; i < COUNT_OF(png->palette); i++) png->palette[i][3] = UINT8_MAX;
    Cursor cursor = cursor_over(file);
    cursor_take(&cursor, 8, 1);
    for (;;) {
        Bytes chunk = cursor_take(&cursor, 4 + cursor_big(&cursor, 4), 1); // Its type and its contents.
        if (has_magic(chunk, "IEND")) return true;
        uint32_t checksum = cursor_big(&cursor, 4);
        if (cursor.overrun) return error_set(error, "PNG: the file is truncated");
        if (!read_chunk(png, chunk, checksum, error)) return false;
    }
}

static size_t pass_width(const Png *png, const Pass *pass) {
    return (png->width + pass->step_x - 1 - pass->x) / pass->step_x;
}

static size_t pass_height(const Png *png, const Pass *pass) {
    return pass_width(png, pass) == 0 ? 0 : (png->height + pass->step_y - 1 - pass->y) / pass->step_y;
}

// Without the byte that names the row's filter.
static size_t row_size(const Png *png, size_t width) { return (width * png->channels * png->depth + 7) / 8; }

// A lane for each byte of a texel. Lanes past the texel hold its neighbours and are never stored.
typedef uint8_t TexelBytes __attribute__((ext_vector_type(WIDEST_TEXEL)));
typedef int16_t Lanes __attribute__((ext_vector_type(WIDEST_TEXEL)));

static inline Lanes load_lanes(const uint8_t *bytes) {
    TexelBytes texel;
    memcpy(&texel, bytes, sizeof texel);
    return __builtin_convertvector(texel, Lanes);
}

// Of the three neighbours, the one nearest to left + above - corner.
static inline Lanes paeth(Lanes left, Lanes above, Lanes corner) {
    Lanes to_left = __builtin_elementwise_abs(above - corner), to_above = __builtin_elementwise_abs(left - corner);
    Lanes to_corner = __builtin_elementwise_abs(above - corner + left - corner);
    Lanes other = to_above <= to_corner ? above : corner;
    return to_left <= __builtin_elementwise_min(to_above, to_corner) ? left : other;
}

[[gnu::always_inline]] static inline void unfilter(int filter, uint8_t *row, const uint8_t *row_above, size_t size,
                                                   size_t texel_size) {
    Lanes left = {}, corner = {};
    for (size_t i = 0; i < size; i += texel_size) {
        Lanes above = load_lanes(&row_above[i]);
        Lanes guess = filter == FILTER_PAETH ? paeth(left, above, corner)
                      : filter == FILTER_SUB ? left
                                             : (left + above) >> 1;
        left = (load_lanes(&row[i]) + guess) & 0xff;
        corner = above;
        uint64_t texel = __builtin_bit_cast(uint64_t, __builtin_convertvector(left, TexelBytes));
        memcpy(&row[i], &texel, texel_size);
    }
}

static void unfilter_row(int filter, uint8_t *row, const uint8_t *row_above, size_t size, size_t texel_size) {
    if (filter == FILTER_NONE) return;
    if (filter == FILTER_UP) {
        for (size_t i = 0; i < size; i++) row[i] += row_above[i];
        return;
    }
    switch (texel_size) { // A constant size makes each store one or two instructions.
    case 1: unfilter(filter, row, row_above, size, 1); break;
    case 3: unfilter(filter, row, row_above, size, 3); break;
    case 4: unfilter(filter, row, row_above, size, 4); break;
    default: unfilter(filter, row, row_above, size, texel_size);
    }
}

static uint32_t sample_at(const Png *png, const uint8_t *row, size_t index) {
    if (png->depth == 16) return row[2 * index] << 8 | row[2 * index + 1];
    size_t bit = index * png->depth;
    return row[bit / 8] >> (8 - png->depth - bit % 8) & ((1 << png->depth) - 1);
}

static void expand_texel(const Png *png, const uint8_t *row, size_t x, uint8_t rgba[static 4]) {
    uint8_t values[4] = {};
    bool transparent = png->keyed;
    for (size_t i = 0; i < png->channels; i++) {
        uint32_t sample = sample_at(png, row, x * png->channels + i);
        transparent = transparent && sample == png->key[i];
        values[i] = png->depth == 16 ? (sample + 128) / 257 : sample * (UINT8_MAX / ((1 << png->depth) - 1));
    }
    for (size_t i = 0; i < 3; i++) rgba[i] = values[png->channels < 3 ? 0 : i];
    rgba[3] = png->channels % 2 == 0 ? values[png->channels - 1] : transparent ? 0 : UINT8_MAX;
}

// `step` is the distance between the texels' places, in bytes.
static void expand_row(const Png *png, const uint8_t *row, size_t width, uint8_t *rgba, size_t step) {
    if (png->color_type == PALETTE) {
        for (size_t x = 0; x < width; x++) memcpy(&rgba[x * step], png->palette[sample_at(png, row, x)], 4);
    } else if (png->depth == 8 && png->channels >= 3 && !png->keyed) {
        uint32_t opaque = png->color_type == RGB ? 0xff000000 : 0, texel;
        for (size_t x = 0, channels = png->channels; x < width; x++) {
            memcpy(&texel, &row[x * channels], 4);
            texel |= opaque;
            memcpy(&rgba[x * step], &texel, 4);
        }
    } else {
        for (size_t x = 0; x < width; x++) expand_texel(png, row, x, &rgba[x * step]);
    }
}

// `zeros` stands for the row above the first.
static bool decode_rows(const Png *png, uint8_t *rows, const uint8_t *zeros, Bitmap *bitmap) {
    for (const Pass *pass = png->interlaced ? ADAM7 : WHOLE; pass->step_x; pass++) {
        size_t width = pass_width(png, pass), size = row_size(png, width);
        for (size_t y = 0; y < pass_height(png, pass); y++, rows += size) {
            int filter = *rows++;
            if (filter > FILTER_PAETH) return false;
            unfilter_row(filter, rows, y == 0 ? zeros : rows - size - 1, size, row_size(png, 1));
            size_t first = (pass->y + y * pass->step_y) * png->width + pass->x;
            expand_row(png, rows, width, &bitmap->rgba[4 * first], 4 * pass->step_x);
        }
    }
    return true;
}

static bool inflate_rows(const Png *png, uint8_t *rows, size_t size, size_t room) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t inflated = 0;
    bool ok = inflater && libdeflate_zlib_decompress(inflater, png->packed.at, png->packed.count, rows, room,
                                                     &inflated) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return ok && inflated >= size;
}

static bool decode_data(const Png *png, Bitmap *bitmap, firn_error *error) {
    size_t size = 0;
    for (const Pass *pass = png->interlaced ? ADAM7 : WHOLE; pass->step_x; pass++)
        size += pass_height(png, pass) * (1 + row_size(png, pass_width(png, pass)));
    if (size / MOST_DEFLATE_RATIO >= png->packed.count) return error_set(error, "PNG: the image data is truncated");

    // One margin is the row of zeros. The other takes wide loads, and the extra data that some writers leave.
    size_t margin = row_size(png, png->width) + WIDEST_TEXEL;
    uint8_t *memory;
    if (!ALLOCATE(memory, margin + size + margin, error)) return false;
    bool ok =
        inflate_rows(png, memory + margin, size, size + margin) && decode_rows(png, memory + margin, memory, bitmap);
    free(memory);
    return ok || error_set(error, "PNG: the image data is damaged");
}

bool decode_png(Bytes bytes, Bitmap *bitmap, firn_error *error) {
    Png png = {};
    bool ok = read_chunks(&png, bytes, error) &&
              bitmap_allocate(bitmap, (int64_t)png.width, (int64_t)png.height, error) &&
              decode_data(&png, bitmap, error);
    free(png.packed.at);
    return ok;
}
