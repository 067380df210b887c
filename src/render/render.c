// A render from start to end: files -> scene -> packed scene -> device -> film -> image. This is the part from the
// scene on.
#include <stdio.h>

#include "base/system.h"
#include "render/image.h"
#include "render/realtime.h"
#include "render/schedule.h"
#include "render/shot.h"

static_assert(sizeof(Guide) == GUIDE_FLOATS * sizeof(float) && offsetof(Guide, normal) == GUIDE_NORMAL * sizeof(float));

static bool expose(const Shot *shot, const firn_settings *settings, firn_image *image, firn_error *error) {
    Stage *stage = shot->stage;
    firn_stats *stats = &image->stats;
    double start = system_seconds();
    uvec2 size = uvec2(image->width, image->height);
    bool ok = settings->mode == FIRN_MODE_REALTIME
                  ? realtime_run(stage, settings, &stats->spp, error)
                  : schedule_run(stage, size, goal_from(settings), settings, &stats->spp, error);
    ok = ok && stage->calls->read(stage, (vec4 *)image->rgba, (Guide *)image->guides, error);
    stats->seconds.render = system_seconds() - start;
    stats->seconds.compile = stage->compile_seconds;
    stats->tracer = stage->tracer;
    stats->rays = stage->rays;
    stats->device_bytes = stage->device_bytes;
    return ok;
}

firn_image *firn_render(firn_device *device, const firn_scene *scene, const firn_settings *settings,
                        firn_error *error) {
    const firn_settings defaults = firn_settings_default();
    if (!settings) settings = &defaults;
    double start = system_seconds();
    Shot shot;
    firn_image *image = nullptr;
    if (shot_begin(&shot, device, scene, settings, error))
        image = image_create(settings, shot.view.width, shot.view.height, error);
    double ready = system_seconds();
    bool ok = image && expose(&shot, settings, image, error);
    shot_end(&shot); // Before the denoiser takes its memory.
    if (!ok || (settings->denoise == FIRN_ON && !image_denoise(image, error))) {
        firn_image_free(image);
        return nullptr;
    }
    snprintf(image->stats.device, sizeof image->stats.device, "%s", device->name);
    image->stats.seconds.build = ready - start - image->stats.seconds.compile;
    return image;
}
