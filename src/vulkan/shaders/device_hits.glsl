// From the device's own ray tracing to firn's hits. An instance's custom index is its mesh's first geometry.
#include "kernel/wavefront.h"

// In Hit.face: the back of a triangle that camera rays pass.
const uint FACE_CULLED = 7u;

Hit device_triangle_hit(uint instance, uint geometry_index, uint primitive, vec2 weights, float t, bool front) {
    Geometry geometry = world.geometries.at[geometry_index];
    Hit hit = hit_make(instance, geometry.first_triangle + primitive, vec3(weights, 0.0f), t);
    if (!front && has(geometry.flags, MATERIAL_CULLED)) hit.face = FACE_CULLED;
    return hit;
}

bool device_triangle_counts(uint instance, uint geometry_index, uint primitive, vec2 weights, bool culled, uint seed) {
    Geometry geometry = world.geometries.at[geometry_index];
    return triangle_counts(geometry.flags, culled, instance, geometry.first_triangle + primitive, weights, seed);
}

// A ray's payload goes out with its seed and whether it culls in `name`, and comes back as hit_unpack reads it.
struct Payload {
    vec4 point;
    uvec2 name;
};

Payload payload_of(Hit hit) { return Payload(vec4(hit.point, hit.t), uvec2(hit.primitive, hit_place(hit))); }

// What an intersection shader reports; the kind of hit is the face.
struct ShapeAttributes {
    vec3 point;
    uint primitive;
};
