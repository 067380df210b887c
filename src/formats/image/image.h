// Image files: textures and environment maps in, pictures out. Everything here is thread-safe. Messages give the cause
// alone; the caller adds the file's name.
#pragma once

#include "base/file.h"
#include "scene/environment.h"
#include "scene/scene.h"

// PNG, JPEG, WebP, TGA, BMP, TIFF, GIF or PCX, told apart by their first bytes. Gamma and colour profiles are ignored,
// as glTF asks. The caller frees `rgba`.
[[nodiscard]] bool bitmap_decode(Bytes bytes, Bitmap *bitmap, firn_error *error);
[[nodiscard]] bool bitmap_read(const char *path, Bitmap *bitmap, firn_error *error);

// A Radiance .hdr, an OpenEXR or a PFM file, told apart by their first bytes. Negative and NaN texels become zero, and
// infinite ones large. The caller frees `rgb`.
[[nodiscard]] bool radiance_map_read(const char *path, RadianceMap *map, firn_error *error);

// sRGB. Alpha, which is not premultiplied, is stored only if `alpha` is set.
[[nodiscard]] bool png_write(FILE *stream, const Bitmap *bitmap, bool alpha, firn_error *error);
// Quality 95, with colour at full resolution. Alpha is dropped.
[[nodiscard]] bool jpeg_write(FILE *stream, const Bitmap *bitmap, firn_error *error);

enum { WEBP_MOST_SIZE = 16383 };
// Lossy at quality 95, with exact alpha if `alpha` is set.
[[nodiscard]] bool webp_write(FILE *stream, const Bitmap *bitmap, bool alpha, firn_error *error);

// One float of each pixel, top row first: pixel i is at values[i * stride].
typedef struct {
    const char *name; // "R", "A", "albedo.G"...
    float *values;
    size_t stride;
} Channel;

// 32-bit floats with ZIP compression. The channels may come in any order. A `note` becomes the attribute "firn".
[[nodiscard]] bool exr_write(FILE *stream, uint32_t width, uint32_t height, const Channel *channels, size_t count,
                             const char *note, firn_error *error);
// Needs only the start of the file. The note is empty where there is none.
[[nodiscard]] bool exr_read_note(Bytes bytes, char *note, size_t capacity, uint32_t size[static 2], firn_error *error);
// Refuses a file of another size, or without one of the channels.
[[nodiscard]] bool exr_read_channels(Bytes bytes, uint32_t width, uint32_t height, const Channel *channels,
                                     size_t count, firn_error *error);
// Pixel i, counted from the top row, has its red, green and blue at rgb[i * stride].
[[nodiscard]] bool pfm_write(FILE *stream, uint32_t width, uint32_t height, const float *rgb, size_t stride,
                             firn_error *error);
