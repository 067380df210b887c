// What the parts of the glTF reader share. gltf.c runs them in order. Failures go to the document, which keeps the
// first with its JSON path, so a function here that returns false has already said why.
#pragma once

#include "base/error.h"
#include "formats/assets.h"
#include "formats/document.h"
#include "formats/thin.h"
#include "scene/rig.h"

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
    GLTF_VARIANTS,
    GLTF_SKINS,
    GLTF_ANIMATIONS,
    GLTF_ARRAY_COUNT
} GltfArray;

typedef struct {
    const json_t *json; // NULL for an absent or a bad reference.
    size_t index;
} GltfItem;

typedef struct GltfNode {
    const json_t *json;
    struct GltfNode *parent;
    bool placed;           // It is in the scene that is read.
    bool visible;          // Never unless it is placed. Cameras work even where this is false.
    bool morphing;         // An animation changes its weights.
    struct GltfMesh *mesh; // NULL unless it is visible.
    uint32_t rigged;       // Its number in the rig.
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

typedef struct GltfMesh {
    bool used, deformed;
    const json_t *json;
    const GltfNode *node;      // One of those that show it.
    Bounds bounds;             // Measured only in a file with points or lines.
    RestPrimitive *primitives; // These last only where it is deformed.
    size_t primitive_count, target_count;
    firn_mesh_id id; // For the nodes that show it with no skin and no weights of their own.
} GltfMesh;

typedef struct {
    Joint *joints;
    size_t count;
} GltfSkin;

// An animation's accessor, as floats.
typedef struct {
    float *values;
    size_t count;
} GltfCurve;

// What is worked around with one warning for the whole file.
typedef enum {
    GLTF_NOTICE_SAMPLER,
    GLTF_NOTICE_BASIS,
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
    GltfItem shown, variant; // The scene and the material variant, where there are any.
    Rig rig;
    ThinGauge gauge;
    bool measured; // The gauge is filled.
    Pool pool;     // What lasts as long as the reader.

    // One for each element of the array of that name.
    Bytes *buffers; // Read on first use.
    Bytes *decoded_views;
    GltfCurve *curves; // For each accessor.
    GltfSkin *skins;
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
[[nodiscard]] bool gltf_view_bytes(Gltf *gltf, GltfItem view, Bytes *bytes);
void gltf_free_buffers(Gltf *gltf);

// ---- meshopt.c

[[nodiscard]] bool gltf_decode_meshopt(Gltf *gltf, const json_t *extension, Bytes encoded, Bytes *decoded);

// ---- choices.c

[[nodiscard]] bool gltf_choose(Gltf *gltf, const firn_load_options *options, firn_error *error);
// In the chosen variant.
GltfItem gltf_primitive_material(Gltf *gltf, const json_t *primitive);

// ---- images.c

// Warns where a texture has none that firn reads.
GltfItem gltf_texture_image(Gltf *gltf, const json_t *texture);

// ---- skins.c

// Gives the node's deformed mesh to the rig. `unplaced` is the mesh that the node must place, if any.
[[nodiscard]] bool gltf_deform_mesh(Gltf *gltf, const GltfNode *node, firn_mesh_id *unplaced);

// ---- The stages, in order, each in the file of its name. One marks what the next ones must read.

// Fills a slot from the member `key`, and returns that reference, which may hold more.
const json_t *gltf_read_texture(Gltf *gltf, const json_t *object, const char *key, GltfMaterial *material,
                                firn_texture_slot slot);
void gltf_read_surface(Gltf *gltf, const json_t *json, GltfMaterial *material);

[[nodiscard]] bool gltf_place_nodes(Gltf *gltf);
[[nodiscard]] bool gltf_read_animations(Gltf *gltf);
[[nodiscard]] bool gltf_read_materials(Gltf *gltf);
[[nodiscard]] bool gltf_add_images(Gltf *gltf);
[[nodiscard]] bool gltf_add_materials(Gltf *gltf);
[[nodiscard]] bool gltf_add_meshes(Gltf *gltf);
[[nodiscard]] bool gltf_add_instances(Gltf *gltf);
[[nodiscard]] bool gltf_add_lights(Gltf *gltf);
[[nodiscard]] bool gltf_add_cameras(Gltf *gltf);
