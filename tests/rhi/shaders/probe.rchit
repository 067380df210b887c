#version 460
#extension GL_EXT_ray_tracing : require
#include "probe.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;

void main() { hit = Hit(gl_HitTEXT, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT, gl_PrimitiveID, 0); }
