// WebP through libwebp.
#include <webp/decode.h>
#include <webp/encode.h>

#include "base/error.h"
#include "formats/image/codecs.h"

static const float QUALITY = 95;

static_assert(WEBP_MOST_SIZE == WEBP_MAX_DIMENSION);

bool decode_webp(Bytes bytes, Bitmap *bitmap, firn_error *error) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes.data, bytes.size, &features) != VP8_STATUS_OK)
        return error_set(error, "WebP: the header is damaged or truncated");
    if (features.has_animation) return error_set(error, "WebP: it is an animation");
    if (!bitmap_allocate(bitmap, features.width, features.height, error)) return false;
    size_t row = 4 * (size_t)bitmap->width;
    return WebPDecodeRGBAInto(bytes.data, bytes.size, bitmap->rgba, row * bitmap->height, (int)row) ||
           error_set(error, "WebP: the file is damaged or truncated");
}

static int write_piece(const uint8_t *data, size_t size, const WebPPicture *picture) {
    return stream_write(picture->custom_ptr, data, size, picture->user_data);
}

bool webp_write(FILE *stream, const Bitmap *bitmap, bool alpha, firn_error *error) {
    if (bitmap->width > WEBP_MOST_SIZE || bitmap->height > WEBP_MOST_SIZE)
        return error_set(error, "WebP holds at most %d pixels a side", WEBP_MOST_SIZE);
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, QUALITY) || !WebPPictureInit(&picture))
        return error_set(error, "WebP: the library is of another version");
    config.use_sharp_yuv = true; // Colour is stored at half resolution; this keeps its edges clean.
    picture.use_argb = true;
    picture.width = (int)bitmap->width;
    picture.height = (int)bitmap->height;
    picture.writer = write_piece;
    picture.custom_ptr = stream;
    picture.user_data = error;
    bool ok = (alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX)(&picture, bitmap->rgba, 4 * picture.width) &&
              WebPEncode(&config, &picture);
    if (!ok && picture.error_code != VP8_ENC_ERROR_BAD_WRITE)
        error_set(error, "WebP: the picture is too large to encode");
    WebPPictureFree(&picture);
    return ok;
}
