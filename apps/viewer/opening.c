// Opening a scene, and finding a first view of it.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "camera.h"
#include "renderer.h"

static double distance_between(const firn_transform *pose, const double point[static 3]) {
    return hypot(hypot(pose->rows[0][3] - point[0], pose->rows[1][3] - point[1]), pose->rows[2][3] - point[2]);
}

// A file's camera has no target, so it orbits what is straight ahead, or else the middle of the scene.
static bool adopt_view(Renderer *renderer, firn_error *error) {
    firn_settings *settings = &renderer->setup.settings;
    firn_session_info info = firn_session_describe(renderer->session);
    bool from_file = *renderer->setup.camera ||
                     (firn_scene_camera(renderer->scene, 0) && isnan(settings->eye[0]) && isnan(settings->orbit[0]));
    double distance =
        isnan(settings->target[0]) ? info.focus : distance_between(&info.camera.transform, settings->target);
    if (from_file && isnan(settings->target[0])) {
        firn_pick ahead;
        if (!firn_session_pick(renderer->session, 0.5, 0.5, &ahead, error)) return false;
        firn_scene_info scene = firn_scene_describe(renderer->scene);
        double middle[3];
        for (int i = 0; i < 3; i++) middle[i] = scene.empty ? 0 : (scene.min[i] + scene.max[i]) / 2;
        distance = ahead.found ? ahead.depth : distance_between(&info.camera.transform, middle);
    }
    if (from_file && !*renderer->setup.camera) strcpy(renderer->setup.camera, "0"); // For its clipping planes.
    camera_adopt(settings, &info, distance > 0 ? distance : 1);
    return true;
}

// Lets firn choose the view from the setup, and has the window go on from there.
static bool start_view(Renderer *renderer, firn_error *error) {
    if (!renderer_apply(renderer, false, error) || !adopt_view(renderer, error)) return false;
    renderer_propose(renderer);
    renderer_stir(renderer);
    return true;
}

static firn_scene *read_inputs(Renderer *renderer, const Inputs *inputs, const Setup *setup, firn_error *error) {
    firn_settings settings = setup_settings(setup);
    firn_scene *scene = firn_scene_create(error);
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        char name[PATH_BYTES];
        file_name(inputs_at(inputs, i), name);
        renderer_announce(renderer, 0.1 + 0.6 * (double)i / (double)inputs->count, "Reading %s", name);
        ok = firn_scene_add_file(scene, inputs_at(inputs, i), &settings.load, error);
    }
    if (ok && firn_scene_pose(scene, settings.animation, settings.at, error)) return scene;
    firn_scene_free(scene);
    return nullptr;
}

static void report_scene(SceneReport *report, const firn_scene *scene, const Inputs *inputs) {
    report->number++;
    report->inputs = *inputs;
    report->info = firn_scene_describe(scene);
    for (size_t i = 0; i < report->info.cameras && i < MOST_CAMERAS; i++)
        snprintf(report->cameras[i], NAME_BYTES, "Camera %zu %s", i, firn_scene_camera(scene, i)->name);
    for (size_t i = 0; i < report->info.lights && i < MOST_LIGHTS; i++) report->lights[i] = *firn_scene_light(scene, i);
    firn_animation animation;
    int count = 0;
    for (; count < MOST_ANIMATIONS && firn_scene_animation(scene, (size_t)count, &animation); count++) {
        snprintf(report->animations[count].name, NAME_BYTES, "%d %s", count, animation.name);
        report->animations[count].seconds = animation.seconds;
    }
    report->animation_count = count;
}

// The view and the crop that were given for one scene mean nothing in the next. A scene file brings all its own
// settings, but for the window's and the machine's.
static bool set_up_for(const Inputs *inputs, Setup *setup, firn_error *error) {
    const firn_settings before = setup_settings(setup);
    firn_settings next = has_extension(inputs_at(inputs, 0), ".json") ? firn_settings_default() : before;
    memset(next.named, 0, sizeof next.named);
    next.load = (firn_load_options){.asset_count = before.load.asset_count, .pack_count = before.load.pack_count};
    memcpy(next.load.packs, before.load.packs, sizeof next.load.packs);
    memcpy(next.load.assets, before.load.assets, sizeof next.load.assets);
    memcpy(next.size, before.size, sizeof next.size);
    next.camera = next.animation = nullptr;
    next.at = (double)NAN;
    camera_release(&next);
    if (!inputs_read_settings(inputs, &next, error)) return false;
    next.device = before.device;
    *setup = setup_from(&next);
    return true;
}

static void put_scene(Renderer *renderer, firn_scene *scene, const Setup *setup) {
    firn_session_end(renderer->session);
    renderer->session = nullptr;
    renderer->scene = scene;
    renderer->setup = *setup;
    renderer->shown_frame = 0;
}

// The earlier scene is kept until the new one is on the device.
bool renderer_open(Renderer *renderer, const Inputs *inputs, firn_error *error) {
    firn_scene *old_scene = renderer->scene;
    Setup old_setup = renderer->setup, setup = old_setup;
    if (old_scene && !set_up_for(inputs, &setup, error)) return false;
    renderer->report.loading = true;
    renderer->report.message = (firn_error){};
    renderer->report.message_number++;
    firn_scene *scene = read_inputs(renderer, inputs, &setup, error);
    if (!scene) return false;

    renderer_announce(renderer, 0.7, "Building the scene and its shaders");
    put_scene(renderer, scene, &setup);
    bool ok = start_view(renderer, error);
    if (!ok) put_scene(renderer, old_scene, &old_setup);
    if (ok) {
        history_free(&renderer->history);
        report_scene(&renderer->report.scene, scene, inputs);
        renderer->report.pick = (PickReport){.number = renderer->report.pick.number + 1};
        renderer->report.retouched = false;
    }
    firn_scene_free(ok ? old_scene : scene);
    renderer_stir(renderer);
    return ok;
}

bool renderer_frame(Renderer *renderer, int camera, firn_error *error) {
    Setup *setup = &renderer->setup;
    camera_release(&setup->settings);
    *setup->camera = 0;
    if (camera >= 0) snprintf(setup->camera, sizeof setup->camera, "%d", camera);
    // A direction keeps firn from taking the scene's first camera.
    bool has_camera = firn_scene_camera(renderer->scene, 0) != nullptr;
    return (camera >= 0 || !has_camera || setup_set(setup, "orbit", "35,22", error)) && start_view(renderer, error);
}
