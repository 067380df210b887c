// firn_session_speed [--SETTING VALUE]... FILE...
//
// Times what the viewer does, through the public API and without a window: from a change until its frame is in the
// host's memory. Words are taken in order: a setting holds for the files after it. Settings start at 1920x1080.
// A scene with voxels is edited, one with animations is posed, and one with neither gets three spheres beside it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/system.h"
#include "scene/space.h"

enum { WARMING_STEPS = 20, STEPS = 41 };

typedef struct {
    firn_settings settings;
    firn_device *device;
    firn_scene *scene;
    firn_volume *volume;
    firn_session *session;
    firn_error error;
} Bench;

// Makes the change of a step. One that needs time to prepare sets `start` again.
typedef bool Change(Bench *bench, int step, double *start);

static bool move_camera(Bench *bench, int step, double *) {
    firn_settings settings = bench->settings;
    settings.eye[0] += 1e-3 * step * (settings.eye[2] - settings.target[2]);
    return firn_session_change(bench->session, &settings, &bench->error);
}

// Erases a ball of voxels, somewhere near the middle of the picture.
static bool erase_voxels(Bench *bench, int step, double *start) {
    firn_pick pick;
    if (!firn_session_pick(bench->session, 0.4 + step % 8 / 40.0, 0.45 + step / 8 % 8 / 40.0, &pick, &bench->error))
        return false;
    if (pick.voxel == 0 || pick.volume != 0)
        return error_set(&bench->error, "the view's middle must show the first volume");
    *start = system_seconds();
    double center[3] = {pick.cell[0] + 0.5, pick.cell[1] + 0.5, pick.cell[2] + 0.5};
    return firn_volume_fill_sphere(bench->volume, center, 2, 0, &bench->error) &&
           firn_scene_set_volume(bench->scene, 0, bench->volume, &bench->error);
}

static bool pose(Bench *bench, int step, double *) {
    return firn_scene_pose(bench->scene, bench->settings.animation, (step + 1) / 60.0, &bench->error);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Counts the calls to advance, each a frame, until one shows the change.
static bool time_changes(Bench *bench, const char *name, Change *change) {
    double times[STEPS];
    int most_frames = 0;
    for (int step = 0; step < WARMING_STEPS + STEPS; step++) {
        double start = system_seconds();
        if (!change(bench, step, &start)) return false;
        int frames = 0;
        for (firn_frame frame = {}; !frame.current; frames++)
            if (!firn_session_advance(bench->session, 0, &bench->error) ||
                !firn_session_frame(bench->session, true, &frame, &bench->error))
                return false;
        if (step < WARMING_STEPS) continue;
        times[step - WARMING_STEPS] = system_seconds() - start;
        if (frames > most_frames) most_frames = frames;
    }
    qsort(times, STEPS, sizeof *times, compare_times);
    printf("  %-12s %7.2f ms to its frame (median; worst %.2f), in at most %d frame%s\n", name, 1e3 * times[STEPS / 2],
           1e3 * times[STEPS - 1], most_frames, most_frames == 1 ? "" : "s");
    return true;
}

// The first round warms the device.
static bool time_samples(Bench *bench) {
    bench->settings.mode = FIRN_MODE_PATH;
    firn_frame frame;
    double seconds = 0;
    for (int round = 0; round < 2; round++) {
        double start = system_seconds();
        if (!firn_session_change(bench->session, &bench->settings, &bench->error)) return false;
        do {
            if (!firn_session_advance(bench->session, 1.0 / 30, &bench->error) ||
                !firn_session_frame(bench->session, false, &frame, &bench->error))
                return false;
        } while (!frame.finished);
        seconds = system_seconds() - start;
    }
    printf("  %-12s %7.2f ms a sample, over %u with their frames\n", "path tracing", 1e3 * seconds / frame.spp,
           frame.spp);
    return true;
}

// Matt, metal and glass, in a row in front of the model.
static bool add_spheres(firn_scene *scene, const firn_scene_info *info, firn_error *error) {
    double radius = (info->max[0] - info->min[0]) / 7;
    for (int i = 0; i < 3; i++) {
        firn_material material = firn_material_default();
        material.metallic = i == 1;
        material.roughness = (float[]){1, 0.2f, 0}[i];
        material.transmission = material.volume = i == 2;
        firn_sphere sphere = {{info->min[0] + (1 + 2.5 * i) * radius, info->min[1] + radius, info->max[2] + radius},
                              radius,
                              firn_scene_add_material(scene, &material, error)};
        if (!firn_scene_add_sphere(scene, &sphere, error)) return false;
    }
    return true;
}

// Spells the view out, as the viewer does, so that it is not fitted again at each change.
static void hold_view(Bench *bench, const firn_session_info *info) {
    firn_settings *settings = &bench->settings;
    const firn_transform *pose = &info->camera.transform;
    dvec3_store(settings->eye, transform_column(pose, 3));
    dvec3_store(settings->target, transform_column(pose, 3) - transform_column(pose, 2) * info->focus);
    settings->orbit[0] = settings->orbit[1] = (double)NAN;
}

static bool time_scene(Bench *bench, const char *path) {
    firn_scene_info info = firn_scene_describe(bench->scene);
    bool animated = firn_scene_animation(bench->scene, 0, &(firn_animation){});
    if (info.volumes == 0 && !animated && !add_spheres(bench->scene, &info, &bench->error)) return false;
    if (info.volumes > 0) bench->volume = firn_volume_snapshot(firn_scene_volume(bench->scene, 0), &bench->error);
    bench->settings.mode = FIRN_MODE_REALTIME;
    bench->session = firn_session_begin(bench->device, bench->scene, &bench->settings, &bench->error);
    if (!bench->session) return false;
    firn_session_info view = firn_session_describe(bench->session);
    hold_view(bench, &view);
    printf("%s on %s (%s), %ux%u\n", path_name(path), view.stats.device, view.stats.tracer, view.stats.width,
           view.stats.height);
    return time_changes(bench, "camera move", move_camera) &&
           (info.volumes == 0 || time_changes(bench, "voxel edit", erase_voxels)) &&
           (!animated || time_changes(bench, "pose", pose)) && time_samples(bench);
}

static bool time_file(const firn_settings *settings, const char *path, firn_error *error) {
    Bench bench = {.settings = *settings};
    bench.device = firn_device_open(&settings->device, &bench.error);
    bench.scene = bench.device ? firn_scene_load(path, &settings->load, &bench.error) : nullptr;
    bool ok = bench.scene && time_scene(&bench, path);
    *error = bench.error;
    firn_session_end(bench.session);
    firn_volume_free(bench.volume);
    firn_scene_free(bench.scene);
    firn_device_close(bench.device);
    return ok;
}

int main(int count, char **words) {
    firn_settings settings = firn_settings_default();
    settings.size[0] = 1920;
    settings.size[1] = 1080;
    settings.spp = 256;
    firn_error error = {};
    bool ok = true;
    for (int i = 1; ok && i < count; i++) {
        bool is_setting = strncmp(words[i], "--", 2) == 0 && i + 1 < count;
        ok = is_setting ? firn_settings_set(&settings, words[i] + 2, words[i + 1], &error)
                        : time_file(&settings, words[i], &error);
        i += is_setting;
    }
    if (!ok) fprintf(stderr, "firn_session_speed: %s\n", error.message);
    return !ok;
}
