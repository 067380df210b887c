#include "formats/vox/file.h"

#include <math.h>

#include "base/error.h"

enum { ID_SIZE = 4, CHUNK_HEADER_SIZE = 12, SLAB6_PALETTE_SIZE = 768 };

static Bytes take_text(Cursor *cursor) { return cursor_take(cursor, cursor_little(cursor, 4), 1); }

static bool is_text(Bytes bytes, const char *text) {
    return bytes.size == strlen(text) && memcmp(bytes.data, text, bytes.size) == 0;
}

Dictionary take_dictionary(Cursor *cursor) {
    uint64_t count = cursor_little(cursor, 4);
    Cursor start = *cursor;
    for (uint64_t i = 0; i < 2 * count && !cursor->overrun; i++) take_text(cursor);
    return (Dictionary){{start.at, cursor->overrun ? 0 : start.left - cursor->left}};
}

void dictionary_text(Dictionary dictionary, const char *key, char value[static VOX_VALUE_SIZE]) {
    memset(value, 0, VOX_VALUE_SIZE);
    for (Cursor cursor = cursor_over(dictionary.pairs); cursor.left > 0;) {
        Bytes name = take_text(&cursor), text = take_text(&cursor);
        if (!is_text(name, key)) continue;
        memcpy(value, text.data, text.size < VOX_VALUE_SIZE ? text.size : VOX_VALUE_SIZE - 1);
        return;
    }
}

double dictionary_number(Dictionary dictionary, const char *key, double fallback) {
    char text[VOX_VALUE_SIZE], *end;
    dictionary_text(dictionary, key, text);
    double number = strtod(text, &end);
    return end != text && isfinite(number) ? number : fallback;
}

static Cell take_size(Cursor *cursor) {
    Cell size = 0;
    for (int axis = 0; axis < 3; axis++) size[axis] = take_int(cursor);
    return size;
}

static bool add_node(VoxNodes *nodes, VoxNodeType type, Cursor *content, firn_error *error) {
    int32_t id = take_int(content);
    bool hidden = dictionary_number(take_dictionary(content), "_hidden", 0) != 0;
    return list_push(nodes, error, (VoxNode){id, type, hidden, {content->at, content->left}});
}

static bool read_chunk(VoxFile *file, Bytes id, Cursor *content, firn_error *error) {
    if (is_text(id, "SIZE")) return list_push(&file->models, error, (VoxModel){.size = take_size(content)});
    if (is_text(id, "nTRN")) return add_node(&file->nodes, VOX_TRANSFORM, content, error);
    if (is_text(id, "nGRP")) return add_node(&file->nodes, VOX_GROUP, content, error);
    if (is_text(id, "nSHP")) return add_node(&file->nodes, VOX_SHAPE, content, error);
    if (is_text(id, "LAYR")) return add_node(&file->layers, VOX_LAYER, content, error);
    if (is_text(id, "TDCZ")) return error_set(error, "firn does not read Teardown's compressed models");
    if (is_text(id, "XYZI")) {
        VoxModel *model = file->models.count > 0 ? &file->models.at[file->models.count - 1] : nullptr;
        if (!model || model->voxels.data) return error_set(error, "no SIZE chunk comes before it");
        model->voxels = cursor_take(content, cursor_little(content, 4), VOX_VOXEL_SIZE);
    } else if (is_text(id, "RGBA")) {
        file->palette = cursor_take(content, VOX_COLORS - 1, 4);
    } else if (is_text(id, "MATL")) {
        uint8_t color = take_int(content);
        file->materials[color] = take_dictionary(content);
    } else if (is_text(id, "MATT")) {
        uint8_t color = take_int(content);
        file->old_materials[color] = (Bytes){content->at, content->left};
    }
    return true;
}

// SLAB6's files have no signature: three sides, a byte a cell, and a palette.
static bool is_slab6(Bytes bytes) {
    Cursor cursor = cursor_over(bytes);
    Cell size = take_size(&cursor);
    return cursor.left > SLAB6_PALETTE_SIZE &&
           (double)size.x * (double)size.y * (double)size.z == (double)(cursor.left - SLAB6_PALETTE_SIZE);
}

// Leaves the cursor over the children of the MAIN chunk.
static bool enter_main(Bytes bytes, Cursor *cursor, firn_error *error) {
    *cursor = cursor_over(bytes);
    if (!is_text(cursor_take(cursor, ID_SIZE, 1), "VOX "))
        return error_set(error, is_slab6(bytes)
                                    ? "this is a SLAB6 (Voxlap) file, and firn reads only MagicaVoxel's .vox"
                                    : "not a MagicaVoxel file: it does not start with \"VOX \"");
    take_int(cursor); // The version: later ones only add chunks.
    if (!is_text(cursor_take(cursor, ID_SIZE, 1), "MAIN")) return error_set(error, "it has no MAIN chunk");
    size_t own_size = cursor_little(cursor, 4), children_size = cursor_little(cursor, 4);
    cursor_take(cursor, own_size, 1);
    if (cursor->overrun || children_size > cursor->left)
        return error_set(error, "it is cut short at byte %zu", bytes.size);
    if (children_size > 0) cursor->left = children_size; // Some exporters never fill it in.
    return true;
}

static int compare_ids(const void *a, const void *b) {
    int32_t first = ((const VoxNode *)a)->id, second = ((const VoxNode *)b)->id;
    return (first > second) - (first < second);
}

static void sort_nodes(VoxNodes *nodes) {
    if (nodes->count > 1) qsort(nodes->at, nodes->count, sizeof *nodes->at, compare_ids);
}

bool vox_file_parse(Bytes bytes, VoxFile *file, firn_error *error) {
    *file = (VoxFile){};
    Cursor cursor;
    if (!enter_main(bytes, &cursor, error)) return false;
    while (cursor.left >= CHUNK_HEADER_SIZE) {
        Bytes id = cursor_take(&cursor, ID_SIZE, 1);
        size_t own_size = cursor_little(&cursor, 4), children_size = cursor_little(&cursor, 4);
        Cursor content = cursor_over(cursor_take(&cursor, own_size, 1));
        cursor_take(&cursor, children_size, 1);
        bool ok = cursor.overrun || read_chunk(file, id, &content, error);
        if (cursor.overrun || content.overrun) ok = error_set(error, "it is cut short");
        if (!ok) return error_prefix(error, "the %.4s chunk at byte %td", (const char *)id.data, id.data - bytes.data);
    }
    sort_nodes(&file->nodes);
    sort_nodes(&file->layers);
    return file->models.count > 0 || error_set(error, "it holds no model");
}

void vox_file_free(VoxFile *file) {
    free(file->models.at);
    free(file->nodes.at);
    free(file->layers.at);
}

const VoxNode *vox_find_node(const VoxNodes *nodes, int32_t id) {
    if (nodes->count == 0) return nullptr;
    return bsearch(&(VoxNode){.id = id}, nodes->at, nodes->count, sizeof *nodes->at, compare_ids);
}
