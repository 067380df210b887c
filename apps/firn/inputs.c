// From a command's inputs to its scene.
#include "command.h"

bool read_input_settings(Arguments *arguments, firn_error *error) {
    for (size_t i = 0; i < arguments->input_count; i++)
        if (!firn_settings_read(&arguments->settings, arguments->inputs[i], error)) return false;
    return true;
}

firn_scene *load_inputs(const Arguments *arguments, firn_error *error) {
    firn_scene *scene = firn_scene_create(error);
    const firn_settings *settings = &arguments->settings;
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->input_count; i++)
        ok = firn_scene_add_file(scene, arguments->inputs[i], &settings->load, error);
    if (ok && firn_scene_pose(scene, settings->animation, settings->at, error)) return scene;
    firn_scene_free(scene);
    return nullptr;
}
