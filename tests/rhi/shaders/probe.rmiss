#version 460
#extension GL_EXT_ray_tracing : require
#include "probe.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;

void main() {
#if SHADOW
    hit.shadowed = 0;
#else
    hit = Hit(0, MISSED, 0, 0, 0);
#endif
}
