// What the parts of the glTF reader share. gltf.c runs them in order. Failures go to the document, which keeps the
// first with its JSON path, so a function here that returns false has already said why.
#pragma once

#include "base/error.h"
#include "formats/assets.h"
#include "formats/document.h"
#include "scene/scene.h"

// The arrays that glTF refers into by index.
typedef enum {
    GLTF_ACCESSORS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_TEXTURES,
    GLTF_LIGHTS,
    GLTF_ARRAY_COUNT
} GltfArray;

typedef struct {
    const json_t *json; // NULL for an absent or a bad reference.
    size_t index;
} GltfItem;

typedef struct GltfNode {
    const json_t *json;
    struct GltfNode *parent;
    bool placed;  // It is in the scene that is read. The members below hold only then.
    bool visible; // Cameras work even where this is false.
    firn_transform world;
} GltfNode;

typedef struct {
    bool used;
    firn_material parameters; // All but the textures' handles, which exist only once images are decoded.
    GltfItem images[FIRN_TEXTURE_SLOT_COUNT];
    size_t uv_sets[2], uv_set_count; // The n of each TEXCOORD_n that becomes one of firn's two sets.
    firn_material_id id;
} GltfMaterial;

typedef struct {
    bool used;
    firn_texture_id id; // None if the image could not be read.
} GltfImage;

typedef struct {
    bool used;
    firn_mesh_id id;
} GltfMesh;

// What is worked around with one warning for the whole file.
typedef enum {
    GLTF_NOTICE_LINES,
    GLTF_NOTICE_SKINS,
    GLTF_NOTICE_MORPHS,
    GLTF_NOTICE_UV_SETS,
    GLTF_NOTICE_NO_IMAGE,
    GLTF_NOTICE_CAMERA,
    GLTF_NOTICE_LIGHT,
    GLTF_NOTICE_COUNT
} GltfNotice;

typedef struct {
    const char *path;
    firn_scene *scene;
    Assets assets;
    Document *document;
    Bytes binary_chunk;
    const json_t *arrays[GLTF_ARRAY_COUNT];
    bool noticed[GLTF_NOTICE_COUNT];

    // One for each element of the array of that name.
    Bytes *buffers; // Read on first use.
    GltfNode *nodes;
    GltfMesh *meshes;
    GltfMaterial *materials;
    GltfImage *images;
} Gltf;

// ---- references.c

// Finds and checks the arrays.
[[nodiscard]] bool gltf_find_arrays(Gltf *gltf);
size_t gltf_count(const Gltf *gltf, GltfArray array);
const json_t *gltf_at(const Gltf *gltf, GltfArray array, size_t index);
// What the member `key` refers to.
GltfItem gltf_follow(Gltf *gltf, const json_t *object, const char *key, GltfArray array);
GltfItem gltf_follow_required(Gltf *gltf, const json_t *object, const char *key, GltfArray array);
// What an element of a list of indices refers to.
GltfItem gltf_follow_element(Gltf *gltf, const json_t *list, size_t position, GltfArray array);
const json_t *gltf_extension(Gltf *gltf, const json_t *object, const char *name);
void gltf_notice(Gltf *gltf, GltfNotice notice, const json_t *place, const char *message);

// ---- container.c

[[nodiscard]] bool gltf_split_container(Bytes file, Bytes *json, Bytes *binary, firn_error *error);

// ---- extensions.c

// Checks the version, refuses a required extension that is not read, and warns of one that would change the look.
[[nodiscard]] bool gltf_check_features(Gltf *gltf);

// ---- uri.c

bool gltf_is_data_uri(const char *uri);
// The caller frees the bytes.
[[nodiscard]] bool gltf_decode_data_uri(const char *uri, Bytes *bytes, firn_error *error);
[[nodiscard]] bool gltf_find_file(Gltf *gltf, const char *uri, AssetSearch search, char path[static PATH_SIZE],
                                  firn_error *error);

// ---- buffers.c

// The bytes last as long as the reader.
[[nodiscard]] bool gltf_view_bytes(Gltf *gltf, const json_t *view, Bytes *bytes);
void gltf_free_buffers(Gltf *gltf);

// ---- The stages, in order, each in the file of its name. One marks what the next ones must read.

[[nodiscard]] bool gltf_place_nodes(Gltf *gltf);
[[nodiscard]] bool gltf_read_materials(Gltf *gltf);
[[nodiscard]] bool gltf_add_images(Gltf *gltf);
[[nodiscard]] bool gltf_add_materials(Gltf *gltf);
[[nodiscard]] bool gltf_add_meshes(Gltf *gltf);
[[nodiscard]] bool gltf_add_instances(Gltf *gltf);
[[nodiscard]] bool gltf_add_lights(Gltf *gltf);
[[nodiscard]] bool gltf_add_cameras(Gltf *gltf);
