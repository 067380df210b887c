// Radiance pictures: Ward, "Real Pixels", Graphics Gems II. A texel is three mantissas and a shared exponent.
#include "base/cursor.h"
#include "base/error.h"
#include "formats/image/codecs.h"
#include "formats/magic.h"

enum { EXPONENT_BIAS = 128 + 8, RUN_FLAG = 128, WIDEST_ENCODED_ROW = 0x7fff };

typedef uint8_t Texel[4];

// Without its line ending.
static Bytes take_line(Cursor *cursor) {
    const uint8_t *end = memchr(cursor->at, '\n', cursor->left);
    Bytes line = cursor_take(cursor, end ? (size_t)(end - cursor->at) : SIZE_MAX, 1);
    cursor_take(cursor, 1, 1);
    if (line.size > 0 && line.data[line.size - 1] == '\r') line.size--;
    return line;
}

static bool read_header(Cursor *cursor, RadianceMap *map, bool *bottom_first, firn_error *error) {
    for (Bytes line = take_line(cursor); line.size > 0; line = take_line(cursor))
        if (has_magic(line, "FORMAT=32-bit_rle_xyze")) return error_set(error, "it holds XYZ colours, not RGB");
    Bytes line = take_line(cursor);
    if (cursor->overrun) return error_set(error, "the header is truncated");

    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)(line.size < sizeof text ? line.size : sizeof text), line.data);
    *bottom_first = has_magic(line, "+Y ");
    char *rest = text;
    int64_t height = *bottom_first || has_magic(line, "-Y ") ? strtoll(text + 3, &rest, 10) : 0;
    if (strncmp(rest, " +X ", 4) != 0) return error_set(error, "the size \"%s\" is not \"-Y HEIGHT +X WIDTH\"", text);
    int64_t width = strtoll(rest + 4, nullptr, 10);
    size_t most_rows = cursor->left / sizeof(Texel) + 1; // With one that is cut short.
    return radiance_map_allocate(map, width, height, (double)most_rows * (double)width, error);
}

// Each of the four bytes has its own series of runs and literal spans.
static bool read_encoded_row(Cursor *cursor, Texel *row, size_t width) {
    for (int channel = 0; channel < 4; channel++) {
        for (size_t x = 0; x < width;) {
            size_t code = cursor_little(cursor, 1);
            bool run = code > RUN_FLAG;
            size_t count = run ? code - RUN_FLAG : code;
            Bytes values = cursor_take(cursor, run ? 1 : count, 1);
            if (cursor->overrun || count == 0 || count > width - x) return false;
            for (size_t i = 0; i < count; i++) row[x++][channel] = values.data[run ? 0 : i];
        }
    }
    return true;
}

// Whole texels. Mantissas of (1, 1, 1) repeat the texel before, and each such mark in a row counts 256 times more.
static bool read_flat_row(Cursor *cursor, Texel *row, size_t width) {
    int shift = 0;
    for (size_t x = 0; x < width;) {
        Bytes texel = cursor_take(cursor, 1, sizeof(Texel));
        if (cursor->overrun) return false;
        if (!has_magic(texel, "\1\1\1") || x == 0) {
            memcpy(row[x++], texel.data, sizeof(Texel));
            shift = 0;
            continue;
        }
        size_t count = (size_t)texel.data[3] << shift;
        shift += 8;
        if (count > width - x || shift > 32) return false;
        for (; count > 0; count--, x++) memcpy(row[x], row[x - 1], sizeof(Texel));
    }
    return true;
}

static bool read_row(Cursor *cursor, Texel *row, size_t width) {
    Cursor ahead = *cursor;
    if (width > WIDEST_ENCODED_ROW || cursor_big(&ahead, 4) != (0x02020000 | width))
        return read_flat_row(cursor, row, width);
    *cursor = ahead;
    return read_encoded_row(cursor, row, width);
}

bool decode_hdr(Bytes bytes, RadianceMap *map, firn_error *error) {
    Cursor cursor = cursor_over(bytes);
    bool bottom_first = false;
    Texel *row;
    if (!read_header(&cursor, map, &bottom_first, error) || !ALLOCATE(row, map->width, error)) return false;

    float scales[256] = {};
    for (int exponent = 1; exponent < 256; exponent++) scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    size_t y = 0;
    for (; y < map->height && read_row(&cursor, row, map->width); y++) {
        float *rgb = &map->rgb[3 * (bottom_first ? map->height - 1 - y : y) * map->width];
        for (size_t x = 0; x < map->width; x++)
            for (int k = 0; k < 3; k++) rgb[3 * x + k] = row[x][k] * scales[row[x][3]];
    }
    free(row);
    return y == map->height || error_set(error, "row %zu is %s", y, cursor.overrun ? "truncated" : "damaged");
}
