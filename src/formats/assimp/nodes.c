// The node hierarchy, under a root that brings the file's units and axes to firn's.
#include <string.h>

#include "formats/assimp/reader.h"

// The formats that do not tell which way is up, with the way that most of their files have. Assimp turns the others.
static const struct {
    const char *extension;
    firn_up_axis up;
} CUSTOMS[] = {
    {".obj", FIRN_UP_Y},   {".ply", FIRN_UP_Y}, {".off", FIRN_UP_Y}, {".raw", FIRN_UP_Y},
    {".nff", FIRN_UP_Y},   {".stl", FIRN_UP_Z}, {".3mf", FIRN_UP_Z}, {".amf", FIRN_UP_Z},
    {".blend", FIRN_UP_Z}, {".hmp", FIRN_UP_Z}, {".ter", FIRN_UP_Z}, {".smd", FIRN_UP_Z},
};

firn_transform ai_transform(const struct aiMatrix4x4 *matrix) {
    float rows[4][4];
    memcpy(rows, matrix, sizeof rows);
    firn_transform transform;
    for (int i = 0; i < 12; i++) transform.rows[i / 4][i % 4] = (double)rows[i / 4][i % 4];
    return transform;
}

const void *import_metadata(const Import *import, const char *key, aiMetadataType type) {
    const struct aiMetadata *entries = import->file->mMetaData;
    for (size_t i = 0; entries && i < entries->mNumProperties; i++)
        if (entries->mValues[i].mType == type && strcmp(entries->mKeys[i].data, key) == 0)
            return entries->mValues[i].mData;
    return nullptr;
}

// An FBX file names its axes and counts its unit in centimetres. False for any other file.
static bool read_fbx_space(const Import *import, firn_transform *conversion) {
    static const char *const KEYS[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const float *unit = import_metadata(import, "UnitScaleFactor", AI_FLOAT);
    if (!unit) return false;
    *conversion = (firn_transform){};
    for (int row = 0; row < 3; row++) {
        const int32_t *axis = import_metadata(import, KEYS[row][0], AI_INT32);
        const int32_t *sign = import_metadata(import, KEYS[row][1], AI_INT32);
        if (!axis || !sign || *axis < 0 || *axis > 2) return false;
        conversion->rows[row][*axis] = copysign((double)*unit / 100, *sign);
    }
    return transform_determinant(conversion) != 0;
}

static firn_transform choose_conversion(const Import *import) {
    static const firn_transform TURNS[] = {
        [FIRN_UP_X] = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}},
        [FIRN_UP_Y] = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        [FIRN_UP_Z] = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}},
    };
    firn_transform conversion;
    if (read_fbx_space(import, &conversion)) return conversion;
    firn_up_axis given = import->options->up_axis;
    if (given == FIRN_UP_AUTO && import->from_blender && path_has_extension(import->name, ".ply")) given = FIRN_UP_Z;
    for (size_t i = 0; i < COUNT_OF(CUSTOMS); i++)
        if (path_has_extension(import->name, CUSTOMS[i].extension))
            return TURNS[given > FIRN_UP_AUTO && given <= FIRN_UP_Z ? given : CUSTOMS[i].up];
    return TURNS[FIRN_UP_Y];
}

// Assimp animates all three parts of a node or none, so its parts at rest are never needed.
static bool add_node(Import *import, const struct aiNode *node, uint32_t parent) {
    firn_transform rest = node ? ai_transform(&node->mTransformation) : choose_conversion(import);
    if (node && !json_object_get(import->node_numbers, node->mName.data))
        json_object_set_new_nocheck(import->node_numbers, node->mName.data,
                                    json_integer((json_int_t)import->nodes.count));
    return rig_add_node(&import->rig, parent, &rest, &NO_PARTS, import->error) &&
           list_push(&import->nodes, import->error, node);
}

bool import_nodes(Import *import) {
    bool ok = add_node(import, nullptr, NO_NODE) && add_node(import, import->file->mRootNode, 0);
    for (uint32_t parent = 1; ok && parent < import->nodes.count; parent++) {
        const struct aiNode *node = import->nodes.at[parent];
        for (size_t i = 0; ok && i < node->mNumChildren; i++)
            ok = !node->mChildren[i] || add_node(import, node->mChildren[i], parent);
    }
    return ok;
}

uint32_t import_find_node(const Import *import, const char *name) {
    return (uint32_t)json_integer_value(json_object_get(import->node_numbers, name));
}
