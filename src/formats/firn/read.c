#include "base/cursor.h"
#include "base/error.h"
#include "base/input.h"
#include "formats/firn/layout.h"
#include "formats/minecraft/minecraft.h"

enum { MOST_MATERIAL_BYTES = MATERIAL_FIXED_BYTES + MOST_NAME_BYTES };

typedef struct {
    XXH3_state_t checksum;
    Input input;
    uint64_t offset;
} Source;

static bool take(Source *source, void *data, size_t size, const char *part, firn_error *error) {
    if (size > source->input.size - source->offset) return error_set(error, "the file ends within %s", part);
    if (!input_read(&source->input, source->offset, size, data, error)) return false;
    source->offset += size;
    XXH3_64bits_update(&source->checksum, data, size);
    return true;
}

static bool read_header(Source *source, FileHeader *header, firn_error *error) {
    if (!take(source, header, sizeof *header, "its header", error)) return false;
    if (memcmp(header->magic, FIRN_FILE_MAGIC, sizeof header->magic) != 0) return error_set(error, "not a .firn file");
    if (header->version != FILE_VERSION)
        return error_set(error, "the file is of version %u, and this firn reads version %d", header->version,
                         FILE_VERSION);
    bool valid = header->material_count <= MOST_VOXEL_MATERIALS &&
                 header->material_bytes <= header->material_count * MOST_MATERIAL_BYTES;
    for (int i = 1; i < ROOT_LEVEL; i++) valid &= header->level_ends[i - 1] <= header->level_ends[i];
    return valid || error_set(error, "the header is damaged");
}

// A page at a time, so that memory follows what the file has and not what it claims.
static bool read_nodes(Source *source, uint32_t words, VoxelStore *store, firn_error *error) {
    while (store->words < words) {
        uint32_t count = min(words - store->words, VOXEL_PAGE_WORDS);
        Cube first = store_claim(store, count, error);
        if (first == 0 || !take(source, store_words(store, first), count * sizeof(uint32_t), "its nodes", error))
            return false;
    }
    return true;
}

static bool read_array(Source *source, void *pointer, size_t *count, size_t size, firn_error *error) {
    uint64_t length;
    if (!take(source, &length, sizeof length, "its models", error)) return false;
    if (length > (source->input.size - source->offset) / size)
        return error_set(error, "the file ends within its models");
    void *array = memory_allocate(*count = length, size, error);
    memcpy(pointer, &array, sizeof array);
    return array && take(source, array, length * size, "its models", error);
}

// `set` stays NULL where there are none.
static bool read_models(Source *source, uint32_t materials, VoxelStore *store, ModelSet **set, firn_error *error) {
    uint32_t present;
    if (!take(source, &store->site, sizeof store->site, "its site", error) ||
        !take(source, &present, sizeof present, "its models", error))
        return false;
    if (!present) return true;
#define READ(Element, name) read_array(source, &(*set)->name.at, &(*set)->name.count, sizeof(Element), error) &&
    return (*set = model_set_create(error)) &&
           take(source, &(*set)->of_voxel.at[1], materials * sizeof(uint32_t), "its models", error) &&
           FILE_ARRAYS(READ) true;
#undef READ
}

static bool read_checksum(Source *source, firn_error *error) {
    uint64_t expected = XXH3_64bits_digest(&source->checksum), stored;
    if (!take(source, &stored, sizeof stored, "its checksum", error)) return false;
    if (stored != expected) return error_set(error, "the file is damaged: its checksum does not match");
    return source->offset == source->input.size || error_set(error, "the file goes on after its checksum");
}

static bool parse_materials(Bytes bytes, uint32_t count, VoxelMaterials *materials, firn_error *error) {
    Cursor cursor = cursor_over(bytes);
    for (uint32_t number = 1; number <= count; number++) {
        Bytes optics = cursor_take(&cursor, MATERIAL_OPTICS_BYTES, 1);
        firn_voxel_material material = {.invisible = cursor_little(&cursor, 1) != 0};
        Bytes text = cursor_take(&cursor, cursor_little(&cursor, 2), 1);
        if (cursor.overrun || text.size > MOST_NAME_BYTES) return error_set(error, "material %u is not valid", number);

        char name[MOST_NAME_BYTES + 1];
        memcpy(name, text.data, text.size);
        name[text.size] = 0;
        memcpy(&material, optics.data, optics.size);
        firn_voxel added = voxel_materials_add(materials, name, &material, error);
        if (added == 0) return false;
        if (added != number) return error_set(error, "material %u has the name of material %u", number, added);
    }
    return true;
}

static bool read_store(Source *source, FileHeader *header, VoxelStore *store, ModelSet **models, firn_error *error) {
    uint8_t *materials = nullptr;
    bool ok =
        read_header(source, header, error) && ALLOCATE(materials, header->material_bytes, error) &&
        take(source, materials, header->material_bytes, "its materials", error) &&
        read_nodes(source, header->level_ends[ROOT_LEVEL - 1], store, error) &&
        read_models(source, header->material_count, store, models, error) && read_checksum(source, error) &&
        parse_materials((Bytes){materials, header->material_bytes}, header->material_count, &store->materials, error) &&
        check_nodes(store, header, error);
    free(materials);
    return ok;
}

static firn_volume *read_volume(const char *path, firn_error *error) {
    Source source = {};
    if (!input_open(&source.input, path, error)) return nullptr;
    XXH3_64bits_reset(&source.checksum);
    FileHeader header;
    VoxelStore *store = store_create(error);
    ModelSet *models = nullptr;
    bool ok = store && read_store(&source, &header, store, &models, error);
    input_close(&source.input);
    if (!ok) model_set_free(models);
    if (ok && (!models || store_set_models(store, models, error))) return volume_create(store, header.root, error);
    store_free(store);
    return nullptr;
}

firn_volume *firn_volume_load(const char *path, firn_error *error) {
    if (!path) {
        error_missing(error, "path");
        return nullptr;
    }
    firn_volume *volume = read_volume(path, error);
    if (!volume) error_prefix(error, "%s", path);
    return volume;
}

// Empties the space beyond each of the six sides.
static bool crop_volume(firn_volume *volume, const int32_t crop[static 6], firn_error *error) {
    enum { LEAST = -FIRN_VOXEL_LIMIT, MOST = FIRN_VOXEL_LIMIT - 1 };
    for (int side = 0; side < 6; side++) {
        int axis = side % 3;
        int32_t low[3] = {LEAST, LEAST, LEAST}, high[3] = {MOST, MOST, MOST};
        if (side < 3) high[axis] = clamp(crop[side], LEAST, MOST + 1) - 1;
        if (side >= 3) low[axis] = clamp(crop[side], LEAST - 1, MOST) + 1;
        if (low[axis] <= high[axis] && !firn_volume_fill_box(volume, low, high, 0, error)) return false;
    }
    return true;
}

bool firn_file_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    firn_volume *volume = read_volume(path, error);
    bool ok = volume && (options->pack_count == 0 || minecraft_restyle(volume, path, options, error)) &&
              (!options->cropped || crop_volume(volume, options->crop, error)) &&
              firn_scene_add_volume(scene, volume, nullptr, error);
    firn_volume_free(volume);
    return ok;
}
