// Chooses the reader for a path.
#include "formats/load.h"

#include "base/error.h"
#include "formats/assimp/assimp.h"
#include "formats/firn/firn_file.h"
#include "formats/gltf/gltf.h"
#include "formats/magic.h"
#include "formats/minecraft/minecraft.h"
#include "formats/scene_file/scene_file.h"
#include "formats/vox/vox.h"
#include "scene/scene.h"

// `options` is never NULL. A reader's message leaves out the path, and what it added before failing is removed for it.
typedef bool Reader(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error);

typedef struct {
    const char *extension; // NULL for the reader of folders.
    const char *magic;     // What such a file starts with, if that tells it from all others.
    Reader *read;
} Format;

static const Format FORMATS[] = {
    {".glb", "glTF", gltf_read},
    {".gltf", nullptr, gltf_read},
    {".fbx", "Kaydara FBX", assimp_read_fbx},
    {".obj", nullptr, assimp_read},
    {".ply", nullptr, assimp_read},
    {".stl", nullptr, assimp_read},
    {".dae", nullptr, assimp_read},
    {".vox", "VOX ", vox_read},
    {nullptr, nullptr, minecraft_read},
    {".zip", nullptr, minecraft_read},
    {"level.dat", nullptr, minecraft_read},
    {".mca", nullptr, minecraft_read},
    {".mcr", nullptr, minecraft_read},
    {".schem", nullptr, minecraft_read},
    {".schematic", nullptr, minecraft_read},
    {".litematic", nullptr, minecraft_read},
    {".nbt", nullptr, minecraft_read},
    {".chunk", nullptr, minecraft_read},
    {".mcworld", nullptr, minecraft_read},
    {".mcstructure", nullptr, minecraft_read},
    {".firn", FIRN_FILE_MAGIC, firn_file_read},
    {SCENE_FILE_EXTENSION, nullptr, scene_file_read},
};

static bool refuse(const char *what, firn_error *error) {
    char known[256] = "";
    for (size_t i = 0, used = 0; i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i].extension) used += snprintf(known + used, sizeof known - used, " %s", FORMATS[i].extension);
    return error_set(error, "not a kind of %s that firn reads; it knows%s and what Assimp does", what, known);
}

// A file's contents count for more than its name.
static Reader *file_reader(const char *path, Bytes start) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i].magic && has_magic(start, FORMATS[i].magic)) return FORMATS[i].read;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i].extension && path_has_extension(path, FORMATS[i].extension)) return FORMATS[i].read;
    return assimp_knows(path) ? assimp_read : nullptr;
}

static bool read_path(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    if (path_kind(path) == PATH_FOLDER) {
        for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
            if (!FORMATS[i].extension) return FORMATS[i].read(scene, path, options, error);
        return refuse("folder", error);
    }
    enum { LONGEST_MAGIC = 16 };
    Bytes start;
    if (!file_read_start(path, LONGEST_MAGIC, &start, error)) return false;
    Reader *read = file_reader(path, start);
    bool empty = start.size == 0;
    bytes_free(&start);
    if (empty) return error_set(error, "the file is empty");
    return read ? read(scene, path, options, error) : refuse("file", error);
}

bool load_model(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    scene->default_material = (firn_material_id){}; // Its own, so that changing that changes no other model.
    return read_path(scene, path, options, error);
}

bool firn_scene_add_file(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    if (!scene || !path) return error_missing(error, scene ? "path" : "scene");
    firn_scene earlier = *scene;
    SceneMark start = scene_mark(scene);
    options = options ? options : &(firn_load_options){};
    if (load_model(scene, path, options, error) &&
        (is_scene_file(path) || scene_file_note_model(scene, start, path, options, error)))
        return true;
    scene_restore(scene, &earlier);
    return error_prefix(error, "%s", path);
}

firn_scene *firn_scene_load(const char *path, const firn_load_options *options, firn_error *error) {
    firn_scene *scene = firn_scene_create(error);
    if (firn_scene_add_file(scene, path, options, error)) return scene;
    firn_scene_free(scene);
    return nullptr;
}
