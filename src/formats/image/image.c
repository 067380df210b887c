// Chooses a decoder by a file's first bytes, since names and declared types are often wrong.
#include <inttypes.h>

#include "base/error.h"
#include "formats/image/codecs.h"
#include "formats/magic.h"

// Far above any real sun, and low enough that sums and squares of texels stay finite.
static const float BRIGHTEST_TEXEL = 1e12f;

static const struct {
    const char *magic, *name;
} OTHER_FORMATS[] = {
    {"\x89PNG", "PNG"}, {"\xff\xd8\xff", "JPEG"}, {"RIFF", "WebP"}, {"DDS ", "DDS"},       {"GIF8", "GIF"},
    {"BM", "BMP"},      {"II*", "TIFF"},          {"MM", "TIFF"},   {"8BPS", "Photoshop"},
};

static bool refuse_format(Bytes bytes, const char *wanted, firn_error *error) {
    if (has_magic(bytes, "\xabKTX"))
        return error_set(error,
                         "firn does not read KTX; put a PNG of the same name beside it with `ktx extract "
                         "--transcode rgba8 NAME.ktx2 NAME.png`, or run `gltf-transform ktxdecompress IN OUT.glb`");
    for (size_t i = 0; i < COUNT_OF(OTHER_FORMATS); i++)
        if (has_magic(bytes, OTHER_FORMATS[i].magic))
            return error_set(error, "it is a %s image, not %s", OTHER_FORMATS[i].name, wanted);
    return error_set(error, "it is %s %s", bytes.size == 0 ? "empty, not" : "not", wanted);
}

static bool check_size(int64_t width, int64_t height, firn_error *error) {
    return (width > 0 && height > 0 && width <= MOST_TEXELS / height) ||
           error_set(error, "an image must have 1 to %d texels, not %" PRId64 "x%" PRId64, MOST_TEXELS, width, height);
}

bool bitmap_allocate(Bitmap *bitmap, int64_t width, int64_t height, firn_error *error) {
    *bitmap = (Bitmap){(uint32_t)width, (uint32_t)height, nullptr};
    return check_size(width, height, error) && ALLOCATE(bitmap->rgba, 4 * width * height, error);
}

bool radiance_map_allocate(RadianceMap *map, int64_t width, int64_t height, double room, firn_error *error) {
    *map = (RadianceMap){(uint32_t)width, (uint32_t)height, nullptr};
    return check_size(width, height, error) &&
           ((double)(width * height) <= room || error_set(error, "the file is truncated")) &&
           ALLOCATE(map->rgb, 3 * width * height, error);
}

// TGA has no signature, so this goes by the fields of its header that have few values.
static bool is_tga(Bytes bytes) {
    enum { MAP_TYPE = 1, IMAGE_TYPE = 2, DEPTH = 16, HEADER_SIZE = 18, RUN_LENGTH = 8 };
    if (bytes.size < HEADER_SIZE) return false;
    int type = bytes.data[IMAGE_TYPE] & ~RUN_LENGTH, depth = bytes.data[DEPTH];
    return bytes.data[MAP_TYPE] <= 1 && type >= 1 && type <= 3 &&
           (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32);
}

static bool decode_texture(Bytes bytes, Bitmap *bitmap, firn_error *error) {
    if (has_magic(bytes, "\x89PNG")) return decode_png(bytes, bitmap, error);
    if (has_magic(bytes, "\xff\xd8\xff")) return decode_jpeg(bytes, bitmap, error);
    if (has_magic(bytes, "RIFF")) return decode_webp(bytes, bitmap, error);
    if (has_magic(bytes, "BM")) return decode_with_sdl(bytes, "BMP", bitmap, error);
    if (has_magic(bytes, "II*") || has_magic(bytes, "MM")) return decode_with_sdl(bytes, "TIF", bitmap, error);
    if (has_magic(bytes, "GIF8")) return decode_with_sdl(bytes, "GIF", bitmap, error);
    if (has_magic(bytes, "\x0a\x05\x01")) return decode_with_sdl(bytes, "PCX", bitmap, error);
    if (is_tga(bytes)) return decode_with_sdl(bytes, "TGA", bitmap, error);
    return refuse_format(bytes, "a PNG or a JPEG or another kind that firn reads; convert it to PNG", error);
}

bool bitmap_decode(Bytes bytes, Bitmap *bitmap, firn_error *error) {
    *bitmap = (Bitmap){};
    if (decode_texture(bytes, bitmap, error)) return true;
    free(bitmap->rgba);
    *bitmap = (Bitmap){};
    return false;
}

bool bitmap_read(const char *path, Bitmap *bitmap, firn_error *error) {
    Bytes bytes;
    bool ok = file_read(path, &bytes, error) && bitmap_decode(bytes, bitmap, error);
    bytes_free(&bytes);
    return ok;
}

static bool decode_radiance(Bytes bytes, RadianceMap *map, firn_error *error) {
    if (has_magic(bytes, "#?")) return decode_hdr(bytes, map, error);
    if (has_magic(bytes, "v/1\x01")) return decode_exr(bytes, map, error);
    if (has_magic(bytes, "PF") || has_magic(bytes, "Pf")) return decode_pfm(bytes, map, error);
    return refuse_format(bytes, "a Radiance .hdr, an OpenEXR or a PFM file", error);
}

bool radiance_map_read(const char *path, RadianceMap *map, firn_error *error) {
    *map = (RadianceMap){};
    Bytes bytes;
    bool ok = file_read(path, &bytes, error) && decode_radiance(bytes, map, error);
    bytes_free(&bytes);
    if (!ok) {
        free(map->rgb);
        *map = (RadianceMap){};
        return false;
    }
    size_t count = 3 * (size_t)map->width * map->height;
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) map->rgb[i] = map->rgb[i] > 0 ? fminf(map->rgb[i], BRIGHTEST_TEXEL) : 0;
    return true;
}
