// What the renderer does on the window's request.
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

// The view and the crop that were given for one scene mean nothing in the next.
static Setup setup_for_next_scene(const Setup *setup) {
    Setup next = *setup;
    firn_load_options *load = &next.settings.load;
    *load = (firn_load_options){.asset_count = load->asset_count};
    memcpy(load->assets, setup->settings.load.assets, sizeof load->assets);
    *next.camera = *next.animation = 0;
    next.settings.at = (double)NAN;
    camera_release(&next.settings);
    return next;
}

static void put_scene(Renderer *renderer, firn_scene *scene, const Setup *setup) {
    firn_session_end(renderer->session);
    renderer->session = nullptr;
    renderer->scene = scene;
    renderer->setup = *setup;
    renderer->shown_frame = 0;
}

// The earlier scene is kept until the new one is on the device.
static bool open_inputs(Renderer *renderer, const Inputs *inputs, firn_error *error) {
    firn_scene *old_scene = renderer->scene;
    Setup old_setup = renderer->setup, setup = old_scene ? setup_for_next_scene(&old_setup) : old_setup;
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

static bool frame_scene(Renderer *renderer, int camera, firn_error *error) {
    Setup *setup = &renderer->setup;
    camera_release(&setup->settings);
    *setup->camera = 0;
    if (camera >= 0) snprintf(setup->camera, sizeof setup->camera, "%d", camera);
    // A direction keeps firn from taking the scene's first camera.
    bool has_camera = firn_scene_camera(renderer->scene, 0) != nullptr;
    return (camera >= 0 || !has_camera || setup_set(setup, "orbit", "35,22", error)) && start_view(renderer, error);
}

static void report_pick(PickReport *report, const firn_scene *scene, const firn_pick *pick) {
    *report = (PickReport){.number = report->number + 1, .id = pick->material, .voxel = pick->voxel};
    if (pick->material.id != 0) report->material = *firn_scene_material(scene, pick->material);
    if (pick->voxel == 0) return;
    const firn_volume *volume = firn_scene_volume(scene, pick->volume);
    snprintf(report->voxel_name, NAME_BYTES, "%s", firn_volume_material_name(volume, pick->voxel));
    memcpy(report->voxel_color, firn_volume_material(volume, pick->voxel)->color, sizeof report->voxel_color);
    report->paintable = pick->volume == 0;
}

static bool touch(Renderer *renderer, const Request *request, firn_error *error) {
    firn_pick pick;
    if (request->kind == REQUEST_DAB && request->index == 0) renderer->history.stroke = false;
    if (!firn_session_pick(renderer->session, request->point[0], request->point[1], &pick, error)) return false;
    if (request->kind == REQUEST_PICK) report_pick(&renderer->report.pick, renderer->scene, &pick);
    if (request->kind == REQUEST_FOCUS && pick.found) {
        camera_set_distance(&renderer->setup.settings, pick.depth);
        renderer->setup.settings.focus = pick.depth;
        renderer_propose(renderer);
    }
    if (request->kind != REQUEST_DAB || pick.voxel == 0) return true;
    renderer_stir(renderer);
    return brush_dab(&renderer->history, renderer->scene, &request->brush, &pick, error);
}

static firn_image *full_picture(Renderer *renderer, firn_error *error) {
    renderer->changed_at = 0;
    if (renderer->report.previewing && !renderer_apply(renderer, false, error)) return nullptr;
    return firn_session_image(renderer->session, error);
}

static bool denoise(Renderer *renderer, firn_error *error) {
    Report *report = &renderer->report;
    if (report->denoised) {
        report->denoised = report->finished = false;
        renderer->shown_frame = UINT64_MAX;
        return true;
    }
    renderer_announce(renderer, 0, "Denoising");
    firn_image *image = full_picture(renderer, error);
    firn_stats stats = firn_image_stats(image);
    uint8_t *canvas =
        firn_image_denoise(image, error) ? renderer_canvas(renderer, stats.width, stats.height, error) : nullptr;
    if (canvas) firn_image_display(image, canvas);
    firn_image_free(image);
    report->denoised = canvas != nullptr;
    return report->denoised;
}

static bool save_picture(Renderer *renderer, const char *path, firn_error *error) {
    firn_settings settings = setup_settings(&renderer->setup);
    if (!firn_settings_suit_output(&settings, path, error) || !firn_output_check(path, error)) return false;
    renderer_announce(renderer, 0, "Saving the picture");
    firn_image *image = full_picture(renderer, error);
    bool ok = firn_image_save(image, path, error);
    firn_image_free(image);
    return ok;
}

// The file then stands for the scene, unless other inputs are part of it.
static bool save_voxels(Renderer *renderer, const char *path, firn_error *error) {
    if (!has_extension(path, ".firn")) return firn_error_set(error, "%s: the name must end in .firn", path);
    renderer_announce(renderer, 0, "Saving the voxels");
    if (!firn_volume_save(firn_scene_volume(renderer->scene, 0), path, error)) return false;
    renderer->history.saved = renderer->history.shown;
    renderer->history.stroke = false;
    renderer->report.scene.info = firn_scene_describe(renderer->scene);
    Inputs *inputs = &renderer->report.scene.inputs;
    return inputs->count > 1 || inputs_from(&path, 1, inputs, error);
}

static bool retouch(Renderer *renderer, const Request *request, firn_error *error) {
    renderer_stir(renderer);
    if (request->kind == REQUEST_HISTORY)
        return history_step(&renderer->history, renderer->scene, request->index, error);
    renderer->report.retouched = true;
    if (request->kind == REQUEST_SET_LIGHT)
        return firn_scene_set_light(renderer->scene, (size_t)request->index, &request->light, error);
    return firn_scene_set_material(renderer->scene, (firn_material_id){(uint32_t)request->index}, &request->material,
                                   error);
}

static bool carry_out(Renderer *renderer, const Request *request, firn_error *error) {
    if (request->kind == REQUEST_OPEN) return open_inputs(renderer, &request->inputs, error);
    if (!renderer->scene) return true;
    switch (request->kind) {
    case REQUEST_FRAME: return frame_scene(renderer, request->index, error);
    case REQUEST_PICK:
    case REQUEST_FOCUS:
    case REQUEST_DAB: return touch(renderer, request, error);
    case REQUEST_DENOISE: return denoise(renderer, error);
    case REQUEST_SAVE_PICTURE: return save_picture(renderer, request->path, error);
    case REQUEST_SAVE_VOXELS: return save_voxels(renderer, request->path, error);
    default: return retouch(renderer, request, error);
    }
}

void renderer_handle(Renderer *renderer, const Request *request) {
    firn_error message = {};
    bool ok = carry_out(renderer, request, &message);
    if (ok && (request->kind == REQUEST_SAVE_PICTURE || request->kind == REQUEST_SAVE_VOXELS))
        firn_error_set(&message, "saved %s", request->path);
    if (*message.message) renderer_tell(renderer, &message, ok ? TONE_NEWS : TONE_FAILURE);
    renderer->report.ended = !renderer->scene;
}
