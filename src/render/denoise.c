// Open Image Denoise. It is 50 MB, so it is loaded when a picture first needs it.
#include <OpenImageDenoise/oidn.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"
#include "render/color.h"
#include "render/exposure.h"

static const int MOST_MEGABYTES = 400; // Beyond this it works in tiles.
static const uint32_t PREVIEW_SPP = 8; // Below this, the full network would take longer than the samples did.

// clang-format off
#define FUNCTIONS(X) \
    X(NewDevice) X(SetDeviceBool) X(CommitDevice) X(GetDeviceError) X(ReleaseDevice) X(NewFilter) \
    X(SetSharedFilterImage) X(SetFilterBool) X(SetFilterInt) X(SetFilterFloat) X(CommitFilter) X(ExecuteFilter) \
    X(ReleaseFilter)
// clang-format on

typedef struct {
#define DECLARE(name) typeof(oidn##name) *name;
    FUNCTIONS(DECLARE)
} Oidn;

static bool load_oidn(Oidn *oidn, firn_error *error) {
    void *library = library_open(FIRN_DENOISER, error);
    if (!library) return false;
#define LOAD(name)                                                                                                     \
    oidn->name = library_symbol(library, "oidn" #name);                                                                \
    if (!oidn->name) return error_set(error, "%s lacks oidn%s", FIRN_DENOISER, #name);
    FUNCTIONS(LOAD)
    return true;
}

typedef struct {
    float *values;
    size_t stride; // In floats.
    OIDNFormat format;
} Layer;

typedef struct {
    Oidn oidn;
    OIDNDevice device;
    firn_image *image;
} Denoiser;

static void attach(const Denoiser *denoiser, OIDNFilter filter, const char *name, Layer layer) {
    denoiser->oidn.SetSharedFilterImage(filter, name, layer.values, layer.format, denoiser->image->width,
                                        denoiser->image->height, 0, layer.stride * sizeof(float), 0);
}

// Releases the filter.
static void run_filter(const Denoiser *denoiser, OIDNFilter filter, OIDNQuality quality, Layer output) {
    attach(denoiser, filter, "output", output);
    denoiser->oidn.SetFilterInt(filter, "quality", (int)quality);
    denoiser->oidn.SetFilterInt(filter, "maxMemoryMB", MOST_MEGABYTES);
    denoiser->oidn.CommitFilter(filter);
    denoiser->oidn.ExecuteFilter(filter);
    denoiser->oidn.ReleaseFilter(filter);
}

// Behind glass and blended alpha the guides carry the picture's own noise, which the network would keep as detail.
// Such pixels show by their short normals: their rays met different things, or the sky.
static bool has_noisy_guides(const firn_image *image) {
    const float short_normal = 0.6f, tolerated_share = 0.03f;
    size_t covered = 0, mixed = 0;
    for (size_t i = 0; i < image_pixel_count(image); i++) {
        const float *guides = &image->guides[GUIDE_FLOATS * i];
        Color normal = color_load(&guides[GUIDE_NORMAL]);
        covered += guides[GUIDE_COVERAGE] > 0;
        mixed += guides[GUIDE_COVERAGE] > 0 && color_dot(normal, normal) < short_normal * short_normal;
    }
    return mixed > tolerated_share * covered;
}

static void clean_guide(const Denoiser *denoiser, const char *name, Layer *guide, float *cleaned) {
    OIDNFilter filter = denoiser->oidn.NewFilter(denoiser->device, "RT");
    attach(denoiser, filter, name, *guide);
    *guide = (Layer){cleaned, 3, OIDN_FORMAT_FLOAT3};
    run_filter(denoiser, filter, OIDN_QUALITY_FAST, *guide);
}

// The network leaves a faint haze where there was nothing, and solid parts not quite solid.
static void clean_alpha(const Denoiser *denoiser) {
    const float haze = 0.015f;
    Layer alpha = {denoiser->image->rgba + 3, 4, OIDN_FORMAT_FLOAT};
    OIDNFilter filter = denoiser->oidn.NewFilter(denoiser->device, "RT");
    attach(denoiser, filter, "color", alpha);
    run_filter(denoiser, filter, OIDN_QUALITY_BALANCED, alpha);
    for (size_t i = 0; i < image_pixel_count(denoiser->image); i++)
        alpha.values[4 * i] = clamped((alpha.values[4 * i] - haze) / (1 - 2 * haze), 0, 1);
}

static bool filter_picture(const Denoiser *denoiser, firn_error *error) {
    const firn_image *image = denoiser->image;
    Layer color = {image->rgba, 4, OIDN_FORMAT_FLOAT3};
    Layer albedo = {image->guides + GUIDE_ALBEDO, GUIDE_FLOATS, OIDN_FORMAT_FLOAT3};
    Layer normal = {image->guides + GUIDE_NORMAL, GUIDE_FLOATS, OIDN_FORMAT_FLOAT3};
    bool preview = image->stats.spp < PREVIEW_SPP;
    float *cleaned = nullptr;
    if (!preview && has_noisy_guides(image)) {
        if (!ALLOCATE(cleaned, 6 * image_pixel_count(image), error)) return false;
        clean_guide(denoiser, "albedo", &albedo, cleaned);
        clean_guide(denoiser, "normal", &normal, cleaned + 3 * image_pixel_count(image));
    }
    OIDNFilter filter = denoiser->oidn.NewFilter(denoiser->device, "RT");
    attach(denoiser, filter, "color", color);
    attach(denoiser, filter, "albedo", albedo);
    attach(denoiser, filter, "normal", normal);
    denoiser->oidn.SetFilterBool(filter, "hdr", true);
    denoiser->oidn.SetFilterFloat(filter, "inputScale", exposure_meter(image));
    run_filter(denoiser, filter, preview ? OIDN_QUALITY_FAST : OIDN_QUALITY_HIGH, color);
    free(cleaned);
    if (image->noisy_alpha) clean_alpha(denoiser);
    return true;
}

// The library's calls do nothing with the null handle of an earlier failure, and it keeps the first error.
static bool denoise(firn_image *image, firn_error *error) {
    Denoiser denoiser = {.image = image};
    if (!load_oidn(&denoiser.oidn, error)) return false;
    const Oidn *oidn = &denoiser.oidn;
    denoiser.device = oidn->NewDevice(OIDN_DEVICE_TYPE_CPU);
    oidn->SetDeviceBool(denoiser.device, "setAffinity", false); // Pinned threads would fight other programs for cores.
    oidn->CommitDevice(denoiser.device);
    const char *message;
    bool ok = filter_picture(&denoiser, error) &&
              (oidn->GetDeviceError(denoiser.device, &message) == OIDN_ERROR_NONE || error_set(error, "%s", message));
    oidn->ReleaseDevice(denoiser.device);
    return ok;
}

bool image_denoise(firn_image *image, firn_error *error) {
    if (!mode_shows_light(image->mode)) return true;
    double start = system_seconds();
    bool ok = denoise(image, error) || error_prefix(error, "cannot denoise");
    image->stats.seconds.denoise += system_seconds() - start;
    return ok;
}
