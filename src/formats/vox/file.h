// The chunks of a MagicaVoxel file, checked and indexed. Everything points into the file's bytes.
#pragma once

#include "base/cursor.h"
#include "base/memory.h"
#include "formats/canvas.h"

enum { VOX_COLORS = 256, VOX_VOXEL_SIZE = 4, VOX_VALUE_SIZE = 64 };

// Pairs of texts.
typedef struct {
    Bytes pairs;
} Dictionary;

Dictionary take_dictionary(Cursor *cursor);
// The value, cut to fit, or an empty text.
void dictionary_text(Dictionary dictionary, const char *key, char value[static VOX_VALUE_SIZE]);
// `fallback` unless the value is a finite number.
double dictionary_number(Dictionary dictionary, const char *key, double fallback);

static inline int32_t take_int(Cursor *cursor) { return (int32_t)cursor_little(cursor, 4); }

typedef struct {
    Cell size;
    Bytes voxels; // x, y, z and a colour's index.
} VoxModel;

typedef enum { VOX_TRANSFORM, VOX_GROUP, VOX_SHAPE, VOX_LAYER } VoxNodeType;

typedef struct {
    int32_t id;
    VoxNodeType type;
    bool hidden;
    Bytes rest; // What follows its id and attributes.
} VoxNode;

typedef List(VoxNode) VoxNodes; // By id.

typedef struct {
    List(VoxModel) models;
    VoxNodes nodes, layers;
    Bytes palette;                    // RGBA from colour 1 on, or nothing.
    Dictionary materials[VOX_COLORS]; // MATL
    Bytes old_materials[VOX_COLORS];  // MATT, after its index.
} VoxFile;

// A file that failed to parse must be freed too.
[[nodiscard]] bool vox_file_parse(Bytes bytes, VoxFile *file, firn_error *error);
void vox_file_free(VoxFile *file);
// NULL if none has that id.
const VoxNode *vox_find_node(const VoxNodes *nodes, int32_t id);
