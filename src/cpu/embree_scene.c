#include "cpu/embree_scene.h"

static RTCScene new_scene(RTCDevice device) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
    return scene;
}

static void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static void attach_triangles(RTCDevice device, RTCScene scene, const Packed *packed, Range geometries) {
    for (uint32_t i = geometries.first; i < geometries.first + geometries.count; i++) {
        const Geometry *source = &packed->geometries.at[i];
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, packed->vertices.at, 0,
                                   sizeof(Vertex), packed->vertices.count);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   &packed->triangles.at[source->first_triangle], 0, sizeof(uvec4),
                                   packed_triangle_count(packed, i));
        rtcSetGeometryEnableFilterFunctionFromArguments(geometry, has(source->flags, MATERIAL_CUTOUT | MATERIAL_CLEAR));
        attach(scene, geometry);
    }
}

static void attach_instances(RTCDevice device, RTCScene top, const Packed *packed, PackedMesh mesh) {
    RTCScene shared = new_scene(device);
    attach_triangles(device, shared, packed, mesh.geometries);
    rtcCommitScene(shared);
    RTCGeometry array = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
    rtcSetGeometryInstancedScene(array, shared);
    rtcSetSharedGeometryBuffer(array, RTC_BUFFER_TYPE_TRANSFORM, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR,
                               &packed->instances.at[mesh.instances.first].to_world, 0, sizeof(Instance),
                               mesh.instances.count);
    attach(top, array);
    rtcReleaseScene(shared);
}

static void bound_shape(const struct RTCBoundsFunctionArguments *arguments) {
    const Packed *packed = arguments->geometryUserPtr;
    uint32_t instance = packed->shapes.first + arguments->primID;
    *arguments->bounds_o =
        embree_bounds(box_moved(packed_shape_box(packed, instance), packed->instances.at[instance].to_world));
}

static void attach_shapes(RTCDevice device, RTCScene top, const Packed *packed) {
    RTCGeometry shapes = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(shapes, packed->shapes.count);
    rtcSetGeometryUserData(shapes, (void *)packed);
    rtcSetGeometryBoundsFunction(shapes, bound_shape, nullptr);
    attach(top, shapes);
}

RTCScene embree_scene_create(RTCDevice device, const Packed *packed, firn_error *error) {
    RTCScene top = new_scene(device);
    attach_triangles(device, top, packed, packed->meshes.at[0].geometries);
    for (size_t i = 1; i < packed->meshes.count; i++) attach_instances(device, top, packed, packed->meshes.at[i]);
    if (packed->shapes.count > 0) attach_shapes(device, top, packed);
    rtcCommitScene(top);
    if (embree_check(device, error)) return top;
    if (top) rtcReleaseScene(top);
    return nullptr;
}

bool embree_scene_refit(RTCDevice device, RTCScene top, const Packed *packed, firn_error *error) {
    rtcCommitGeometry(rtcGetGeometry(top, packed->meshes.at[0].geometries.count + (uint32_t)packed->meshes.count - 1));
    rtcCommitScene(top);
    return embree_check(device, error);
}
