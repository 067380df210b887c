// Open Image Denoise. It is 50 MB, so it is loaded when a picture first needs it.
#include <OpenImageDenoise/oidn.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"
#include "render/exposure.h"

static const int MOST_MEGABYTES = 400; // Beyond this it works in tiles.
static const uint32_t PREVIEW_SPP = 8; // Below this, the full network would take longer than the samples did.

#define FUNCTIONS(X)                                                                                                   \
    X(NewDevice)                                                                                                       \
    X(SetDeviceBool) X(CommitDevice) X(GetDeviceError) X(ReleaseDevice) X(NewFilter) X(SetSharedFilterImage)           \
        X(SetFilterBool) X(SetFilterInt) X(SetFilterFloat) X(CommitFilter) X(ExecuteFilter) X(ReleaseFilter)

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

static void run_filter(const Oidn *oidn, OIDNDevice device, firn_image *image) {
    OIDNFilter filter = oidn->NewFilter(device, "RT");
    if (!filter) return;
    const struct {
        const char *name;
        float *values;
        size_t stride;
    } layers[] = {{"color", image->rgba, 4},
                  {"albedo", image->guides + GUIDE_ALBEDO, GUIDE_FLOATS},
                  {"normal", image->guides + GUIDE_NORMAL, GUIDE_FLOATS},
                  {"output", image->rgba, 4}};
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        oidn->SetSharedFilterImage(filter, layers[i].name, layers[i].values, OIDN_FORMAT_FLOAT3, image->width,
                                   image->height, 0, layers[i].stride * sizeof(float), 0);
    oidn->SetFilterBool(filter, "hdr", true);
    oidn->SetFilterFloat(filter, "inputScale", exposure_meter(image));
    oidn->SetFilterInt(filter, "quality", image->stats.spp < PREVIEW_SPP ? OIDN_QUALITY_FAST : OIDN_QUALITY_HIGH);
    oidn->SetFilterInt(filter, "maxMemoryMB", MOST_MEGABYTES);
    oidn->CommitFilter(filter);
    oidn->ExecuteFilter(filter);
    oidn->ReleaseFilter(filter);
}

static bool denoise(firn_image *image, firn_error *error) {
    Oidn oidn;
    if (!load_oidn(&oidn, error)) return false;
    OIDNDevice device = oidn.NewDevice(OIDN_DEVICE_TYPE_CPU);
    if (device) {
        oidn.SetDeviceBool(device, "setAffinity", false); // Pinned threads would fight other programs for their cores.
        oidn.CommitDevice(device);
        run_filter(&oidn, device, image);
    }
    const char *message;
    bool ok = oidn.GetDeviceError(device, &message) == OIDN_ERROR_NONE || error_set(error, "%s", message);
    if (device) oidn.ReleaseDevice(device);
    return ok;
}

bool image_denoise(firn_image *image, firn_error *error) {
    if (image->mode != FIRN_MODE_PATH) return true;
    double start = system_seconds();
    bool ok = denoise(image, error) || error_prefix(error, "cannot denoise");
    image->stats.seconds.denoise += system_seconds() - start;
    return ok;
}
