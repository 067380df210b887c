// transforms.json, as in NeRF's synthetic scenes, with the keys that Instant NGP and Nerfstudio added. Its cameras look
// along -Z with +Y up, as firn's do.
#include <math.h>

#include "pictures.h"
#include "report.h"

static const char *const MODELS[] = {
    [FIRN_PERSPECTIVE] = "OPENCV", [FIRN_ORTHOGRAPHIC] = "ORTHOPHOTO", [FIRN_PANORAMA] = "EQUIRECTANGULAR"};

// Focal lengths are in pixels: for an orthographic camera, to a scene unit.
static json_t *describe_lens(const firn_camera *camera, double width, double height) {
    double focal_y = camera->projection == FIRN_PERSPECTIVE    ? height / 2 / tan(camera->fov / 2)
                     : camera->projection == FIRN_ORTHOGRAPHIC ? height / camera->height
                                                               : height;
    double focal_x = camera->projection == FIRN_PANORAMA ? width / 2 : focal_y;
    json_t *lens = json_pack("{ss si si sf sf sf sf}", "camera_model", MODELS[camera->projection], "w", (int)width, "h",
                             (int)height, "fl_x", focal_x, "fl_y", focal_y, "cx", width / 2, "cy", height / 2);
    if (camera->projection == FIRN_PERSPECTIVE)
        json_object_update_new(
            lens, json_pack("{sf sf}", "camera_angle_x", 2 * atan(width / 2 / focal_x), "camera_angle_y", camera->fov));
    return lens;
}

static json_t *describe_pose(const firn_transform *transform) {
    json_t *matrix = json_array();
    for (int i = 0; i < 4; i++) {
        const double *row = i < 3 ? transform->rows[i] : (const double[]){0, 0, 0, 1};
        json_array_append_new(matrix, json_pack("[ffff]", row[0], row[1], row[2], row[3]));
    }
    return matrix;
}

// Tools take the lens from the top where it is there, so it is there only if all frames share it.
static void hoist_lens(json_t *root, json_t *frames, json_t *lenses) {
    bool shared = true;
    for (size_t i = 1; i < json_array_size(lenses); i++)
        shared &= json_equal(json_array_get(lenses, i), json_array_get(lenses, 0));
    for (size_t i = 0; i < json_array_size(lenses); i++)
        json_object_update(shared ? root : json_array_get(frames, i), json_array_get(lenses, i));
}

bool transforms_write(const Pictures *pictures, firn_job *job, const char *path, firn_error *error) {
    json_t *root = json_object(), *frames = json_array(), *lenses = json_array();
    bool ok = true;
    for (uint32_t i = 0; ok && i < firn_job_length(&pictures->options, pictures->scene); i++) {
        firn_camera camera;
        uint32_t size[2];
        Path file;
        ok = firn_job_camera(job, i, &camera, size, error) && picture_path(pictures, i, &file, error);
        if (!ok) break;
        if (pictures->blanks.input) make_folders_for(file.text);
        json_array_append_new(lenses, describe_lens(&camera, size[0], size[1]));
        json_array_append_new(frames,
                              json_pack("{so so}", "file_path", report_string(way_to_file(file.text, path).text),
                                        "transform_matrix", describe_pose(&camera.transform)));
    }
    hoist_lens(root, frames, lenses);
    json_decref(lenses);
    json_object_set_new(root, "frames", frames);
    if (!ok) json_decref(root);
    return ok && report_json(root, path, error);
}
