// JPEG through libjpeg-turbo's TurboJPEG interface.
#include <string.h>
#include <turbojpeg.h>

#include "base/error.h"
#include "formats/image/codecs.h"

enum {
    QUALITY = 95,
    MOST_SCANS = 500,             // Each scan of a progressive file costs a pass over the whole image.
    MOST_TEXELS_PER_BYTE = 8 * 64 // A block of 8x8 texels takes at least one bit.
};

static bool report(tjhandle codec, firn_error *error) { return error_set(error, "JPEG: %s", tj3GetErrorStr(codec)); }

// Cameras and editors leave stray bytes between markers, which draw a warning and do no harm. A missing end does.
static bool is_usable(tjhandle codec, int status, firn_error *error) {
    if (status == 0) return true;
    if (strcasestr(tj3GetErrorStr(codec), "premature end")) return error_set(error, "JPEG: the file is truncated");
    return tj3GetErrorCode(codec) == TJERR_WARNING || report(codec, error);
}

// JPEG files hold their inks inverted, as Photoshop writes them: 255 is no ink.
static void inks_to_rgba(Bitmap *bitmap) {
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++) {
        uint8_t *texel = &bitmap->rgba[4 * i];
        for (int k = 0; k < 3; k++) texel[k] = (texel[k] * texel[3] + 127) / 255;
        texel[3] = 255;
    }
}

static bool decompress(tjhandle codec, Bytes bytes, Bitmap *bitmap, firn_error *error) {
    tj3Set(codec, TJPARAM_SCANLIMIT, MOST_SCANS);
    if (!is_usable(codec, tj3DecompressHeader(codec, bytes.data, bytes.size), error)) return false;
    int64_t width = tj3Get(codec, TJPARAM_JPEGWIDTH), height = tj3Get(codec, TJPARAM_JPEGHEIGHT);
    if (!tj3Get(codec, TJPARAM_ARITHMETIC) && width * height / MOST_TEXELS_PER_BYTE > (int64_t)bytes.size)
        return error_set(error, "JPEG: the file is truncated");

    int space = tj3Get(codec, TJPARAM_COLORSPACE);
    int layout = space == TJCS_CMYK || space == TJCS_YCCK ? TJPF_CMYK : TJPF_RGBA;
    if (!bitmap_allocate(bitmap, width, height, error) ||
        !is_usable(codec, tj3Decompress8(codec, bytes.data, bytes.size, bitmap->rgba, 0, layout), error))
        return false;
    if (layout == TJPF_CMYK) inks_to_rgba(bitmap);
    return true;
}

bool decode_jpeg(Bytes bytes, Bitmap *bitmap, firn_error *error) {
    tjhandle codec = tj3Init(TJINIT_DECOMPRESS);
    if (!codec) return report(codec, error);
    bool ok = decompress(codec, bytes, bitmap, error);
    tj3Destroy(codec);
    return ok;
}

bool jpeg_write(FILE *stream, const Bitmap *bitmap, firn_error *error) {
    tjhandle codec = tj3Init(TJINIT_COMPRESS);
    if (!codec) return report(codec, error);
    tj3Set(codec, TJPARAM_QUALITY, QUALITY);
    tj3Set(codec, TJPARAM_SUBSAMP, TJSAMP_444);
    uint8_t *data = nullptr;
    size_t size = 0;
    int status = tj3Compress8(codec, bitmap->rgba, (int)bitmap->width, 0, (int)bitmap->height, TJPF_RGBA, &data, &size);
    bool ok = status == 0 ? stream_write(stream, data, size, error) : report(codec, error);
    tj3Free(data);
    tj3Destroy(codec);
    return ok;
}
