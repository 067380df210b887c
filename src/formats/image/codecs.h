// The decoders that image.c chooses among. After a failure, it frees whatever they allocated.
#pragma once

#include "formats/image/image.h"

// Both refuse a size of zero or past the limit.
[[nodiscard]] bool bitmap_allocate(Bitmap *bitmap, int64_t width, int64_t height, firn_error *error);
// `room` is the most texels that the file could hold, so that a few bytes cannot claim gigabytes.
[[nodiscard]] bool radiance_map_allocate(RadianceMap *map, int64_t width, int64_t height, double room,
                                         firn_error *error);

[[nodiscard]] bool decode_png(Bytes bytes, Bitmap *bitmap, firn_error *error);
[[nodiscard]] bool decode_jpeg(Bytes bytes, Bitmap *bitmap, firn_error *error);
[[nodiscard]] bool decode_webp(Bytes bytes, Bitmap *bitmap, firn_error *error);
// `type` is SDL_image's name for the format.
[[nodiscard]] bool decode_with_sdl(Bytes bytes, const char *type, Bitmap *bitmap, firn_error *error);

[[nodiscard]] bool decode_exr(Bytes bytes, RadianceMap *map, firn_error *error);
// These two parse text, and need the zero byte that file_read puts after a file.
[[nodiscard]] bool decode_hdr(Bytes bytes, RadianceMap *map, firn_error *error);
[[nodiscard]] bool decode_pfm(Bytes bytes, RadianceMap *map, firn_error *error);
