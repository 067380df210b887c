// firn info: what a file holds.
#include <inttypes.h>

#include "report.h"

static const char *const PROJECTIONS[] = {"perspective", "orthographic", "panorama"};

typedef struct {
    const char *key, *label;
    uint64_t value;
} Count;

static json_t *describe_in_json(const firn_scene *scene, const firn_scene_info *info, const Count *counts) {
    json_t *report = json_object(), *cameras = json_array();
    for (; counts->key; counts++) json_object_set_new(report, counts->key, json_integer((json_int_t)counts->value));
    json_object_set_new(report, "bounds",
                        json_pack("{s[fff]s[fff]}", "min", info->min[0], info->min[1], info->min[2], "max",
                                  info->max[0], info->max[1], info->max[2]));
    const firn_camera *camera;
    for (size_t i = 0; (camera = firn_scene_camera(scene, i)); i++)
        json_array_append_new(cameras, json_pack("{soss}", "name", report_string(camera->name), "projection",
                                                 PROJECTIONS[camera->projection]));
    json_object_set_new(report, "cameras", cameras);
    json_t *animations = json_array();
    firn_animation animation;
    for (size_t i = 0; firn_scene_animation(scene, i, &animation); i++)
        json_array_append_new(animations,
                              json_pack("{sosf}", "name", report_string(animation.name), "seconds", animation.seconds));
    json_object_set_new(report, "animations", animations);
    return report;
}

static void describe_in_words(const firn_scene *scene, const firn_scene_info *info, const Count *counts) {
    for (; counts->key; counts++)
        if (counts->value > 0) report_line("%-18s%" PRIu64, counts->label, counts->value);
    if (info->empty) {
        report_line("nothing is placed in the scene");
    } else {
        report_line("%-18s%.9g,%.9g,%.9g to %.9g,%.9g,%.9g", "bounds", info->min[0], info->min[1], info->min[2],
                    info->max[0], info->max[1], info->max[2]);
    }
    const firn_camera *camera;
    for (size_t i = 0; (camera = firn_scene_camera(scene, i)); i++)
        report_line("camera %-11zu%s '%s'", i, PROJECTIONS[camera->projection], camera->name);
    firn_animation animation;
    for (size_t i = 0; firn_scene_animation(scene, i, &animation); i++)
        report_line("animation %-8zu%.4g s '%s'", i, animation.seconds, animation.name);
}

static Status run_info(Arguments *arguments, firn_error *error) {
    firn_scene *scene = load_inputs(arguments, error);
    if (!scene) return STATUS_FAILED;
    firn_scene_info info = firn_scene_describe(scene);
    const Count counts[] = {
        {"triangles", "triangles", info.triangles}, {"stored_triangles", "stored triangles", info.stored_triangles},
        {"voxels", "voxels", info.voxels},          {"voxel_bytes", "voxel bytes", info.voxel_bytes},
        {"meshes", "meshes", info.meshes},          {"instances", "instances", info.instances},
        {"spheres", "spheres", info.spheres},       {"volumes", "volumes", info.volumes},
        {"materials", "materials", info.materials}, {"textures", "textures", info.textures},
        {"lights", "lights", info.lights},          {}};
    bool ok = true;
    if (arguments->options[OPTION_JSON]) {
        ok = report_json(describe_in_json(scene, &info, counts), nullptr, error);
    } else {
        describe_in_words(scene, &info, counts);
    }
    firn_scene_free(scene);
    return ok ? STATUS_DONE : STATUS_FAILED;
}

const Command INFO_COMMAND = {
    .name = "info",
    .syntax = "INPUT [--json]",
    .summary = "Tells what a file holds",
    .takes_inputs = true,
    .options[OPTION_JSON] = true,
    .settings = SETTINGS_LOADING,
    .run = run_info,
};
