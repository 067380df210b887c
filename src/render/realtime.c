#include "render/realtime.h"

#include "base/system.h"

// Enough for edges to be smooth and for the denoiser to settle.
enum { DEFAULT_FRAMES = 16 };

bool realtime_run(Stage *stage, const firn_settings *settings, uint32_t *frames, firn_error *error) {
    bool timed = !isnan(settings->time);
    uint32_t most = settings->spp > 0 ? settings->spp : timed ? UINT32_MAX : DEFAULT_FRAMES;
    double start = system_seconds(), fraction = 0;
    for (*frames = 0; fraction < 1;) {
        if (!stage->calls->frame(stage, *frames == 0, error)) return false;
        fraction = fmax((double)++*frames / most, timed ? (system_seconds() - start) / settings->time : 0);
        if (settings->progress && !settings->progress(fmin(fraction, 1), *frames, settings->progress_user)) break;
    }
    return stage->calls->finish(stage, error);
}
