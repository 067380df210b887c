// firn convert: a voxel world, stored for instant loading.
#include "command.h"
#include "paths.h"

static bool save_voxels(const firn_scene *scene, const char *input, const char *output, firn_error *error) {
    const firn_volume *volume = firn_scene_volume(scene, 0);
    if (!volume) return firn_error_set(error, "%s: it has no voxels, and a .firn file holds nothing else", input);
    firn_scene_info info = firn_scene_describe(scene);
    if (info.volumes + info.instances + info.spheres > 1)
        return firn_error_set(error, "%s: a .firn file holds one voxel volume, and would lose the rest of it", input);
    return firn_volume_save(volume, output, error);
}

static Status run_convert(Arguments *arguments, firn_error *error) {
    const char *output = arguments->options[OPTION_OUTPUT];
    if (arguments->input_count != 1 || !output || !has_extension(output, ".firn")) {
        firn_error_set(error, "convert needs one input and an output such as -o world.firn");
        return STATUS_USAGE;
    }
    firn_scene *scene = firn_output_check(output, error) ? load_inputs(arguments, error) : nullptr;
    bool ok = scene && save_voxels(scene, arguments->inputs[0], output, error);
    firn_scene_free(scene);
    return ok ? STATUS_DONE : STATUS_FAILED;
}

const Command CONVERT_COMMAND = {
    .name = "convert",
    .syntax = "INPUT -o OUT.firn",
    .summary = "Stores a voxel world for instant loading",
    .takes_inputs = true,
    .options[OPTION_OUTPUT] = true,
    .settings = SETTINGS_LOADING,
    .run = run_convert,
};
