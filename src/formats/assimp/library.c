// Assimp itself. It is 14 MB, so it is loaded when a file first needs it.
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

#include "formats/assimp/reader.h"

enum { MOST_INFLUENCES = 8 };

bool assimp_load(Assimp *assimp, firn_error *error) {
#define FIND(name) &&LIBRARY_FIND(library, assimp, name, error)
    void *library = library_open(FIRN_ASSIMP, error);
    return library ASSIMP_FUNCTIONS(FIND);
}

static bool run_importer(Import *import) {
    static const struct {
        const char *name;
        int value;
    } PROPERTIES[] = {
        {AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true},
        {AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true}, // nodes.c applies it, with the unit.
        {AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false},
        {AI_CONFIG_PP_LBW_MAX_WEIGHTS, MOST_INFLUENCES},
    };
    const Assimp *assimp = &import->assimp;
    struct aiPropertyStore *properties = assimp->aiCreatePropertyStore();
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++)
        assimp->aiSetImportPropertyInteger(properties, PROPERTIES[i].name, PROPERTIES[i].value);
    struct aiFileIO files = import_file_system(import);
#pragma omp critical(assimp) // Its last error is one for all threads.
    {
        import->file = assimp->aiImportFileExWithProperties(import->name, 0, &files, properties);
        if (!import->file) error_set(import->error, "%s", assimp->aiGetErrorString());
    }
    assimp->aiReleasePropertyStore(properties);
    return import->file != nullptr;
}

// Assimp's own validation refuses point clouds and much else that is harmless. Its later steps rely on this much.
static bool check_mesh(const struct aiScene *file, const struct aiMesh *mesh, firn_error *error) {
    if (!mesh || (mesh->mNumVertices > 0 && !mesh->mVertices) || (mesh->mNumFaces > 0 && !mesh->mFaces))
        return error_set(error, "its data is missing");
    if (mesh->mMaterialIndex >= file->mNumMaterials)
        return error_set(error, "material %u is out of range", mesh->mMaterialIndex);
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices == 0 || !face->mIndices)
            return error_set(error, "face %zu has no corners; the file may be truncated", i);
        for (size_t k = 0; k < face->mNumIndices; k++)
            if (face->mIndices[k] >= mesh->mNumVertices)
                return error_set(error, "index %u of face %zu is out of range: there are %u vertices",
                                 face->mIndices[k], i, mesh->mNumVertices);
    }
    for (size_t i = 0; i < mesh->mNumBones; i++)
        for (size_t k = 0; k < mesh->mBones[i]->mNumWeights; k++)
            if (mesh->mBones[i]->mWeights[k].mVertexId >= mesh->mNumVertices)
                return error_set(error, "bone %zu holds a vertex that is out of range", i);
    return true;
}

bool import_file(Import *import) {
    bool ok = run_importer(import);
    if (import->wide_text) return error_set(import->error, "it or a file that it names is UTF-16; save that as UTF-8");
    if (!ok) return false;
    const struct aiScene *file = import->file;
    if (!file->mRootNode) return error_set(import->error, "it holds no scene");
    for (size_t i = 0; i < file->mNumMeshes; i++)
        if (!check_mesh(file, file->mMeshes[i], import->error)) return error_prefix(import->error, "mesh %zu", i);

    const struct aiString *generator = import_metadata(import, "SourceAsset_Generator", AI_AISTRING);
    import->from_blender = import->from_blender || (generator && strstr(generator->data, "Blender"));
    unsigned steps =
        aiProcess_Triangulate | aiProcess_GenUVCoords | aiProcess_TransformUVCoords | aiProcess_LimitBoneWeights;
    import->file = import->assimp.aiApplyPostProcessing(file, steps);
    return import->file || error_set(import->error, "its polygons cannot be made into triangles");
}
