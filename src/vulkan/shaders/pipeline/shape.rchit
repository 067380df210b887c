#version 460
#include "incoming.glsl"

hitAttributeEXT ShapeAttributes shape;

void main() { payload = payload_of(Hit(shape.point, gl_HitTEXT, shape.primitive, gl_InstanceID, gl_HitKindEXT, 0u)); }
