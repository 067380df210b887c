// A primitive's attributes, from accessors or from Draco.
#include "formats/gltf/primitive.h"

void *part_allocate(const Part *part, Pool *pool, size_t count, size_t size) {
    void *memory = pool_allocate(pool, count, size, &part->gltf->document->cause);
    if (!memory) document_blame(part->gltf->document, part->json, nullptr);
    return memory;
}

static bool open_draco(Part *part) {
    Document *document = part->gltf->document;
    const json_t *extension = gltf_extension(part->gltf, part->json, "KHR_draco_mesh_compression");
    if (!extension) return true;
    part->draco_ids = document_object(document, extension, "attributes");
    GltfItem view = gltf_follow_required(part->gltf, extension, "bufferView", GLTF_VIEWS);
    Bytes bytes;
    if (document->failed || !gltf_view_bytes(part->gltf, view, &bytes)) return false;
    part->draco = draco_decode(bytes.data, bytes.size, &document->cause);
    return part->draco || document_blame(document, extension, nullptr);
}

// The accessor still tells whether whole numbers are normalized. Its count may be that from before compression.
static bool take_from_draco(const Part *part, const char *name, Accessor *accessor) {
    Document *document = part->gltf->document;
    size_t id = document_size(document, part->draco_ids, name, 0);
    DracoLayout layout;
    if (!draco_find_attribute(part->draco, id, &layout) || layout.width != accessor->width)
        return document_fail(document, part->draco_ids, name, "the Draco data has no attribute %zu of %zu components",
                             id, accessor->width);
    accessor->type = layout.component_type;
    accessor->count = draco_vertex_count(part->draco);
    accessor->stride = accessor_element_size(accessor);
    uint8_t *data = part_allocate(part, part->scratch, accessor->count, accessor->stride);
    if (data) draco_copy_attribute(part->draco, id, data);
    accessor->data = data;
    return data != nullptr;
}

static bool open_attribute(const Part *part, const json_t *attributes, const char *name, size_t least_width,
                           size_t width, Accessor *accessor) {
    if (!accessor_open(part->gltf, attributes, name, least_width, width, part->scratch, accessor)) return false;
    bool compressed = accessor->data && attributes == part->attributes && document_member(part->draco_ids, name);
    return !compressed || take_from_draco(part, name, accessor);
}

// A component that the file lacks, which is a colour's alpha, becomes 1.
static bool convert(const Part *part, const Accessor *accessor, size_t width, const float **values) {
    *values = part->selection || part->kept != part->scratch ? nullptr : accessor_plain_floats(accessor, width);
    if (*values) return true;
    size_t count = part->result->shape.vertex_count;
    float *converted = part_allocate(part, part->kept, count, width * sizeof *converted);
    for (size_t i = 0; converted && i < count; i++) {
        converted[width * i + width - 1] = 1;
        accessor_element(accessor, part->selection ? part->selection[i] : i, &converted[width * i]);
    }
    *values = converted;
    return converted != nullptr;
}

bool part_read_attribute(const Part *part, const json_t *attributes, const char *name, size_t least_width, size_t width,
                         const float **values) {
    Accessor accessor;
    if (!open_attribute(part, attributes, name, least_width, width, &accessor)) return false;
    if (!accessor.data) return true;
    if (accessor.count < part->stored_count)
        return document_fail(part->gltf->document, attributes, name, "has %zu elements, and POSITION has %zu",
                             accessor.count, part->stored_count);
    return convert(part, &accessor, width, values);
}

// Reads the UV sets that the material looks at, or else the first, for a texture that it may be given later.
static bool read_material(const Part *part) {
    GltfItem item = gltf_primitive_material(part->gltf, part->json);
    const GltfMaterial *material = item.json ? &part->gltf->materials[item.index] : &(GltfMaterial){};
    firn_primitive *shape = &part->result->shape;
    shape->material = material->id;
    for (size_t i = 0; i == 0 || i < material->uv_set_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%zu", material->uv_sets[i]);
        if (!part_read_attribute(part, part->attributes, name, 2, 2, &shape->uvs[i])) return false;
    }
    return true;
}

static bool read_surface(const Part *part, const Accessor *positions) {
    firn_primitive *shape = &part->result->shape;
    return convert(part, positions, 3, &shape->positions) &&
           part_read_attribute(part, part->attributes, "NORMAL", 3, 3, &shape->normals) &&
           part_read_attribute(part, part->attributes, "TANGENT", 4, 4, &shape->tangents);
}

static bool read_vertices(Part *part) {
    firn_primitive *shape = &part->result->shape;
    Accessor positions;
    if (!open_attribute(part, part->attributes, "POSITION", 3, 3, &positions)) return false;
    if (!positions.data) return true;
    part->stored_count = shape->vertex_count = positions.count;
    bool ok = part->mode < MODE_TRIANGLES ? convert(part, &positions, 3, &shape->positions) && part_read_topology(part)
                                          : part_read_topology(part) && read_surface(part, &positions);
    return ok && part_read_attribute(part, part->attributes, "COLOR_0", 3, 4, &shape->colors) && read_material(part) &&
           (!part->mesh->deformed || part_read_deformation(part));
}

bool part_read(Part *part) {
    Document *document = part->gltf->document;
    part->mode = document_size(document, part->json, "mode", MODE_TRIANGLES);
    if (part->mode > MODE_FAN) return document_fail(document, part->json, "mode", "%zu is unknown", part->mode);
    part->attributes = document_object(document, part->json, "attributes");
    bool ok = open_draco(part) && read_vertices(part);
    draco_free(part->draco);
    return ok;
}
