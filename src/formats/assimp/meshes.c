// Meshes and their placements. Each has three primitives, of which any may be empty: its points, lines and triangles.
#include <meshoptimizer.h>
#include <string.h>

#include "base/srgb.h"
#include "formats/assimp/reader.h"

enum { PRIMITIVE_COUNT = 3 };

// One primitive on its way into the scene.
typedef struct {
    Import *import;
    const struct aiMesh *mesh;
    Pool *pool;
    firn_primitive *shape;
    const uint32_t *selection; // Which of the mesh's vertices each of the shape's is, or NULL for the same.
} Part;

// A cloud of points may have no faces at all.
static size_t count_faces(const struct aiMesh *mesh, size_t corners) {
    size_t count = mesh->mNumFaces == 0 && corners == 1 ? mesh->mNumVertices : 0;
    for (size_t i = 0; i < mesh->mNumFaces; i++) count += mesh->mFaces[i].mNumIndices == corners;
    return count;
}

static void list_corners(const struct aiMesh *mesh, size_t corners, uint32_t *indices) {
    for (uint32_t i = 0; mesh->mNumFaces == 0 && i < mesh->mNumVertices; i++) indices[i] = i;
    for (const struct aiFace *face = mesh->mFaces; mesh->mFaces && face < mesh->mFaces + mesh->mNumFaces; face++)
        for (size_t i = 0; face->mNumIndices == corners && i < corners; i++) *indices++ = face->mIndices[i];
}

// An STL file's normals add nothing to its flat faces, and are often wrong.
static const struct aiVector3D *normals_of(const Part *part) {
    return path_has_extension(part->import->name, ".stl") ? nullptr : part->mesh->mNormals;
}

// Most of Assimp's importers give every corner a vertex of its own, which is six times as many as a surface needs.
static bool weld(Part *part, uint32_t *indices) {
    const struct aiMesh *mesh = part->mesh;
    size_t index_count = 3 * part->shape->triangle_count, stream_count = 0;
    if (ai_is_deformed(mesh) || 2 * (size_t)mesh->mNumVertices < index_count) return true;
    const void *vectors[] = {mesh->mVertices, normals_of(part), mesh->mTextureCoords[0], mesh->mTextureCoords[1]};
    struct meshopt_Stream streams[COUNT_OF(vectors) + 1];
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        if (vectors[i])
            streams[stream_count++] =
                (struct meshopt_Stream){vectors[i], sizeof *mesh->mVertices, sizeof *mesh->mVertices};
    if (mesh->mColors[0])
        streams[stream_count++] =
            (struct meshopt_Stream){mesh->mColors[0], sizeof **mesh->mColors, sizeof **mesh->mColors};

    uint32_t *welded, *selection;
    if (!POOL_ALLOCATE(part->pool, welded, mesh->mNumVertices, part->import->error)) return false;
    part->shape->vertex_count =
        meshopt_generateVertexRemapMulti(welded, indices, index_count, mesh->mNumVertices, streams, stream_count);
    if (!POOL_ALLOCATE(part->pool, selection, part->shape->vertex_count, part->import->error)) return false;
    for (size_t i = 0; i < index_count; i++) {
        selection[welded[indices[i]]] = indices[i];
        indices[i] = welded[indices[i]];
    }
    part->selection = selection;
    return true;
}

// The first `width` floats of each selected element, which has `stored_width`.
static bool gather(const Part *part, const void *elements, size_t stored_width, size_t width, const float **values) {
    if (!elements) return true;
    float *gathered;
    if (!POOL_ALLOCATE(part->pool, gathered, width * part->shape->vertex_count, part->import->error)) return false;
    for (size_t i = 0; i < part->shape->vertex_count; i++)
        memcpy(&gathered[width * i],
               (const float *)elements + stored_width * (part->selection ? part->selection[i] : i),
               width * sizeof(float));
    *values = gathered;
    return true;
}

// These formats count V from the bottom of an image, and keep colours as a display shows them.
static bool read_paint(const Part *part) {
    firn_primitive *shape = part->shape;
    const struct aiMesh *mesh = part->mesh;
    for (size_t set = 0; set < COUNT_OF(shape->uvs); set++) {
        if (!gather(part, mesh->mTextureCoords[set], 3, 2, &shape->uvs[set])) return false;
        float *uvs = (float *)shape->uvs[set];
        for (size_t i = 0; uvs && i < shape->vertex_count; i++) uvs[2 * i + 1] = 1 - uvs[2 * i + 1];
    }
    if (import_uses_colors(part->import, mesh) && !gather(part, mesh->mColors[0], 4, 4, &shape->colors)) return false;
    float *colors = (float *)shape->colors;
    for (size_t i = 0; colors && i < 4 * shape->vertex_count; i++)
        colors[i] = i % 4 == 3 ? 1 : srgb_to_linear(colors[i]);
    shape->material = import_material_of(part->import, mesh);
    return true;
}

static bool read_primitive(Import *import, size_t index, size_t corners, Pool *pool, RestPrimitive *result) {
    const struct aiMesh *mesh = import->file->mMeshes[index];
    size_t count = count_faces(mesh, corners);
    if (count == 0) return true;
    uint32_t *indices;
    if (!POOL_ALLOCATE(pool, indices, corners * count, import->error)) return false;
    list_corners(mesh, corners, indices);

    firn_primitive *shape = &result->shape;
    Part part = {import, mesh, pool, .shape = shape};
    *shape = (firn_primitive){.vertex_count = mesh->mNumVertices, .triangle_count = count, .indices = indices};
    Marks marks = {count, corners, indices, &mesh->mVertices->x,
                   &import->rig.nodes.at[import->meshes[index].node].world};
    bool ok = corners < 3 ? thin_build(&marks, &import->gauge, pool, shape, &part.selection, import->error)
                          : weld(&part, indices) && gather(&part, mesh->mVertices, 3, 3, &shape->positions) &&
                                gather(&part, normals_of(&part), 3, 3, &shape->normals);
    return ok && read_paint(&part) &&
           (!ai_is_deformed(mesh) || import_deformation(import, mesh, part.selection, result));
}

static bool read_mesh(Import *import, size_t index) {
    ImportedMesh *mesh = &import->meshes[index];
    bool deformed = ai_is_deformed(import->file->mMeshes[index]);
    Pool scratch = {}, *pool = deformed ? &import->rig.pool : &scratch;
    firn_primitive shapes[PRIMITIVE_COUNT];
    bool ok = POOL_ALLOCATE(pool, mesh->primitives, PRIMITIVE_COUNT, import->error);
    for (size_t i = 0; ok && i < PRIMITIVE_COUNT; i++) {
        ok = read_primitive(import, index, i + 1, pool, &mesh->primitives[i]);
        shapes[i] = mesh->primitives[i].shape;
    }
    if (ok && !deformed) mesh->id = firn_scene_add_mesh(import->scene, shapes, PRIMITIVE_COUNT, import->error);
    pool_free(&scratch);
    return ok && (deformed || mesh->id.id);
}

static bool place_mesh(Import *import, uint32_t node, size_t index) {
    const struct aiMesh *stored = import->file->mMeshes[index];
    firn_mesh_id id = import->meshes[index].id;
    if (ai_is_deformed(stored)) {
        Deformer deformer = {node, import->meshes[index].primitives, .primitive_count = PRIMITIVE_COUNT};
        if (!import_skin(import, stored, &deformer)) return false;
        id = rig_add_deformer(&import->rig, import->scene, deformer, import->error);
        if (!id.id || deformer.joint_count > 0) return id.id != 0;
    }
    Attachment attachment = {ATTACHED_INSTANCE, import->scene->instances.count, node,
                             .local = firn_transform_identity()};
    return firn_scene_add_instance(import->scene, id, &import->rig.nodes.at[node].world, import->error) &&
           rig_attach(&import->rig, attachment, import->error);
}

static bool measure_mesh(Import *import, uint32_t node, size_t index) {
    if (index >= import->file->mNumMeshes) return error_set(import->error, "mesh %zu is out of range", index);
    ImportedMesh *mesh = &import->meshes[index];
    if (mesh->node == 0) {
        const struct aiMesh *stored = import->file->mMeshes[index];
        *mesh = (ImportedMesh){.node = node, .bounds = bounds_empty()};
        for (size_t i = 0; i < stored->mNumVertices; i++) bounds_add(&mesh->bounds, ai_vector(stored->mVertices[i]));
        import->gauge.point_count += count_faces(stored, 1);
    }
    bounds_add_placed(&import->gauge.bounds, &mesh->bounds, &import->rig.nodes.at[node].world);
    return true;
}

static bool for_each_placement(Import *import, bool (*visit)(Import *import, uint32_t node, size_t mesh)) {
    for (uint32_t number = 1; number < import->nodes.count; number++) {
        const struct aiNode *node = import->nodes.at[number];
        for (size_t i = 0; i < node->mNumMeshes; i++)
            if (!visit(import, number, node->mMeshes[i]))
                return error_prefix(import->error, "node '%s'", node->mName.data);
    }
    return true;
}

bool import_meshes(Import *import) {
    import->gauge.bounds = bounds_empty();
    bool ok = POOL_ALLOCATE(&import->pool, import->meshes, import->file->mNumMeshes, import->error) &&
              for_each_placement(import, measure_mesh);
    for (size_t i = 0; ok && i < import->file->mNumMeshes; i++)
        ok = import->meshes[i].node == 0 || read_mesh(import, i) || error_prefix(import->error, "mesh %zu", i);
    return ok && for_each_placement(import, place_mesh);
}
