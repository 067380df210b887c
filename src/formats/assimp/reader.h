// What the parts of the Assimp reader share. assimp.c runs them in order.
#pragma once

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <jansson.h>

#include "base/error.h"
#include "base/system.h"
#include "formats/assets.h"
#include "formats/thin.h"
#include "scene/rig.h"

// clang-format off
#define ASSIMP_FUNCTIONS(X) \
    X(aiIsExtensionSupported) X(aiCreatePropertyStore) X(aiSetImportPropertyInteger) X(aiReleasePropertyStore) \
    X(aiImportFileExWithProperties) X(aiApplyPostProcessing) X(aiGetErrorString) X(aiReleaseImport) \
    X(aiGetMaterialFloatArray) X(aiGetMaterialString)
// clang-format on

typedef struct {
    ASSIMP_FUNCTIONS(LIBRARY_POINTER)
} Assimp;

typedef struct {
    const char *name; // As the file spells it.
    const struct aiTexture *embedded;
    const char *path;
    Bitmap bitmap;      // Without texels if it could not be read.
    firn_texture_id id; // Once it has one, the scene owns the texels.
    firn_error error;
} Picture;

typedef enum { MAP_COLOR, MAP_OPACITY, MAP_NORMAL, MAP_EMISSION, MAP_ROUGHNESS, MAP_METALLIC, MAP_COUNT } Map;

// A texture as an MTL file gives it.
typedef struct {
    const char *name;
    double scale[3], offset[3];
} MapStatement;

typedef struct {
    uint32_t node; // One of those that show it, or 0.
    Bounds bounds;
    RestPrimitive *primitives; // Kept only where it is deformed.
    firn_mesh_id id;           // Where it is not.
} ImportedMesh;

typedef struct {
    const char *path;
    const char *name; // What Assimp knows the file by. Its extension is the format.
    const firn_load_options *options;
    firn_scene *scene;
    firn_error *error;
    Assimp assimp;
    Assets assets;
    const struct aiScene *file;
    bool from_blender;                      // Its exporters keep physical materials in the fields of Phong's.
    bool wide_text;                         // It is UTF-16, which only the importers of XML read.
    json_t *libraries;                      // Its keys are the paths of the MTL files that were found.
    firn_error missed_library, missed_file; // The first of each. Importers also try files that need not exist.

    Pool pool;
    Rig rig;
    List(const struct aiNode *) nodes; // By their number in the rig. The first is NULL: it converts units and axes.
    json_t *node_numbers;              // By name.
    List(MapStatement *) statements;   // By Map, for each of their materials.
    json_t *statement_numbers;         // By the material's name.
    List(Picture) pictures;
    json_t *picture_numbers, *merged_textures;
    firn_material_id (*materials)[2]; // For each of the file's: on meshes without and with vertex colours.
    ImportedMesh *meshes;
    ThinGauge gauge; // Its bounds also scale the lights.
} Import;

static inline dvec3 ai_vector(struct aiVector3D v) { return (dvec3){(double)v.x, (double)v.y, (double)v.z}; }

// ---- library.c

[[nodiscard]] bool assimp_load(Assimp *assimp, firn_error *error);
// Afterwards the file's indices are in range, and it has no polygons but triangles.
[[nodiscard]] bool import_file(Import *import);

// ---- files.c

// Lets Assimp read the input, by its name alone, and the assets that the input may.
struct aiFileIO import_file_system(Import *import);
// Text from a web page has no-break spaces, at which Assimp would drop a line without a word.
void plain_spaces(char *text, size_t size);
// Assimp leaves the spaces at the end of a line in a name.
void trim_end(char *text);

// ---- nodes.c

firn_transform ai_transform(const struct aiMatrix4x4 *matrix);
// NULL where the file has no such entry of that type.
const void *import_metadata(const Import *import, const char *key, aiMetadataType type);
// 0, which is the root, where there is no such node.
uint32_t import_find_node(const Import *import, const char *name);

// ---- pictures.c

// Notes a picture that a material needs.
[[nodiscard]] bool import_want_picture(Import *import, const char *name);
// In parallel. One that cannot be read is a warning.
void import_decode_pictures(Import *import);
// NULL for one that could not be read.
Picture *import_find_picture(const Import *import, const char *name);
[[nodiscard]] bool import_add_texture(Import *import, Picture *picture, firn_texture_id *id);

// One channel of a picture. Without a picture it is 1.
typedef struct {
    const Picture *picture;
    int channel;
} ChannelSource;

// A texture whose four channels come from several pictures, at the size of the largest.
[[nodiscard]] bool import_merge_texture(Import *import, const ChannelSource sources[static 4], firn_texture_id *id);
void import_free_pictures(Import *import);

// ---- mtl.c

[[nodiscard]] bool import_libraries(Import *import);
// NULL where there is none.
const MapStatement *import_find_statement(const Import *import, const char *material, Map map);

// ---- materials.c

bool import_uses_colors(const Import *import, const struct aiMesh *mesh);
firn_material_id import_material_of(const Import *import, const struct aiMesh *mesh);

// ---- skins.c

static inline bool ai_is_deformed(const struct aiMesh *mesh) { return mesh->mNumBones > 0 || mesh->mNumAnimMeshes > 0; }
// `selection` tells which of the mesh's vertices each of the primitive's is, or is NULL for the same.
[[nodiscard]] bool import_deformation(Import *import, const struct aiMesh *mesh, const uint32_t *selection,
                                      RestPrimitive *primitive);
// Sets the joints and the weights at rest.
[[nodiscard]] bool import_skin(Import *import, const struct aiMesh *mesh, Deformer *deformer);

// ---- The stages, in order, each in the file of its name.

[[nodiscard]] bool import_nodes(Import *import);
[[nodiscard]] bool import_animations(Import *import);
[[nodiscard]] bool import_materials(Import *import);
[[nodiscard]] bool import_meshes(Import *import);
// A camera or a light with impossible values is a warning.
void import_viewpoints(Import *import);
