// Reads a scene file: its version and settings, then its own things, then its models.
#include "formats/scene_file/parts.h"

bool is_scene_file(const char *path) {
    return path_has_extension(path, SCENE_FILE_EXTENSION) && path_kind(path) != PATH_FOLDER;
}

// Before the keys, since a later version has others.
static bool check_version(Document *document) {
    if (!document_member(document->root, "firn"))
        return document_fail(document, document->root, nullptr, "a scene file starts with {\"firn\": %d",
                             SCENE_FILE_VERSION);
    size_t version = document_size(document, document->root, "firn", 0);
    return version == SCENE_FILE_VERSION ||
           document_fail(document, document->root, "firn", "this firn reads version %d of the format, not %zu",
                         SCENE_FILE_VERSION, version);
}

bool reader_open(SceneReader *reader, const char *path, const firn_load_options *flags, firn_error *error) {
    *reader = (SceneReader){.path = path, .flags = flags, .settings = firn_settings_default()};
    Document *document = &reader->document;
    if (!file_read(path, &reader->text, error) || !document_parse_strictly(document, reader->text, error) ||
        !assets_open(&reader->assets, path, flags, error))
        return false;
    const char *const *keys =
        KEYS("firn", "$schema", "comment", "settings", "materials", "cameras", "lights", "spheres", "models");
    if (check_version(document) && document_allow_keys(document, document->root, keys) &&
        read_settings(reader, document_object(document, document->root, "settings"), nullptr, &reader->settings))
        return true;
    *error = document->failure;
    return false;
}

void reader_close(SceneReader *reader) {
    json_decref(reader->material_ids);
    json_decref(reader->texture_ids);
    assets_close(&reader->assets);
    document_free(&reader->document);
    bytes_free(&reader->text);
}

bool reader_find(SceneReader *reader, const json_t *place, const char *key, const char *text, AssetSearch search,
                 char path[static PATH_SIZE]) {
    Document *document = &reader->document;
    return assets_find(&reader->assets, text, search, path, &document->cause) ||
           document_fail(document, place, key, "%.300s: %s", text, document->cause.message);
}

bool read_each(SceneReader *reader, const char *key, bool add(SceneReader *, const json_t *)) {
    Document *document = &reader->document;
    const json_t *array = document_objects(document, document->root, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!add(reader, json_array_get(array, i))) return document_blame(document, json_array_get(array, i), nullptr);
    return !document->failed;
}

bool scene_file_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    SceneReader reader;
    bool ok = reader_open(&reader, path, options, error);
    reader.scene = scene;
    reader.material_ids = json_object();
    reader.texture_ids = json_object();
    ok = ok && read_named_materials(&reader) && read_things(&reader) && read_models(&reader);
    if (reader.document.failed) *error = reader.document.failure;
    reader_close(&reader);
    return ok;
}
