// Materials are numbered by name and nodes by position, so the bytes do not depend on how the volume was made.
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/firn/layout.h"

typedef struct {
    XXH3_state_t checksum;
    FILE *stream;
    const VoxelStore *store;
    FileHeader header;
    firn_voxel *materials;             // In the volume, by the file's less one.
    firn_voxel *numbers;               // In the file, by the volume's.
    Cube *ids;                         // In the file, by node_slot.
    List(Cube) levels[ROOT_LEVEL + 1]; // The nodes, as a depth-first walk first meets them.
} Writer;

static bool number_materials(Writer *writer, const firn_volume *volume, firn_error *error) {
    size_t count;
    writer->materials = volume_materials_by_name(volume, &count, error);
    if (!writer->materials || !ALLOCATE(writer->numbers, count + 1, error)) return false;
    writer->header.material_count = count;
    for (uint32_t i = 0; i < count; i++) {
        writer->numbers[writer->materials[i]] = i + 1;
        writer->header.material_bytes +=
            MATERIAL_FIXED_BYTES + strlen(firn_volume_material_name(volume, writer->materials[i]));
    }
    return true;
}

static bool list_nodes(Writer *writer, Cube cube, int level, firn_error *error) {
    if (!cube_is_node(cube) || writer->ids[node_slot(cube)] != 0) return true;
    writer->ids[node_slot(cube)] = VOXEL_FIRST_NODE; // Only a mark, until number_nodes.
    if (!list_push(&writer->levels[level], error, cube)) return false;
    if (level == BRICK_LEVEL) return true;
    VoxelNode node = store_node(writer->store, cube);
    for (int i = 0; i < node_listed_count(node); i++)
        if (!list_nodes(writer, node_listed(node)[i], level - 1, error)) return false;
    return true;
}

static Cube cube_in_file(const Writer *writer, Cube cube) {
    return cube_is_node(cube) ? writer->ids[node_slot(cube)] : writer->numbers[cube];
}

static bool number_nodes(Writer *writer, Cube root, firn_error *error) {
    if (!ALLOCATE(writer->ids, store_slot_count(writer->store), error) || !list_nodes(writer, root, ROOT_LEVEL, error))
        return false;
    uint32_t word = 0;
    for (int level = BRICK_LEVEL; level <= ROOT_LEVEL; level++) {
        for (size_t i = 0; i < writer->levels[level].count; i++) {
            Cube cube = writer->levels[level].at[i];
            word = next_node_start(word);
            writer->ids[node_slot(cube)] = VOXEL_FIRST_NODE + word;
            word += node_size(store_node(writer->store, cube), level);
        }
        writer->header.level_ends[level - 1] = word;
    }
    writer->header.root = cube_in_file(writer, root);
    return true;
}

// output_close finds out whether the writes worked.
static void put(Writer *writer, const void *data, size_t size) {
    XXH3_64bits_update(&writer->checksum, data, size);
    if (writer->stream) fwrite(data, 1, size, writer->stream);
}

static void put_material(Writer *writer, const NamedMaterial *material) {
    uint16_t length = strlen(material->name);
    put(writer, &material->parameters, MATERIAL_OPTICS_BYTES);
    put(writer, &(uint8_t){material->parameters.invisible}, 1);
    put(writer, &length, sizeof length);
    put(writer, material->name, length);
}

// Returns its size in words.
static uint32_t put_node(Writer *writer, Cube cube, int level) {
    VoxelNode node = store_node(writer->store, cube);
    EncodedNode copy;
    copy.size = node_size(node, level);
    memcpy(copy.words, node_words(node), copy.size * sizeof(uint32_t));
    copy.halves[BACKGROUND_HALF] = writer->numbers[voxel_background(node)];
    if (level == BRICK_LEVEL) {
        PaletteHalves palette = brick_palette(node);
        for (uint32_t i = palette.first; i < palette.first + palette.count; i++)
            copy.halves[i] = writer->numbers[copy.halves[i]];
    } else {
        for (uint32_t i = VOXEL_HEADER_WORDS; i < copy.size; i++) copy.words[i] = cube_in_file(writer, copy.words[i]);
    }
    put(writer, copy.words, copy.size * sizeof(uint32_t));
    return copy.size;
}

static void put_models(Writer *writer) {
    const ModelSet *set = writer->store->models;
    put(writer, &writer->store->site, sizeof(VoxelSite));
    put(writer, &(uint32_t){set != nullptr}, sizeof(uint32_t));
    if (!set) return;
    for (uint32_t i = 0; i < writer->header.material_count; i++)
        put(writer, &set->of_voxel.at[writer->materials[i]], sizeof(uint32_t));
#define PUT(Element, name)                                                                                             \
    put(writer, &(uint64_t){set->name.count}, sizeof(uint64_t));                                                       \
    if (set->name.count > 0) put(writer, set->name.at, set->name.count * sizeof(Element));
    FILE_ARRAYS(PUT)
#undef PUT
}

static uint64_t put_file(Writer *writer, FILE *stream) {
    writer->stream = stream;
    XXH3_64bits_reset(&writer->checksum);
    put(writer, &writer->header, sizeof writer->header);
    for (uint32_t i = 0; i < writer->header.material_count; i++)
        put_material(writer, writer->store->materials.at[writer->materials[i]]);
    uint32_t word = 0;
    for (int level = BRICK_LEVEL; level <= ROOT_LEVEL; level++)
        for (size_t i = 0; i < writer->levels[level].count; i++) {
            for (; word != next_node_start(word); word++) put(writer, &(uint32_t){0}, sizeof(uint32_t));
            word += put_node(writer, writer->levels[level].at[i], level);
        }
    put_models(writer);
    uint64_t checksum = XXH3_64bits_digest(&writer->checksum);
    put(writer, &checksum, sizeof checksum);
    return checksum;
}

// `stream` may be null.
static bool put_volume(const firn_volume *volume, FILE *stream, uint64_t *checksum, firn_error *error) {
    Writer writer = {.store = volume->store, .header.version = FILE_VERSION};
    memcpy(writer.header.magic, FIRN_FILE_MAGIC, sizeof writer.header.magic);
    bool ok = number_materials(&writer, volume, error) && number_nodes(&writer, volume->root, error);
    if (ok) *checksum = put_file(&writer, stream);
    free(writer.materials);
    free(writer.numbers);
    free(writer.ids);
    for (int level = BRICK_LEVEL; level <= ROOT_LEVEL; level++) free(writer.levels[level].at);
    return ok;
}

bool volume_checksum(const firn_volume *volume, uint64_t *checksum, firn_error *error) {
    return put_volume(volume, nullptr, checksum, error);
}

bool firn_volume_save(const firn_volume *volume, const char *path, firn_error *error) {
    if (!volume || !path) return error_missing(error, volume ? "path" : "volume");
    Output output;
    if (!output_open(&output, path, error)) return error_prefix(error, "%s", path);
    bool ok = put_volume(volume, output.stream, &(uint64_t){}, error);
    return output_close(&output, ok, error) || error_prefix(error, "%s", path);
}
