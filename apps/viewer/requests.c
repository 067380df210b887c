// What the renderer does on the window's request.
#include <stdio.h>
#include <string.h>

#include "camera.h"
#include "renderer.h"

static void report_pick(PickReport *report, const firn_scene *scene, const firn_pick *pick) {
    *report = (PickReport){.number = report->number + 1, .id = pick->material, .voxel = pick->voxel};
    if (pick->material.id != 0) {
        report->material = *firn_scene_material(scene, pick->material);
        snprintf(report->name, NAME_BYTES, "%s", firn_scene_material_name(scene, pick->material));
    }
    if (pick->voxel == 0) return;
    const firn_volume *volume = firn_scene_volume(scene, pick->volume);
    snprintf(report->name, NAME_BYTES, "%s", firn_volume_material_name(volume, pick->voxel));
    memcpy(report->voxel_color, firn_volume_material(volume, pick->voxel)->color, sizeof report->voxel_color);
    report->paintable = pick->volume == 0;
}

static bool touch(Renderer *renderer, const Request *request, firn_error *error) {
    firn_pick pick;
    if (request->kind == REQUEST_DAB && request->index == 0) renderer->history.stroke = false;
    if (!firn_session_pick(renderer->session, request->point[0], request->point[1], &pick, error)) return false;
    renderer->report.voxel_height =
        pick.voxel ? pick.voxel_size / camera_span(&renderer->setup.settings, pick.depth) : 0;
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

// The file then stands for the inputs, if it holds all that they did.
static bool save_scene(Renderer *renderer, const char *path, firn_error *error) {
    Report *report = &renderer->report;
    bool whole = has_extension(path, ".json"), has_voxels = report->scene.info.volumes > 0;
    if (!whole && !(has_voxels && has_extension(path, ".firn")))
        return firn_error_set(error, "%s: the name must end in .json%s", path, has_voxels ? " or .firn" : "");
    renderer_announce(renderer, 0, "Saving");
    firn_settings settings = setup_settings(&renderer->setup);
    if (!(whole ? firn_scene_save(renderer->scene, &settings, path, error)
                : firn_volume_save(firn_scene_volume(renderer->scene, 0), path, error)))
        return false;
    renderer->history.saved = renderer->history.shown;
    renderer->history.stroke = false;
    report->retouched &= !whole;
    report->scene.info = firn_scene_describe(renderer->scene);
    return !(whole || scene_is_one_world(&report->scene)) || inputs_from(&path, 1, &report->scene.inputs, error);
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
    if (request->kind == REQUEST_OPEN) return renderer_open(renderer, &request->inputs, error);
    if (!renderer->scene) return true;
    switch (request->kind) {
    case REQUEST_FRAME: return renderer_frame(renderer, request->index, error);
    case REQUEST_PICK:
    case REQUEST_FOCUS:
    case REQUEST_HOVER:
    case REQUEST_DAB: return touch(renderer, request, error);
    case REQUEST_DENOISE: return denoise(renderer, error);
    case REQUEST_SAVE_PICTURE: return save_picture(renderer, request->path, error);
    case REQUEST_SAVE_SCENE: return save_scene(renderer, request->path, error);
    default: return retouch(renderer, request, error);
    }
}

void renderer_handle(Renderer *renderer, const Request *request) {
    firn_error message = {};
    uint64_t told = renderer->report.message_number;
    bool ok = carry_out(renderer, request, &message);
    bool warned = renderer->report.message_number != told;
    if (ok && (request->kind == REQUEST_SAVE_PICTURE || request->kind == REQUEST_SAVE_SCENE))
        firn_error_set(&message, "saved %s%s%s", request->path, warned ? "; " : "",
                       warned ? renderer->report.message.message : "");
    if (*message.message) renderer_tell(renderer, &message, !ok ? TONE_FAILURE : warned ? TONE_WARNING : TONE_NEWS);
    renderer->report.ended = !renderer->scene;
}
