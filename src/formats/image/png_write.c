// Writes PNG through libpng, which reports a failure by a long jump.
#include <png.h>
#include <zlib.h>

#include "base/error.h"
#include "formats/image/image.h"

static void on_error(png_struct *png, const char *message) {
    error_set(png_get_error_ptr(png), "PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_struct *, const char *) {}

static bool write_rows(png_struct *png, png_info *info, const Bitmap *bitmap, bool alpha) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_IHDR(png, info, bitmap->width, bitmap->height, 8, alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // On rendered pictures these are several times as fast as the defaults, for a few percent in size.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    if (!alpha) png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < bitmap->height; y++) png_write_row(png, &bitmap->rgba[4 * y * bitmap->width]);
    png_write_end(png, nullptr);
    return true;
}

static void put_bytes(png_struct *png, png_byte *data, size_t size) {
    firn_error cause;
    if (!stream_write(png_get_io_ptr(png), data, size, &cause)) png_error(png, cause.message);
}

bool png_write(FILE *stream, const Bitmap *bitmap, bool alpha, firn_error *error) {
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    png_set_write_fn(png, stream, put_bytes, nullptr);
    bool ok = info ? write_rows(png, info, bitmap, alpha) : error_set(error, "PNG: out of memory");
    png_destroy_write_struct(&png, &info);
    return ok;
}
