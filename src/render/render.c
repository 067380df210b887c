// A render from start to end: files -> scene -> packed scene -> device -> film -> image. This is the part from the
// scene on.
#include "base/system.h"
#include "render/image.h"
#include "render/schedule.h"
#include "render/shot.h"

firn_image *firn_render(firn_device *device, const firn_scene *scene, const firn_settings *settings, firn_error *error) {
    const firn_settings defaults = firn_settings_default();
    if (!settings) settings = &defaults;
    Shot shot;
    uint32_t spp;
    bool ok = shot_begin(&shot, device, scene, settings, error);
    double start = system_seconds();
    ok = ok && schedule_run(shot.stage, shot.packed->world.camera.size, goal_from(settings), settings, &spp, error);
    firn_image *image = ok ? shot_image(&shot, settings, spp, error) : nullptr;
    if (image) image->stats.seconds.render = system_seconds() - start;
    shot_end(&shot); // Before the denoiser takes its memory.
    return image_finish(image, error);
}
