// Open Image Denoise. It is 50 MB, so it is loaded when a picture first needs it.
#include <OpenImageDenoise/oidn.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"
#include "render/color.h"
#include "render/exposure.h"

static const int MOST_MEGABYTES = 400;         // Beyond this it works in tiles.
static const uint32_t PREVIEW_SPP = 8;         // Below this, the full network would take longer than the samples did.
static const size_t MOST_GPU_PIXELS = 1 << 25; // 7680x4320

// clang-format off
#define FUNCTIONS(X) \
    X(NewDevice) X(GetDeviceInt) X(SetDeviceBool) X(CommitDevice) X(GetDeviceError) X(NewBuffer) \
    X(NewSharedBuffer) X(WriteBuffer) X(ReadBuffer) X(ReleaseBuffer) X(NewFilter) X(SetFilterImage) \
    X(SetFilterBool) X(SetFilterInt) X(SetFilterFloat) X(CommitFilter) X(ExecuteFilter) X(ReleaseFilter)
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
    OIDNBuffer buffer;
    size_t offset, stride; // In floats.
    OIDNFormat format;
} Layer;

typedef struct {
    Oidn oidn;
    OIDNDevice device;
    bool on_cpu;
    firn_image *image;
    OIDNBuffer rgba, guides;
} Denoiser;

static size_t layer_bytes(const firn_image *image, size_t floats) {
    return image_pixel_count(image) * floats * sizeof(float);
}

// The CPU works on the picture where it lies, and a GPU on a copy.
static OIDNBuffer lend(const Denoiser *denoiser, float *values, size_t floats_a_pixel) {
    size_t size = layer_bytes(denoiser->image, floats_a_pixel);
    if (denoiser->on_cpu) return denoiser->oidn.NewSharedBuffer(denoiser->device, values, size);
    OIDNBuffer buffer = denoiser->oidn.NewBuffer(denoiser->device, size);
    denoiser->oidn.WriteBuffer(buffer, 0, size, values);
    return buffer;
}

static void attach(const Denoiser *denoiser, OIDNFilter filter, const char *name, Layer layer) {
    denoiser->oidn.SetFilterImage(filter, name, layer.buffer, layer.format, denoiser->image->width,
                                  denoiser->image->height, layer.offset * sizeof(float), layer.stride * sizeof(float),
                                  0);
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

static void clean_guide(const Denoiser *denoiser, const char *name, Layer *guide, Layer cleaned) {
    OIDNFilter filter = denoiser->oidn.NewFilter(denoiser->device, "RT");
    attach(denoiser, filter, name, *guide);
    *guide = cleaned;
    run_filter(denoiser, filter, OIDN_QUALITY_FAST, *guide);
}

static void filter_alpha(const Denoiser *denoiser) {
    Layer alpha = {denoiser->rgba, 3, 4, OIDN_FORMAT_FLOAT};
    OIDNFilter filter = denoiser->oidn.NewFilter(denoiser->device, "RT");
    attach(denoiser, filter, "color", alpha);
    run_filter(denoiser, filter, OIDN_QUALITY_BALANCED, alpha);
}

// The network leaves a faint haze where there was nothing, and solid parts not quite solid.
static void clear_haze(firn_image *image) {
    const float haze = 0.015f;
    for (size_t i = 0; i < image_pixel_count(image); i++)
        image->rgba[4 * i + 3] = clamped((image->rgba[4 * i + 3] - haze) / (1 - 2 * haze), 0, 1);
}

static void filter_color(const Denoiser *denoiser) {
    const firn_image *image = denoiser->image;
    Layer color = {denoiser->rgba, 0, 4, OIDN_FORMAT_FLOAT3};
    Layer albedo = {denoiser->guides, GUIDE_ALBEDO, GUIDE_FLOATS, OIDN_FORMAT_FLOAT3};
    Layer normal = {denoiser->guides, GUIDE_NORMAL, GUIDE_FLOATS, OIDN_FORMAT_FLOAT3};
    bool preview = image->stats.spp < PREVIEW_SPP;
    OIDNBuffer cleaned = nullptr;
    if (!preview && has_noisy_guides(image)) {
        cleaned = denoiser->oidn.NewBuffer(denoiser->device, layer_bytes(image, 6));
        clean_guide(denoiser, "albedo", &albedo, (Layer){cleaned, 0, 3, OIDN_FORMAT_FLOAT3});
        clean_guide(denoiser, "normal", &normal, (Layer){cleaned, 3 * image_pixel_count(image), 3, OIDN_FORMAT_FLOAT3});
    }
    OIDNFilter filter = denoiser->oidn.NewFilter(denoiser->device, "RT");
    attach(denoiser, filter, "color", color);
    attach(denoiser, filter, "albedo", albedo);
    attach(denoiser, filter, "normal", normal);
    denoiser->oidn.SetFilterBool(filter, "hdr", true);
    denoiser->oidn.SetFilterFloat(filter, "inputScale", exposure_meter(image));
    run_filter(denoiser, filter, preview ? OIDN_QUALITY_FAST : OIDN_QUALITY_HIGH, color);
    if (cleaned) denoiser->oidn.ReleaseBuffer(cleaned);
}

static OIDNDevice open_device(const Oidn *oidn, OIDNDeviceType type) {
    OIDNDevice device = oidn->NewDevice(type);
    // Pinned threads would fight other programs for cores.
    if (oidn->GetDeviceInt(device, "type") == OIDN_DEVICE_TYPE_CPU) oidn->SetDeviceBool(device, "setAffinity", false);
    oidn->CommitDevice(device);
    return device;
}

// A picture from a GPU goes to the fastest device that the library has, which is a GPU where it was built for one. A
// poster does not, since all of it would have to be there at once.
//
// Opening a device takes longer than a small picture does, so the process keeps it. It holds only the networks' weights
// between pictures, and threads take turns on it.
static void choose_device(Denoiser *denoiser) {
    static OIDNDevice kept[2];
    bool suits_gpu = denoiser->image->stats.device_bytes > 0 && image_pixel_count(denoiser->image) <= MOST_GPU_PIXELS;
#pragma omp critical(denoiser)
    {
        if (!kept[suits_gpu])
            kept[suits_gpu] = open_device(&denoiser->oidn, suits_gpu ? OIDN_DEVICE_TYPE_DEFAULT : OIDN_DEVICE_TYPE_CPU);
        denoiser->device = kept[suits_gpu];
    }
    denoiser->on_cpu = denoiser->oidn.GetDeviceInt(denoiser->device, "type") == OIDN_DEVICE_TYPE_CPU;
}

// The library's calls do nothing with the null handle of an earlier failure, and it keeps the first error.
static bool denoise(firn_image *image, firn_error *error) {
    Denoiser denoiser = {.image = image};
    if (!load_oidn(&denoiser.oidn, error)) return false;
    const Oidn *oidn = &denoiser.oidn;
    choose_device(&denoiser);
    denoiser.rgba = lend(&denoiser, image->rgba, 4);
    denoiser.guides = lend(&denoiser, image->guides, GUIDE_FLOATS);
    filter_color(&denoiser);
    if (image->noisy_alpha) filter_alpha(&denoiser);
    const char *message;
    bool ok = oidn->GetDeviceError(denoiser.device, &message) == OIDN_ERROR_NONE || error_set(error, "%s", message);
    if (ok && !denoiser.on_cpu) oidn->ReadBuffer(denoiser.rgba, 0, layer_bytes(image, 4), image->rgba);
    if (ok && image->noisy_alpha) clear_haze(image);
    oidn->ReleaseBuffer(denoiser.rgba);
    oidn->ReleaseBuffer(denoiser.guides);
    return ok;
}

bool image_denoise(firn_image *image, firn_error *error) {
    if (!mode_shows_light(image->mode)) return true;
    double start = system_seconds();
    bool ok = denoise(image, error) || error_prefix(error, "cannot denoise");
    image->stats.seconds.denoise += system_seconds() - start;
    return ok;
}
