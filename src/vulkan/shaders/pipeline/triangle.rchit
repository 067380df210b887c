#version 460
#include "incoming.glsl"

hitAttributeEXT vec2 weights;

void main() {
    payload =
        payload_of(device_triangle_hit(gl_InstanceID, gl_InstanceCustomIndexEXT + gl_GeometryIndexEXT, gl_PrimitiveID,
                                       weights, gl_HitTEXT, gl_HitKindEXT == gl_HitKindFrontFacingTriangleEXT));
}
