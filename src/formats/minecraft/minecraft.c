#include "formats/minecraft/minecraft.h"

#include "base/error.h"
#include "formats/minecraft/level.h"
#include "formats/minecraft/schematic.h"
#include "formats/minecraft/world.h"

static bool read_world(firn_scene *scene, const char *path, const char *location, const firn_load_options *options,
                       firn_error *error) {
    Store store;
    Dimension dimension;
    World world = {.path = path, .store = &store, .chunks = options->chunks};
    bool ok = path_kind(location) == PATH_FOLDER
                  ? store_open_folder(&store, location, options, error) && store_list_folder(&store, error)
                  : store_open_archive(&store, location, options, error);
    ok = ok && dimension_regions(&store, path, options->dimension, &world.regions, &dimension, error) &&
         import_blocks(scene, path, options, level_site(&store, &dimension, options), world_read, &world, error);
    free(world.regions.at);
    store_close(&store);
    return ok;
}

static bool read_region_file(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    char resolved[PATH_SIZE], folder[PATH_SIZE];
    if (!path_resolve(path, resolved)) return error_set(error, "the file is missing");
    path_folder(resolved, folder);
    RegionName region = region_name(path);
    region.name = path_name(resolved);
    Store store;
    World world = {.path = path, .store = &store, .regions = {.at = &region, .count = 1}, .chunks = options->chunks};
    bool ok = store_open_folder(&store, folder, options, error) &&
              import_blocks(scene, path, options, (VoxelSite){}, world_read, &world, error);
    store_close(&store);
    return ok;
}

static bool read_schematic(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    Bytes bytes;
    bool ok = file_read(path, &bytes, error) &&
              import_blocks(scene, path, options, (VoxelSite){}, schematic_read, &bytes, error);
    bytes_free(&bytes);
    return ok;
}

bool minecraft_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    if (path_kind(path) == PATH_FOLDER || path_has_extension(path, ".zip") || path_has_extension(path, ".mcworld"))
        return read_world(scene, path, path, options, error);
    if (strcmp(path_name(path), "level.dat") == 0) { // It holds no blocks, and stands for its folder.
        char folder[PATH_SIZE];
        path_folder(path, folder);
        return read_world(scene, path, folder, options, error);
    }
    if (path_has_extension(path, ".mca") || path_has_extension(path, ".mcr"))
        return read_region_file(scene, path, options, error);
    if (path_has_extension(path, ".mcstructure")) return error_set(error, "%s", BEDROCK_MESSAGE);
    return read_schematic(scene, path, options, error);
}
