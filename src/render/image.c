// A picture's life, and the files that it is saved in.
#include "render/image.h"

#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "formats/image/image.h"
#include "render/display.h"
#include "render/ids.h"

firn_image *image_create(const firn_settings *settings, uint32_t width, uint32_t height, firn_error *error) {
    firn_image *image;
    if (!ALLOCATE(image, 1, error)) return nullptr;
    *image = (firn_image){.width = width,
                          .height = height,
                          .mode = settings->mode,
                          .denoise = settings->denoise == FIRN_AUTO && settings->mode == FIRN_MODE_REALTIME
                                         ? FIRN_OFF
                                         : settings->denoise,
                          .exposure = settings->exposure,
                          .time_of_day = settings->time_of_day,
                          .tonemap = settings->tonemap,
                          .transparent = settings->transparent,
                          .noisy_alpha = settings->transparent && settings->ground,
                          .aov = settings->aov,
                          .stats = {.width = width, .height = height}};
    bool guided =
        image->aov || (mode_shows_light(image->mode) && (image->denoise != FIRN_OFF || isnan(image->exposure)));
    if (ALLOCATE(image->rgba, 4 * image_pixel_count(image), error) &&
        (!guided || ALLOCATE(image->guides, GUIDE_FLOATS * image_pixel_count(image), error)))
        return image;
    firn_image_free(image);
    error_prefix(error, "a picture of %ux%u", width, height);
    return nullptr;
}

void firn_image_free(firn_image *image) {
    if (!image) return;
    free(image->rgba);
    free(image->guides);
    free(image->ids);
    free(image->shard);
    free(image);
}

firn_image *image_finish(firn_image *image, firn_error *error) {
    if (!image || image->denoise != FIRN_ON || firn_image_denoise(image, error)) return image;
    firn_image_free(image);
    return nullptr;
}

bool firn_image_denoise(firn_image *image, firn_error *error) {
    if (!image) return error_missing(error, "image");
    if (image->denoised || !mode_shows_light(image->mode)) return true;
    if (!image->guides) return error_set(error, "cannot denoise a picture that was rendered with denoising off");
    return image->denoised = image_denoise(image, error);
}

const float *firn_image_pixels(const firn_image *image) { return image ? image->rgba : nullptr; }

firn_stats firn_image_stats(const firn_image *image) {
    firn_stats stats = image ? image->stats : (firn_stats){};
    stats.host_bytes = system_memory_peak();
    return stats;
}

static bool write_png(FILE *stream, const firn_image *image, firn_error *error) {
    Bitmap bitmap;
    bool ok = display_bitmap(image, true, &bitmap, error) && png_write(stream, &bitmap, image->transparent, error);
    free(bitmap.rgba);
    return ok;
}

static bool write_jpeg(FILE *stream, const firn_image *image, firn_error *error) {
    Bitmap bitmap;
    bool ok = display_bitmap(image, false, &bitmap, error) && jpeg_write(stream, &bitmap, error);
    free(bitmap.rgba);
    return ok;
}

static bool write_webp(FILE *stream, const firn_image *image, firn_error *error) {
    Bitmap bitmap;
    bool ok = display_bitmap(image, true, &bitmap, error) && webp_write(stream, &bitmap, image->transparent, error);
    free(bitmap.rgba);
    return ok;
}

size_t image_channels(const firn_image *image, bool all, Channel channels[static MOST_CHANNELS]) {
    static const struct {
        uint32_t layer; // A firn_aov, or 0 where only a shard has it.
        const char *name;
        size_t guide;
    } LAYERS[] = {{FIRN_AOV_ALBEDO, "albedo.R", GUIDE_ALBEDO},     {FIRN_AOV_ALBEDO, "albedo.G", GUIDE_ALBEDO + 1},
                  {FIRN_AOV_ALBEDO, "albedo.B", GUIDE_ALBEDO + 2}, {FIRN_AOV_NORMAL, "normal.X", GUIDE_NORMAL},
                  {FIRN_AOV_NORMAL, "normal.Y", GUIDE_NORMAL + 1}, {FIRN_AOV_NORMAL, "normal.Z", GUIDE_NORMAL + 2},
                  {FIRN_AOV_DEPTH, "depth.Z", GUIDE_DEPTH},        {0, "coverage", GUIDE_COVERAGE}};
    static const char *const COLORS[] = {"R", "G", "B", "A"};
    size_t count = all || image->transparent ? 4 : 3;
    for (size_t i = 0; i < count; i++) channels[i] = (Channel){COLORS[i], image->rgba + i, 4};
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++)
        if (all || image->aov & LAYERS[i].layer)
            channels[count++] = (Channel){LAYERS[i].name, image->guides + LAYERS[i].guide, GUIDE_FLOATS};
    if (image->ids) {
        channels[count++] = (Channel){"id.object", image->ids + ID_OBJECT, ID_FLOATS};
        channels[count++] = (Channel){"id.material", image->ids + ID_MATERIAL, ID_FLOATS};
    }
    return count;
}

static bool write_exr(FILE *stream, const firn_image *image, firn_error *error) {
    Channel channels[MOST_CHANNELS];
    size_t count = image_channels(image, image->shard, channels);
    return exr_write(stream, image->width, image->height, channels, count, image->shard, error);
}

static bool write_pfm(FILE *stream, const firn_image *image, firn_error *error) {
    return pfm_write(stream, image->width, image->height, image->rgba, 4, error);
}

typedef struct {
    const char *extension;
    bool (*write)(FILE *stream, const firn_image *image, firn_error *error);
    bool display, alpha, layers;
} Format;

static const Format FORMATS[] = {
    {".png", write_png, .display = true, .alpha = true},
    {".jpg", write_jpeg, .display = true},
    {".jpeg", write_jpeg, .display = true},
    {".webp", write_webp, .display = true, .alpha = true},
    {".exr", write_exr, .alpha = true, .layers = true},
    {".pfm", write_pfm, .display = false},
};

static const Format *find_format(const char *path, firn_error *error) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (path_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
    error_set(error, "%s: a picture's name must end in .png, .jpg, .webp, .exr or .pfm", path);
    return nullptr;
}

bool firn_settings_suit_output(firn_settings *settings, const char *path, firn_error *error) {
    const Format *format = find_format(path, error);
    if (!format) return false;
    if (settings->aov && !format->layers) return error_set(error, "%s: --aov needs an .exr file", path);
    if (format->write == write_webp && (settings->size[0] > WEBP_MOST_SIZE || settings->size[1] > WEBP_MOST_SIZE))
        return error_set(error, "%s: WebP holds at most %d pixels a side", path, WEBP_MOST_SIZE);
    if (settings->transparent && !format->alpha)
        warning("%s: the format has no alpha, so the background is black", path);
    if (format->display) return true;
    if (settings->denoise == FIRN_AUTO) settings->denoise = FIRN_OFF;
    settings->exposure = 0;
    settings->glare = true;
    return true;
}

// A copy that shares the guides. Where denoising fails, the samples are still worth saving, so this only warns.
static float *denoised_pixels(firn_image *image) {
    firn_error error;
    firn_image copy = *image;
    copy.rgba = memory_copy(image->rgba, image_pixel_count(image), 4 * sizeof *copy.rgba, &error);
    if (copy.rgba && image_denoise(&copy, &error)) {
        image->stats = copy.stats;
        return copy.rgba;
    }
    warning("%s; the picture is saved with its noise", error.message);
    free(copy.rgba);
    return nullptr;
}

bool firn_image_save(firn_image *image, const char *path, firn_error *error) {
    if (!image) return error_missing(error, "image");
    const Format *format = find_format(path, error);
    if (!format || (image->denoise == FIRN_ON && !firn_image_denoise(image, error))) return false;
    bool denoises = format->display && image->denoise == FIRN_AUTO && !image->denoised;
    float *denoised = denoises ? denoised_pixels(image) : nullptr;
    firn_image shown = *image;
    if (denoised) shown.rgba = denoised;

    double start = system_seconds();
    Output output;
    bool ok =
        output_open(&output, path, error) && output_close(&output, format->write(output.stream, &shown, error), error);
    image->stats.seconds.write += system_seconds() - start;
    free(denoised);
    return ok || error_prefix(error, "%s", path);
}
