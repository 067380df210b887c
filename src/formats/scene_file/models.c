// Models and worlds: their files, how those are read, and where they stand.
#include <string.h>

#include "base/names.h"
#include "formats/load.h"
#include "formats/scene_file/parts.h"
#include "scene/rig.h"

#define TRANSFORM_KEYS "translation", "rotation", "scale", "matrix"

typedef struct {
    double translation[3], rotation[3], scale[3], matrix[16];
} Stance;

#pragma clang diagnostic ignored "-Wmissing-field-initializers"
static const Parameter STANCE_PARAMETERS[] = {
    {PARAMETER(Stance, translation), -1e15f, 1e15f},
    {PARAMETER(Stance, rotation), -1e9f, 1e9f, .angle = true},
    {PARAMETER(Stance, scale), -1e15f, 1e15f},
    {PARAMETER(Stance, matrix), -1e15f, 1e15f},
    {},
};
static const Stance USUAL_STANCE = {.scale = {1, 1, 1}, .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};

// ---- Reading

// Applies the matrix, scales, turns about X, Y and Z in that order, and moves.
static firn_transform read_transform(Document *document, const json_t *object, const char *const other_keys[]) {
    Stance stance = USUAL_STANCE;
    read_parameters(document, object, STANCE_PARAMETERS, other_keys, &stance);
    firn_transform transform;
    for (int i = 0; i < 12; i++) transform.rows[i % 3][i / 3] = stance.matrix[i / 3 * 4 + i % 3] * stance.scale[i % 3];
    for (int axis = 0; axis < 3; axis++) {
        NodeParts turn = NO_PARTS;
        turn.rotation[axis] = sin(stance.rotation[axis] / 2);
        turn.rotation[3] = cos(stance.rotation[axis] / 2);
        firn_transform step = transform_from_parts(turn.translation, turn.rotation, turn.scale);
        transform = transform_compose(&step, &transform);
    }
    for (int i = 0; i < 3; i++) transform.rows[i][3] += stance.translation[i];
    if (transform_determinant(&transform) == 0) document_fail(document, object, nullptr, "its transform is flat");
    return transform;
}

static bool place_model(SceneReader *reader, const json_t *model, SceneMark start) {
    Document *document = &reader->document;
    const json_t *instances = document_objects(document, model, "instances");
    size_t count = instances ? json_array_size(instances) : 1;
    if (count == 0) return document_fail(document, model, "instances", "is empty");
    firn_transform own = read_transform(document, model, nullptr), *transforms;
    if (!ALLOCATE(transforms, count, &document->cause)) return false;
    for (size_t i = 0; i < count; i++) {
        firn_transform instance = read_transform(document, json_array_get(instances, i), KEYS());
        transforms[i] = transform_compose(&instance, &own);
    }
    bool ok = !document->failed && scene_place(reader->scene, start, transforms, count, &document->cause);
    free(transforms);
    return ok;
}

static const char *animation_name(const void *rig, size_t index) {
    return ((const Rig *)rig)->animations.at[index].name;
}

// The pose that the model has unless the whole scene is given another.
static bool pose_model(firn_scene *scene, SceneMark start, const firn_settings *settings, firn_error *error) {
    if (!settings->animation && isnan(settings->at)) return true;
    if (start.rigs == scene->rigs.count) return error_set(error, "it has no animation");
    Rig *rig = &scene->rigs.at[start.rigs];
    Names names = {"animation", "the model", rig->animations.count, animation_name, rig};
    size_t index;
    if (settings->animation && !names_find(&names, settings->animation, &index, error)) return false;
    rig->own_animation = settings->animation ? &rig->animations.at[index] : nullptr;
    rig->own_seconds = settings->at;
    return rig_pose(rig, scene, rig->own_animation, rig->own_seconds, error);
}

// `model` may be NULL.
static bool add_origin(firn_scene *scene, SceneMark start, const char *path, const firn_settings *settings,
                       const json_t *model, firn_error *error) {
    char resolved[PATH_SIZE];
    json_t *recipe = write_settings(settings, FOR_LOADING);
    for (const char *const *key = KEYS(TRANSFORM_KEYS, "instances"); *key; key++)
        json_object_set(recipe, *key, (json_t *)document_member(model, *key));
    char *text = json_dumps(recipe, 0);
    bool ok = (text || error_set(error, "its options are not UTF-8")) &&
              scene_add_origin(scene, start, path_resolve(path, resolved) ? resolved : path, text, error);
    free(text);
    json_decref(recipe);
    return ok;
}

bool scene_file_note_model(firn_scene *scene, SceneMark start, const char *path, const firn_load_options *options,
                           firn_error *error) {
    firn_settings settings = firn_settings_default();
    settings.load = *options;
    return add_origin(scene, start, path, &settings, nullptr, error);
}

// A model may read from the scene file's folder too.
static bool choose_options(SceneReader *reader, const json_t *model, firn_settings *settings) {
    *settings = firn_settings_default();
    settings->load = reader->settings.load;
    const char *const *keys = KEYS("file", TRANSFORM_KEYS, "instances", "material", "materials", "lights");
    if (!read_settings(reader, model, keys, settings) ||
        !override_loading(settings, reader->flags, &reader->document.cause))
        return false;
    firn_load_options *load = &settings->load;
    load->asset_count = reader->flags->asset_count;
    memcpy(load->assets, reader->flags->assets, sizeof load->assets);
    if (load->asset_count < FIRN_MOST_ASSETS) load->assets[load->asset_count++] = reader->assets.roots.at[0];
    return true;
}

static bool read_model(SceneReader *reader, const json_t *model) {
    Document *document = &reader->document;
    firn_scene *scene = reader->scene;
    firn_error *cause = &document->cause;
    firn_settings settings;
    char path[PATH_SIZE];
    const char *file = document_text(document, model, "file", "");
    if (!choose_options(reader, model, &settings) || !document_require(document, model, "file") ||
        !reader_find(reader, model, "file", file, SEARCH_NOWHERE, path))
        return false;
    if (is_scene_file(path)) return document_fail(document, model, "file", "a scene file cannot hold another");

    SceneMark start = scene_mark(scene);
    if (!load_model(scene, path, &settings.load, cause))
        return document_fail(document, model, "file", "%.300s: %s", file, cause->message);
    return pose_model(scene, start, &settings, cause) && place_model(reader, model, start) &&
           add_origin(scene, start, path, &settings, model, cause) &&
           read_changes(reader, model, &scene->origins.at[scene->origins.count - 1]);
}

bool read_models(SceneReader *reader) { return read_each(reader, "models", read_model); }

// ---- Writing

static json_t *begin_model(SceneWriter *writer, const char *path) {
    json_t *model = json_object();
    json_object_set_new(model, "file", writer_path(writer, path));
    json_array_append_new(writer_array(writer->root, "models"), model);
    return model;
}

void write_model(SceneWriter *writer, const Origin *origin) {
    json_t *model = begin_model(writer, origin->path);
    json_object_update_new(model, json_loads(origin->recipe, 0, nullptr));
    relate_setting_paths(writer, model);
    write_changes(writer, model, origin);
}

// The scene may still stand on a file that it was read from: in another model, or after an undo.
static void name_volume_file(SceneWriter *writer, char path[static 2 * PATH_SIZE]) {
    const char *name = path_name(writer->path);
    for (bool taken = true; taken;) {
        snprintf(path, 2 * PATH_SIZE, "%s/%.*s.%zu.firn", writer->folder,
                 (int)(strlen(name) - strlen(SCENE_FILE_EXTENSION)), name, writer->next_volume++);
        taken = false;
        for (size_t i = 0; i < writer->scene->origins.count; i++)
            taken |= strcmp(writer->scene->origins.at[i].path, path) == 0;
    }
}

void write_volume(SceneWriter *writer, size_t index) {
    const VolumePlacement *placement = &writer->scene->volumes.at[index];
    char path[2 * PATH_SIZE];
    name_volume_file(writer, path);
    writer->failed |= !firn_volume_save(placement->volume, path, writer->error);
    Stance stance = USUAL_STANCE;
    for (int i = 0; i < 12; i++) stance.matrix[i / 3 * 4 + i % 3] = placement->transform.rows[i % 3][i / 3];
    json_object_update_new(begin_model(writer, path), write_parameters(STANCE_PARAMETERS, &stance, &USUAL_STANCE));
}
