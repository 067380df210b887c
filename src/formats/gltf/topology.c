// How a primitive's vertices are joined: every mode becomes a list of triangles.
#include "formats/gltf/primitive.h"

static size_t corner_count(size_t mode) { return mode == MODE_POINTS ? 1 : mode < MODE_TRIANGLES ? 2 : 3; }

// The points, lines or triangles that a list of `length` vertices makes.
static size_t element_count(size_t mode, size_t length) {
    size_t corners = corner_count(mode);
    if (mode == MODE_LINES || mode == MODE_TRIANGLES) return length / corners;
    return length < corners ? 0 : mode == MODE_LINE_LOOP ? length : length + 1 - corners;
}

// Where an element's corner stands in that list.
static size_t corner_position(size_t mode, size_t length, size_t element, size_t corner) {
    switch (mode) {
    case MODE_TRIANGLES: return 3 * element + corner;
    case MODE_LINES: return 2 * element + corner;
    case MODE_FAN: return corner == 2 ? 0 : element + 1 + corner;
    case MODE_STRIP: return element + (element % 2 == 1 && corner > 0 ? 3 - corner : corner); // Every other one turns.
    default: return (element + corner) % length;
    }
}

static int compare_indices(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// Many small primitives may share one large set of accessors. Each keeps only its own vertices, or memory would grow
// with the product of the two.
static bool select_vertices(Part *part, uint32_t *indices, size_t count) {
    uint32_t *selection = part_allocate(part, part->scratch, count, sizeof *selection);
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
    part->result->shape.vertex_count = kept;
    return true;
}

// Draco yields a plain list of triangles, also for a strip.
static bool open_list(Part *part, Accessor *list) {
    if (!part->draco)
        return accessor_open(part->gltf, part->json, "indices", 1, 1, part->scratch, list) &&
               (!list->data || accessor_check_indices(part->gltf, list));
    if (part->mode >= MODE_TRIANGLES) part->mode = MODE_TRIANGLES;
    size_t count = 3 * draco_triangle_count(part->draco);
    uint32_t *indices = part_allocate(part, part->scratch, count, sizeof *indices);
    if (!indices) return false;
    draco_copy_indices(part->draco, indices);
    *list = (Accessor){
        .data = (uint8_t *)indices, .count = count, .stride = sizeof *indices, .width = 1, .type = COMPONENT_U32};
    return true;
}

static bool add_positions(Gltf *gltf, const json_t *primitive, Bounds *bounds) {
    Pool scratch = {};
    Accessor positions;
    bool ok = accessor_open(gltf, document_member(primitive, "attributes"), "POSITION", 3, 3, &scratch, &positions);
    for (size_t i = 0; ok && positions.stride > 0 && i < positions.count; i++) {
        float point[3];
        accessor_element(&positions, i, point);
        bounds_add(bounds, dvec3_widen(point));
    }
    pool_free(&scratch);
    for (int side = 0; ok && positions.data && positions.stride == 0 && side < 2; side++) { // Draco holds the data.
        double corner[3] = {};
        document_doubles(gltf->document, positions.json, side ? "max" : "min", corner, 3);
        bounds_add(bounds, dvec3_load(corner));
    }
    if (document_size(gltf->document, primitive, "mode", MODE_TRIANGLES) == MODE_POINTS) {
        const json_t *list = gltf_follow(gltf, primitive, "indices", GLTF_ACCESSORS).json;
        gltf->gauge.point_count += document_size(gltf->document, list, "count", positions.count);
    }
    return ok;
}

static bool measure_model(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(gltf, GLTF_MESHES); i++) {
        const json_t *primitives = document_member(gltf_at(gltf, GLTF_MESHES, i), "primitives");
        gltf->meshes[i].bounds = bounds_empty();
        for (size_t k = 0; gltf->meshes[i].used && k < json_array_size(primitives); k++)
            if (!add_positions(gltf, json_array_get(primitives, k), &gltf->meshes[i].bounds)) return false;
    }
    gltf->gauge.bounds = bounds_empty();
    for (const GltfNode *node = gltf->nodes; node < gltf->nodes + gltf_count(gltf, GLTF_NODES); node++)
        if (node->mesh) bounds_add_placed(&gltf->gauge.bounds, &node->mesh->bounds, &node->world);
    gltf->measured = true;
    return true;
}

static bool thicken(Part *part, const uint32_t *indices, size_t count) {
    Gltf *gltf = part->gltf;
    if (!gltf->measured && !measure_model(gltf)) return false;
    firn_primitive *shape = &part->result->shape;
    Marks marks = {count, corner_count(part->mode), indices, shape->positions, &part->mesh->node->world};
    return thin_build(&marks, &gltf->gauge, part->kept, shape, &part->selection, &gltf->document->cause) ||
           document_blame(gltf->document, part->json, nullptr);
}

static bool check_range(const Part *part, const uint32_t *indices, size_t count) {
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) highest = indices[i] > highest ? indices[i] : highest;
    if (count == 0 || highest < part->stored_count) return true;
    size_t position = 0;
    while (indices[position] < part->stored_count) position++;
    return document_fail(part->gltf->document, part->json, "indices",
                         "index %u, at position %zu, is out of range: there are %zu vertices", indices[position],
                         position, part->stored_count);
}

// NULL after a failure.
static const uint32_t *read_list(const Part *part, const Accessor *list) {
    size_t length = list->count;
    const uint32_t *stored = accessor_plain_indices(list);
    uint32_t *copy = stored ? nullptr : part_allocate(part, part->scratch, length, sizeof *copy);
    if (copy) accessor_copy_indices(list, length, copy);
    if (copy) stored = copy;
    return stored && check_range(part, stored, length) ? stored : nullptr;
}

bool part_read_topology(Part *part) {
    Accessor list;
    if (!open_list(part, &list)) return false;
    size_t length = list.data ? list.count : part->stored_count;
    size_t count = element_count(part->mode, length), corners = corner_count(part->mode);
    const uint32_t *stored = list.data ? read_list(part, &list) : nullptr;
    if (list.data && !stored) return false;
    firn_primitive *shape = &part->result->shape;
    shape->triangle_count = count;
    shape->indices = stored;
    bool uses_most = 3 * count >= part->stored_count;
    if (part->mode == MODE_TRIANGLES && (!stored || (uses_most && part->kept == part->scratch))) return true;

    uint32_t *indices = part_allocate(part, part->kept, count, corners * sizeof *indices);
    if (!indices) return false;
    for (size_t element = 0; element < count; element++) {
        for (size_t corner = 0; corner < corners; corner++) {
            size_t position = corner_position(part->mode, length, element, corner);
            indices[corners * element + corner] = stored ? stored[position] : (uint32_t)position;
        }
    }
    if (corners < 3) return thicken(part, indices, count);
    shape->indices = indices;
    return uses_most || select_vertices(part, indices, 3 * count);
}
