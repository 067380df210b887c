#include "formats/minecraft/import.h"

#include "base/error.h"
#include "formats/minecraft/biomes.h"
#include "formats/minecraft/minecraft.h"
#include "scene/scene.h"
#include "voxel/volume.h"

static int compare_properties(const void *a, const void *b) {
    Bytes first = ((const Property *)a)->key, second = ((const Property *)b)->key;
    size_t shared = first.size < second.size ? first.size : second.size;
    int order = shared ? memcmp(first.data, second.data, shared) : 0;
    return order ? order : (first.size > second.size) - (first.size < second.size);
}

static bool changes_look(Import *import, const BlockState *state, const BlockFacts *facts, Property property) {
    char key[BLOCK_NAME_SIZE];
    snprintf(key, sizeof key, "%.*s", TEXT_ARGUMENTS(property.key));
    BlockState plain = {};
    block_set_all(&plain, text_bytes(facts->name ? facts->defaults : "waterlogged=false"));
    if (text_equals(block_property(&plain, key), property.value)) return false;
    if (facts->light_key && text_starts(text_bytes(facts->light_key), property.key)) return true;
    if (import->blocks == FIRN_BLOCKS_CUBES) return facts->kind == KIND_THIN && strcmp(key, "waterlogged") == 0;
    return strcmp(key, "waterlogged") == 0 || strcmp(key, "surface") == 0 ||
           looks_depend_on(&import->looks, state, key);
}

firn_voxel import_voxel(Import *import, const BlockState *given) {
    BlockState state = block_completed(given);
    BlockFacts facts = block_facts(&state);
    qsort(state.properties, state.property_count, sizeof(Property), compare_properties);

    char name[BLOCK_NAME_SIZE];
    bool foreign = state.name.size > 0 && memchr(state.name.data, ':', state.name.size);
    size_t length = snprintf(name, sizeof name, "%s%.*s", foreign ? "" : "minecraft:", TEXT_ARGUMENTS(state.name));
    bool bare = true;
    for (size_t i = 0; i < state.property_count && length < sizeof name; i++) {
        Property property = state.properties[i];
        if (!changes_look(import, &state, &facts, property)) continue;
        length -= !bare;
        length += snprintf(name + length, sizeof name - length, "%c%.*s=%.*s]", bare ? '[' : ',',
                           TEXT_ARGUMENTS(property.key), TEXT_ARGUMENTS(property.value));
        bare = false;
    }
    firn_voxel voxel = voxel_builder_find_material(import->canvas->builder, name);
    if (voxel == 0) {
        firn_voxel_material material = block_material(&state, &facts, import->blocks);
        voxel = canvas_material(import->canvas, name, &material);
    }
    if (voxel != 0 && import->blocks == FIRN_BLOCKS_MODELS)
        import->traits[voxel] |= block_traits(import, &state, &facts);
    return voxel;
}

typedef struct {
    Import *import;
    ImportReader *read;
    const void *context;
} Reading;

static bool paint(Canvas *canvas, const void *context, firn_error *error) {
    const Reading *reading = context;
    reading->import->canvas = canvas;
    if (!reading->read(reading->import, reading->context, error)) return false;
    canvas_flush(canvas);
    return canvas->failed || reading->import->blocks == FIRN_BLOCKS_CUBES || import_settle(reading->import, error);
}

// Completes a set that has its biomes, and takes it.
static bool give_models(Looks *looks, firn_volume *volume, const char *path, ModelSet *set, bool ok,
                        firn_error *error) {
    if (ok && biome_tints(&looks->packs, set, error) && looks_make_models(looks, volume, path, set, error))
        return store_set_models(volume->store, set, error);
    model_set_free(set);
    return false;
}

static bool finish(Import *import, firn_volume *volume, const char *path, VoxelSite site, firn_error *error) {
    survey_sort(&import->survey);
    if (!survey_frame(&import->survey, &site, error)) return false;
    volume->store->site = site;
    if (import->blocks == FIRN_BLOCKS_CUBES) return looks_warn_of_unknown(volume, path, error);

    ModelSet *set = model_set_create(error);
    return set && give_models(&import->looks, volume, path, set, survey_biomes(&import->survey, set, error), error);
}

bool import_blocks(firn_scene *scene, const char *path, const firn_load_options *options, VoxelSite site,
                   ImportReader *read, const void *context, firn_error *error) {
    Import *import;
    if (!ALLOCATE(import, 1, error)) return false;
    import->blocks = options->blocks;
    bool ok = looks_open(&import->looks, options, error) &&
              canvas_paint(scene, path, options, paint, &(Reading){import, read, context}, error) &&
              finish(import, scene->volumes.at[scene->volumes.count - 1].volume, path, site, error);
    looks_close(&import->looks);
    free(import->survey.at);
    free(import);
    return ok;
}

bool minecraft_restyle(firn_volume *volume, const char *path, const firn_load_options *options, firn_error *error) {
    const ModelSet *old = volume->store->models;
    if (!old || options->blocks == FIRN_BLOCKS_CUBES) {
        warning("%s: packs are for blocks with models, and these are plain cubes", path);
        return true;
    }
    Looks looks;
    ModelSet *set = looks_open(&looks, options, error) ? model_set_create(error) : nullptr;
    if (set) {
        set->biome_tiles.count = old->biome_tiles.count;
        set->biome_tiles.at = memory_copy(old->biome_tiles.at, old->biome_tiles.count, sizeof(BiomeTile), error);
    }
    bool ok = set && give_models(&looks, volume, path, set, set->biome_tiles.at != nullptr, error);
    looks_close(&looks);
    return ok;
}
