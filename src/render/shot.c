#include "render/shot.h"

#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "cpu/cpu_device.h"
#include "render/ids.h"
#include "render/image.h"
#include "render/schedule.h"
#include "render/settings.h"
#include "voxel/volume.h"

static_assert(sizeof(Guide) == GUIDE_FLOATS * sizeof(float) && offsetof(Guide, normal) == GUIDE_NORMAL * sizeof(float));

double shot_compile_seconds(const Shot *shot) {
    return shot->earlier_compile_seconds + (shot->stage ? shot->stage->compile_seconds : 0);
}

static void drop_stage(Shot *shot) {
    shot->earlier_compile_seconds = shot_compile_seconds(shot);
    if (shot->stage) shot->stage->calls->destroy(shot->stage);
    shot->stage = nullptr;
}

static void drop_packed(Shot *shot) {
    drop_stage(shot);
    packed_free(shot->packed);
    shot->packed = nullptr;
}

static bool scene_has_changed(const Shot *shot) {
    SceneRevisions now = scene_revisions(shot->scene);
    return memcmp(&now, &shot->revisions, sizeof now) != 0;
}

// A device picks its schedule and its tracer by these kinds of mode.
static bool share_a_stage(firn_mode a, firn_mode b) {
    return mode_shows_light(a) == mode_shows_light(b) && (a == FIRN_MODE_STEPS) == (b == FIRN_MODE_STEPS);
}

// Updates what can be, and drops the rest.
static bool update_in_place(Shot *shot, const firn_settings *settings, bool *relit, firn_error *error) {
    Changes changes;
    bool foggy = shot->packed->features[FEATURE_FOG];
    if (!share_a_stage(shot->packed->world.settings.mode, settings->mode)) drop_stage(shot);
    if (!pack_changes(shot->packed, shot->scene, settings, &shot->view, &shot->environment, &changes, error))
        return false;
    *relit = changes_any(&changes) || !shot->stage;
    if (changes.everything) {
        drop_packed(shot);
        return true;
    }
    pack_view(shot->packed, settings, &shot->view);
    *relit |= foggy != shot->packed->features[FEATURE_FOG];
    return !*relit || !shot->stage || shot->stage->calls->update(shot->stage, &changes, error);
}

// Volumes stay in the host's memory anyway, so the CPU can draw those that leave a GPU no room for its paths.
static bool suit_device_to_voxels(Shot *shot, firn_error *error) {
    const double most_share = 0.8, mebibyte = 0x1p20;
    double bytes = 0;
    for (size_t i = 0; i < shot->scene->volumes.count; i++) {
        const VoxelStore *store = shot->scene->volumes.at[i].volume->store;
        if (i == 0 || store != shot->scene->volumes.at[i - 1].volume->store)
            bytes += (double)store->words * sizeof(uint32_t);
    }
    if (shot->device->memory == 0 || bytes <= most_share * (double)shot->device->memory) return true;
    warning("rendering on the CPU, because the voxels take %.0f MiB and %s has %.0f MiB for everything",
            bytes / mebibyte, shot->device->name, (double)shot->device->memory / mebibyte);
    shot->spare = cpu_device_open(error);
    if (shot->spare) shot->device = shot->spare;
    return shot->spare != nullptr;
}

static bool build_missing(Shot *shot, const firn_settings *settings, firn_error *error) {
    if (!shot->stage && !suit_device_to_voxels(shot, error)) return false;
    if (!shot->packed) shot->packed = pack_scene(shot->scene, settings, &shot->view, &shot->environment, error);
    if (shot->packed && !shot->stage) {
        shot->stage = shot->device->calls->create(shot->device, shot->packed, error);
        shot->stages++;
    }
    return shot->stage != nullptr;
}

// A failure in choosing the light leaves the shot as it was.
static bool follow_view(Shot *shot, const firn_settings *settings, const View *view, const View *lit_from, bool *relit,
                        firn_error *error) {
    if (settings->mode == FIRN_MODE_SLICE && shot->scene->volumes.count == 0)
        return error_set(error, "the mode \"slice\" shows voxels, and this scene has none");
    Environment environment;
    if (!lighting_choose(&shot->lighting, shot->scene, settings, lit_from, &environment, error)) return false;
    shot->view = *view;
    shot->environment = environment;
    shot->revisions = scene_revisions(shot->scene);
    if ((!shot->packed || update_in_place(shot, settings, relit, error)) && build_missing(shot, settings, error))
        return true;
    drop_packed(shot);
    return false;
}

bool shot_update(Shot *shot, const firn_settings *settings, bool reframed, bool *relit, firn_error *error) {
    *relit = true;
    View view = shot->view;
    if (scene_has_changed(shot)) shot->lighting.measured = false;
    return settings_check(settings, error) &&
           ((!reframed && !scene_has_changed(shot)) || view_choose(shot->scene, settings, &view, error)) &&
           follow_view(shot, settings, &view, &view, relit, error);
}

bool shot_aim(Shot *shot, const firn_settings *settings, const View *view, const View *lit_from, firn_error *error) {
    return follow_view(shot, settings, view, lit_from, &(bool){}, error);
}

bool shot_is_stale(const Shot *shot) { return !shot->stage || scene_has_changed(shot); }

bool shot_begin(Shot *shot, firn_device *device, const firn_scene *scene, const firn_settings *settings,
                firn_error *error) {
    *shot = (Shot){.device = device, .scene = scene};
    if (!device || !scene) return error_missing(error, scene ? "device" : "scene");
    double start = system_seconds();
    if (!shot_update(shot, settings, true, &(bool){}, error) ||
        !shot->device->calls->restart(shot->stage, goal_from(settings).most_samples, error))
        return false;
    shot->build_seconds = system_seconds() - start - shot->stage->compile_seconds;
    return true;
}

void shot_end(Shot *shot) {
    drop_packed(shot);
    lighting_free(&shot->lighting);
    firn_device_close(shot->spare);
    *shot = (Shot){};
}

firn_stats shot_stats(const Shot *shot, uint32_t spp) {
    const Stage *stage = shot->stage;
    firn_stats stats = {
        .tracer = stage->tracer,
        .width = shot->view.width,
        .height = shot->view.height,
        .spp = spp,
        .rays = stage->rays,
        .seconds = {.build = shot->build_seconds, .compile = stage->compile_seconds},
        .device_bytes = stage->device_bytes,
    };
    memcpy(stats.device, shot->device->name, sizeof stats.device);
    return stats;
}

firn_settings shot_display_settings(const Shot *shot, const firn_settings *settings) {
    const firn_scene *scene = shot->scene;
    bool voxels_alone = scene->volumes.count > 0 && scene->instances.count + scene->spheres.count == 0;
    firn_settings shown = *settings;
    if (shown.tonemap == FIRN_TONEMAP_AUTO) shown.tonemap = voxels_alone ? FIRN_TONEMAP_MATTE : FIRN_TONEMAP_NEUTRAL;
    if (shot->view.indoors) shown.time_of_day = 0;
    return shown;
}

firn_image *shot_image(const Shot *shot, const firn_settings *settings, uint32_t spp, firn_error *error) {
    firn_settings shown = shot_display_settings(shot, settings);
    firn_image *image = image_create(&shown, shot->view.width, shot->view.height, error);
    if (!image || !shot->stage->calls->read(shot->stage, (vec4 *)image->rgba, (Guide *)image->guides, error) ||
        (image->aov & FIRN_AOV_ID && !(image->ids = ids_trace(shot->stage, shot->packed, error)))) {
        firn_image_free(image);
        return nullptr;
    }
    image->stats = shot_stats(shot, spp);
    return image;
}
