// Makes small glTF files for tests: start from a quad, change it, save or load it.
//
// JSON is written with ' for ". A path is keys and indices between slashes, such as "nodes/0/mesh".
#pragma once

#include <jansson.h>

#include "support/test.h"

enum { GLTF_I8 = 5120, GLTF_U8 = 5121, GLTF_I16 = 5122, GLTF_U16 = 5123, GLTF_U32 = 5125, GLTF_FLOAT = 5126 };

#define PRIMITIVE "meshes/0/primitives/0/"

typedef struct {
    json_t *root;
    List(uint8_t) binary;
} Model;

extern const float QUAD_POSITIONS[12], QUAD_UVS[8];

// One node with the unit square of the XY plane, facing +Z. Its accessors, each with the buffer view of the same index,
// are 0 positions, 1 normals, 2 UVs with the image upright, and 3 indices.
Model model_quad(void);

// Creates what lies on the way. An index one past an array's end appends.
[[gnu::format(printf, 3, 4)]] void model_set(Model *model, const char *path, const char *json, ...);
size_t model_add_view(Model *model, const void *data, size_t size);
// Sets `path` to the index of a new accessor, which has `members` and a view of its own.
void model_add_accessor(Model *model, const char *path, int component_type, const char *members, const void *data,
                        size_t size);
// Gives the quad a material whose base colour is texture 0, which shows image 0: `image` is that image's JSON.
void model_add_texture(Model *model, const char *image);

// These free the model. A name that ends in .glb gives a container; any other gives text, with "data.bin" beside it.
const char *model_save(Model *model, const char *name);
firn_scene *model_load(Model *model);
// Fails unless loading does, with a message that holds `place` and `cause`.
void model_assert_refused(Model *model, const char *place, const char *cause);

firn_scene *load_or_fail(const char *path, const firn_load_options *options);
void assert_load_refused(const char *path, const char *cause);
