// Writes a scene as the models that it was read from, and whatever lies between them in its lists.
#include <string.h>

#include "formats/json_print.h"
#include "formats/scene_file/parts.h"

json_t *writer_array(json_t *object, const char *key) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

json_t *writer_object(json_t *object, const char *key) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

void writer_set(json_t *object, const char *key, json_t *value) {
    if (!json_is_object(value) || json_object_size(value) > 0) json_object_set(object, key, value);
    json_decref(value);
}

json_t *writer_path(SceneWriter *writer, const char *path) {
    char relative[PATH_SIZE];
    path_relative(writer->folder, path, relative);
    if (strncmp(relative, "../", strlen("../")) == 0)
        warning("%s: %s is outside its folder, so reading it may need --assets", writer->path, path);
    json_t *text = json_string(relative);
    if (!text) writer->failed = !error_set(writer->error, "the path %s is not UTF-8", path);
    return text;
}

static void write_loose(SceneWriter *writer, SceneMark start, SceneMark end) {
    if (start.instances < end.instances)
        writer->failed = !error_set(writer->error, "the scene has meshes that no file holds");
    write_named_materials(writer, start, end);
    write_things(writer, start, end);
    for (size_t i = start.volumes; i < end.volumes && !writer->failed; i++) write_volume(writer, i);
}

static void write_scene(SceneWriter *writer, const firn_settings *settings) {
    const firn_scene *scene = writer->scene;
    json_object_set_new(writer->root, "firn", json_integer(SCENE_FILE_VERSION));
    if (settings) writer_set(writer->root, "settings", write_settings(settings, FOR_RENDERING));
    relate_setting_paths(writer, json_object_get(writer->root, "settings"));
    SceneMark written = {};
    for (size_t i = 0; i < scene->origins.count; i++) {
        const Origin *origin = &scene->origins.at[i];
        if (!origin_keeps_voxels(origin, scene)) continue;
        write_loose(writer, written, origin->start);
        write_model(writer, origin);
        written = origin->end;
    }
    write_loose(writer, written, scene_mark(scene));
}

bool firn_scene_save(const firn_scene *scene, const firn_settings *settings, const char *path, firn_error *error) {
    if (!scene || !path) return error_missing(error, scene ? "path" : "scene");
    if (!is_scene_file(path)) return error_set(error, "%s: a scene file's name ends in %s", path, SCENE_FILE_EXTENSION);
    Output output;
    if (!output_open(&output, path, error)) return error_prefix(error, "%s", path);

    SceneWriter writer = {scene, path, .root = json_object(), .material_names = json_object(), .error = error};
    char folder[PATH_SIZE];
    path_folder(path, folder);
    writer.failed = !path_resolve(folder, writer.folder) && !error_set(error, "its folder is not there");
    write_scene(&writer, settings);
    json_print(output.stream, writer.root);
    json_decref(writer.root);
    json_decref(writer.material_names);
    return output_close(&output, !writer.failed, error) || error_prefix(error, "%s", path);
}
