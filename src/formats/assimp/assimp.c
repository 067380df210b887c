#include "formats/assimp/assimp.h"

#include <string.h>

#include "formats/assimp/reader.h"

bool assimp_knows(const char *path) {
    const char *extension = strrchr(path_name(path), '.');
    Assimp assimp;
    return !extension || (assimp_load(&assimp, &(firn_error){}) && assimp.aiIsExtensionSupported(extension));
}

static bool convert(Import *import) {
    import->node_numbers = json_object();
    import->picture_numbers = json_object();
    import->merged_textures = json_object();
    import->statement_numbers = json_object();
    bool ok = import_nodes(import) && import_animations(import) && import_libraries(import) &&
              import_materials(import) && import_meshes(import);
    if (ok) import_viewpoints(import);
    ok = ok && scene_take_rig(import->scene, &import->rig, import->error);
    import_free_pictures(import);
    json_decref(import->node_numbers);
    json_decref(import->picture_numbers);
    json_decref(import->merged_textures);
    json_decref(import->statement_numbers);
    free(import->statements.at);
    free(import->nodes.at);
    rig_free(&import->rig);
    pool_free(&import->pool);
    return ok;
}

static bool has_triangles(const firn_scene *scene, size_t first_mesh) {
    for (size_t i = first_mesh; i < scene->meshes.count; i++)
        if (scene->meshes.at[i].triangle_count > 0) return true;
    return false;
}

static bool read_as(const char *name, firn_scene *scene, const char *path, const firn_load_options *options,
                    firn_error *error) {
    Import import = {
        .path = path, .name = name, .options = options, .scene = scene, .error = error, .libraries = json_object()};
    size_t first_mesh = scene->meshes.count;
    bool ok = assimp_load(&import.assimp, error) && assets_open(&import.assets, path, options, error) &&
              import_file(&import) && convert(&import);
    if (ok && !has_triangles(scene, first_mesh))
        warning("%s: no usable geometry was found in it%s%s", path, *import.missed_file.message ? "; it names " : "",
                import.missed_file.message);
    if (ok && json_object_size(import.libraries) == 0 && import.missed_library.message[0])
        warning("%s: %s", path, import.missed_library.message);
    if (import.file) import.assimp.aiReleaseImport(import.file);
    json_decref(import.libraries);
    assets_close(&import.assets);
    return ok;
}

bool assimp_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    return read_as(path_name(path), scene, path, options, error);
}

bool assimp_read_fbx(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    return read_as("input.fbx", scene, path, options, error);
}
