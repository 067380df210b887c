// Portable float maps: "PF" or, for grey, "Pf", the size, a number whose sign gives the byte order, then rows from the
// bottom up.
#include "base/cursor.h"
#include "formats/image/codecs.h"

static const char SPACE[] = " \t\r\n";

bool decode_pfm(Bytes bytes, RadianceMap *map, firn_error *error) {
    const char *text = (const char *)bytes.data;
    size_t channels = text[1] == 'F' ? 3 : 1;
    char *at;
    int64_t width = strtoll(text + 2, &at, 10);
    int64_t height = strtoll(at, &at, 10);
    at += strspn(at, SPACE);
    bool little_endian = *at == '-';
    at += strcspn(at, SPACE);

    Cursor cursor = cursor_over(bytes);
    cursor_take(&cursor, (size_t)(at - text) + (strncmp(at, "\r\n", 2) == 0 ? 2 : 1), 1);
    size_t room = cursor.left / sizeof(float) / channels;
    if (!radiance_map_allocate(map, width, height, (double)room, error)) return false;
    for (int64_t y = height - 1; y >= 0; y--) {
        float *row = &map->rgb[3 * y * width];
        uint32_t bits = 0;
        for (int64_t i = 0; i < 3 * width; i++) {
            if (channels == 3 || i % 3 == 0) bits = little_endian ? cursor_little(&cursor, 4) : cursor_big(&cursor, 4);
            memcpy(&row[i], &bits, sizeof bits);
        }
    }
    return true;
}

bool pfm_write(FILE *stream, uint32_t width, uint32_t height, const float *rgb, size_t stride, firn_error *error) {
    float (*row)[3];
    if (!ALLOCATE(row, width, error)) return false;
    char header[64];
    bool ok = stream_write(stream, header, snprintf(header, sizeof header, "PF\n%u %u\n-1.0\n", width, height), error);
    for (size_t y = height; ok && y-- > 0;) {
        for (size_t x = 0; x < width; x++) memcpy(row[x], &rgb[(y * width + x) * stride], sizeof *row);
        ok = stream_write(stream, row, width * sizeof *row, error);
    }
    free(row);
    return ok;
}
