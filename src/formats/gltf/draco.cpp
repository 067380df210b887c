#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>

struct DracoMesh : draco::Mesh {};

DracoMesh *draco_decode(const uint8_t *data, size_t size, firn_error *error) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto mesh = std::make_unique<DracoMesh>();
        draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get());
        if (status.ok()) return mesh.release();
        firn_error_set(error, "the Draco data is damaged: %s", status.error_msg());
    } catch (const std::exception &) {
        firn_error_set(error, "the Draco mesh is too large for memory");
    }
    return nullptr;
}

void draco_free(DracoMesh *mesh) { delete mesh; }

size_t draco_vertex_count(const DracoMesh *mesh) { return mesh->num_points(); }

size_t draco_triangle_count(const DracoMesh *mesh) { return mesh->num_faces(); }

void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face)) *indices++ = corner.value();
}

static unsigned component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
    }
}

bool draco_find_attribute(const DracoMesh *mesh, size_t id, DracoLayout *layout) {
    const draco::PointAttribute *attribute = id <= UINT32_MAX ? mesh->GetAttributeByUniqueId(id) : nullptr;
    if (!attribute) return false;
    *layout = {attribute->num_components(), component_type(attribute->data_type())};
    return layout->component_type != 0;
}

void draco_copy_attribute(const DracoMesh *mesh, size_t id, uint8_t *elements) {
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    size_t size = attribute->num_components() * draco::DataTypeLength(attribute->data_type());
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, elements += size) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() < attribute->size()) memcpy(elements, attribute->GetAddress(value), size);
    }
}
