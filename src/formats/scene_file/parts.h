// What the parts of a scene file share. Each part's file both reads and writes it.
#pragma once

#include "base/error.h"
#include "formats/assets.h"
#include "formats/document.h"
#include "formats/scene_file/scene_file.h"
#include "scene/parameters.h"

// A failure is recorded in the document, with its place.
typedef struct {
    const char *path;
    const firn_load_options *flags; // They override the file.
    Bytes text;
    Document document;
    Assets assets;
    firn_settings settings; // The file's own.

    firn_scene *scene;
    json_t *material_ids, *texture_ids; // By name, and by path.
} SceneReader;

typedef struct {
    const firn_scene *scene;
    const char *path;
    char folder[PATH_SIZE]; // Absolute.
    json_t *root;
    json_t *material_names; // By id: those that are in "materials".
    size_t next_volume;     // The least N for a NAME.N.firn.
    bool failed;
    firn_error *error;
} SceneWriter;

#define FOR_MEMBERS(member, object)                                                                                    \
    for (void *member = json_object_iter((json_t *)(object)); member;                                                  \
         member = json_object_iter_next((json_t *)(object), member))
#define KEYS(...) ((const char *const[]){__VA_ARGS__ __VA_OPT__(, ) nullptr})

// ---- read.c

// Reads as far as the settings. Close it after a failure too.
[[nodiscard]] bool reader_open(SceneReader *reader, const char *path, const firn_load_options *flags,
                               firn_error *error);
void reader_close(SceneReader *reader);
// The absolute path of the file that `text`, the member `key` of `place`, names.
bool reader_find(SceneReader *reader, const json_t *place, const char *key, const char *text, AssetSearch search,
                 char path[static PATH_SIZE]);
// Calls `add` for each object of a top-level array. A failure that it leaves in `cause` alone is blamed on the object.
bool read_each(SceneReader *reader, const char *key, bool add(SceneReader *, const json_t *));

// ---- write.c

// The array or object under a key of `object`, which is added if need be.
json_t *writer_array(json_t *object, const char *key);
json_t *writer_object(json_t *object, const char *key);
// Takes the value, and leaves it out if it is an empty object.
void writer_set(json_t *object, const char *key, json_t *value);
// Relative to the scene file.
json_t *writer_path(SceneWriter *writer, const char *path);

// ---- values.c

// Sets the members of `values` that the object has. Any key that is in neither list is an error, unless
// `other_keys` is NULL.
bool read_parameters(Document *document, const json_t *object, const Parameter *table, const char *const other_keys[],
                     void *values);
// An object of the members that differ from those of `usual`.
json_t *write_parameters(const Parameter *table, const void *values, const void *usual);
json_t *write_number(double value);

// ---- settings.c

enum { TEXT_SIZE = 2 * PATH_SIZE };

// A file cannot widen what it may read.
bool is_for_users_only(const firn_setting *setting);
// Whether it is in firn_load_options. The other settings for loading pose the scene.
bool is_load_option(const firn_setting *setting);
// As firn_settings_get, but false where the setting is at its default.
bool get_unusual(const firn_settings *settings, const firn_setting *setting, char text[static TEXT_SIZE]);
// Takes such a text back, and spoils it. The settings get a lasting copy.
[[nodiscard]] bool set_all(firn_settings *settings, const firn_setting *setting, char *text, firn_error *error);

// Sets those that `object` has. In a model, these are the ones for loading and it may have `other_keys` too.
bool read_settings(SceneReader *reader, const json_t *object, const char *const other_keys[], firn_settings *settings);
// Those that are not at their defaults, with absolute paths.
typedef enum { FOR_RENDERING, FOR_LOADING } SettingsUse;
json_t *write_settings(const firn_settings *settings, SettingsUse use);
void relate_setting_paths(SceneWriter *writer, json_t *settings);

// ---- flags.c

// Gives `settings` the ones for loading that `flags` has.
[[nodiscard]] bool override_loading(firn_settings *settings, const firn_load_options *flags, firn_error *error);

// ---- materials.c

// What a material of the file's own starts from.
firn_material new_material(void);
bool read_named_materials(SceneReader *reader);
// Changes what the object names, and leaves the rest.
bool read_material(SceneReader *reader, const json_t *object, firn_material *material);
// The member "material", which is a name or a material. Adds the latter, or a new one where there is no such member.
firn_material_id read_material_use(SceneReader *reader, const json_t *object);
json_t *write_material(SceneWriter *writer, const firn_material *material, const firn_material *usual);
void write_named_materials(SceneWriter *writer, SceneMark start, SceneMark end);
json_t *write_material_use(SceneWriter *writer, firn_material_id id);

// ---- things.c

bool read_things(SceneReader *reader);
// Changes what the object names, and leaves the rest.
bool read_light(Document *document, const json_t *object, firn_light *light);
json_t *write_light(const firn_light *light, const firn_light *usual);
void write_things(SceneWriter *writer, SceneMark start, SceneMark end);

// ---- models.c

bool read_models(SceneReader *reader);
void write_model(SceneWriter *writer, const Origin *origin);
// Stores the volume in a file of its own.
void write_volume(SceneWriter *writer, size_t index);

// ---- changes.c

// A model's "material", "materials" and "lights".
bool read_changes(SceneReader *reader, const json_t *model, const Origin *origin);
void write_changes(SceneWriter *writer, json_t *model, const Origin *origin);
