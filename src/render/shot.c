#include "render/shot.h"

#include "base/error.h"
#include "render/lighting.h"
#include "render/schedule.h"
#include "render/settings.h"

bool shot_begin(Shot *shot, firn_device *device, const firn_scene *scene, const firn_settings *settings,
                firn_error *error) {
    *shot = (Shot){};
    if (!device || !scene) return error_missing(error, scene ? "device" : "scene");
    if (settings->mode == FIRN_MODE_SLICE && scene->volumes.count == 0)
        return error_set(error, "the mode \"slice\" shows voxels, and this scene has none");
    if (!settings_check(settings, error) || !view_choose(scene, settings, &shot->view, error) ||
        !lighting_choose(scene, settings, &shot->view, &shot->environment, error))
        return false;
    shot->packed = pack_scene(scene, settings, &shot->view, &shot->environment, error);
    shot->stage = shot->packed ? device->calls->create(device, shot->packed, error) : nullptr;
    uint32_t most_samples = settings->mode == FIRN_MODE_REALTIME ? 1 : goal_from(settings).most_samples;
    return shot->stage && device->calls->restart(shot->stage, most_samples, error);
}

void shot_end(Shot *shot) {
    if (shot->stage) shot->stage->calls->destroy(shot->stage);
    packed_free(shot->packed);
    free(shot->environment.map.rgb);
    *shot = (Shot){};
}
