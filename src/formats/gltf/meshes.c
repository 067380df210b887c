// Meshes: each primitive becomes a list of triangles with float attributes.
#include "formats/gltf/accessors.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

// One primitive on its way into the scene.
typedef struct {
    Gltf *gltf;
    Scratch *scratch;
    const json_t *json, *attributes;
    size_t stored_count;       // The vertices in its accessors.
    const uint32_t *selection; // Which of those it keeps, or NULL for all.
    firn_primitive *result;
} Part;

static void *allocate(const Part *part, size_t count, size_t size) {
    void *memory = scratch_allocate(part->scratch, count, size, &part->gltf->document->cause);
    if (!memory) document_blame(part->gltf->document, part->json, nullptr);
    return memory;
}

// Where a triangle's corner stands in the primitive's list of vertices.
static size_t corner_position(size_t mode, size_t triangle, size_t corner) {
    if (mode == MODE_TRIANGLES) return 3 * triangle + corner;
    if (mode == MODE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner); // Every other one is turned over.
}

static int compare_indices(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// Many small primitives may share one large set of accessors. Each keeps only its own vertices, or memory would grow
// with the product of the two.
static bool select_vertices(Part *part, uint32_t *indices, size_t count) {
    uint32_t *selection = allocate(part, count, sizeof *selection);
    if (!selection) return false;
    for (size_t i = 0; i < count; i++) selection[i] = indices[i];
    qsort(selection, count, sizeof *selection, compare_indices);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || selection[i] != selection[kept - 1]) selection[kept++] = selection[i];
    for (size_t i = 0; i < count; i++)
        indices[i] =
            (const uint32_t *)bsearch(&indices[i], selection, kept, sizeof *selection, compare_indices) - selection;
    part->selection = selection;
    part->result->vertex_count = kept;
    return true;
}

static bool read_triangles(Part *part, size_t mode) {
    Gltf *gltf = part->gltf;
    Accessor list;
    if (!accessor_open(gltf, part->json, "indices", 1, 1, part->scratch, &list) ||
        (list.data && !accessor_check_indices(gltf, &list)))
        return false;
    size_t length = list.data ? list.count : part->stored_count;
    size_t count = mode == MODE_TRIANGLES ? length / 3 : length < 3 ? 0 : length - 2;
    part->result->triangle_count = count;
    if (!list.data && mode == MODE_TRIANGLES) return true;

    uint32_t *indices = allocate(part, count, 3 * sizeof *indices);
    if (!indices) return false;
    for (size_t triangle = 0; triangle < count; triangle++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t position = corner_position(mode, triangle, corner);
            size_t index = list.data ? accessor_index(&list, position) : position;
            if (index >= part->stored_count)
                return document_fail(gltf->document, part->json, "indices",
                                     "index %zu, at position %zu, is out of range: there are %zu vertices", index,
                                     position, part->stored_count);
            indices[3 * triangle + corner] = (uint32_t)index;
        }
    }
    part->result->indices = indices;
    return 3 * count >= part->stored_count || select_vertices(part, indices, 3 * count);
}

// A component that the file lacks, which is a colour's alpha, becomes 1.
static bool convert(const Part *part, const Accessor *accessor, size_t width, const float **values) {
    *values = part->selection ? nullptr : accessor_plain_floats(accessor, width);
    if (*values) return true;
    float *converted = allocate(part, part->result->vertex_count, width * sizeof *converted);
    for (size_t i = 0; converted && i < part->result->vertex_count; i++) {
        converted[width * i + width - 1] = 1;
        accessor_element(accessor, part->selection ? part->selection[i] : i, &converted[width * i]);
    }
    *values = converted;
    return converted != nullptr;
}

static bool read_attribute(const Part *part, const char *name, size_t least_width, size_t width, const float **values) {
    Accessor accessor;
    if (!accessor_open(part->gltf, part->attributes, name, least_width, width, part->scratch, &accessor)) return false;
    if (!accessor.data) return true;
    if (accessor.count < part->stored_count)
        return document_fail(part->gltf->document, part->attributes, name, "has %zu elements, and POSITION has %zu",
                             accessor.count, part->stored_count);
    return convert(part, &accessor, width, values);
}

// Reads only the UV sets that the material looks at.
static bool read_material(const Part *part) {
    GltfItem item = gltf_follow(part->gltf, part->json, "material", GLTF_MATERIALS);
    if (!item.json) return true;
    const GltfMaterial *material = &part->gltf->materials[item.index];
    part->result->material = material->id;
    for (size_t i = 0; i < material->uv_set_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%zu", material->uv_sets[i]);
        if (!read_attribute(part, name, 2, 2, &part->result->uvs[i])) return false;
    }
    return true;
}

// A primitive that draws nothing is left with no triangles.
static bool read_primitive(Gltf *gltf, const json_t *json, Scratch *scratch, firn_primitive *result) {
    Document *document = gltf->document;
    size_t mode = document_size(document, json, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN) return document_fail(document, json, "mode", "%zu is unknown", mode);
    if (mode < MODE_TRIANGLES) {
        gltf_notice(gltf, GLTF_NOTICE_LINES, json, "points and lines are not drawn");
        return true;
    }
    Part part = {.gltf = gltf, .scratch = scratch, .json = json, .result = result};
    part.attributes = document_object(document, json, "attributes");
    Accessor positions;
    if (!accessor_open(gltf, part.attributes, "POSITION", 3, 3, scratch, &positions)) return false;
    if (!positions.data) return true;
    part.stored_count = result->vertex_count = positions.count;
    return read_triangles(&part, mode) && convert(&part, &positions, 3, &result->positions) &&
           read_attribute(&part, "NORMAL", 3, 3, &result->normals) &&
           read_attribute(&part, "TANGENT", 4, 4, &result->tangents) &&
           read_attribute(&part, "COLOR_0", 3, 4, &result->colors) && read_material(&part);
}

static bool add_mesh(Gltf *gltf, const json_t *json, Scratch *scratch, firn_mesh_id *id) {
    Document *document = gltf->document;
    const json_t *list = document_member(json, "primitives");
    size_t count = json_array_size(list);
    firn_primitive *primitives = scratch_allocate(scratch, count, sizeof *primitives, &document->cause);
    if (!primitives) return document_blame(document, json, nullptr);
    for (size_t i = 0; i < count; i++)
        if (!read_primitive(gltf, json_array_get(list, i), scratch, &primitives[i])) return false;
    *id = firn_scene_add_mesh(gltf->scene, primitives, count, &document->cause);
    return id->id != 0 || document_blame(document, json, nullptr);
}

bool gltf_add_meshes(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(gltf, GLTF_MESHES) && !gltf->document->failed; i++) {
        if (!gltf->meshes[i].used) continue;
        Scratch scratch = {};
        add_mesh(gltf, gltf_at(gltf, GLTF_MESHES, i), &scratch, &gltf->meshes[i].id);
        scratch_free(&scratch);
    }
    return !gltf->document->failed;
}
