#version 460
// Names the triangle, if a camera's ray would count it.
#include "kernel/realtime/raster.h"

layout(location = 0) in vec2 weights;
layout(location = 1) flat in uvec4 face;
layout(location = 0) out uvec2 name;

void main() {
    // The rays that look for shapes also meet blended surfaces, which must not get a second chance.
    if (realtime.has_shapes != 0u && has(face.z, MATERIAL_BLENDED)) discard;
    uint seed = hash(hash(realtime.frame) + pixel_index(uvec2(gl_FragCoord.xy)));
    if (!triangle_counts(face.z, gl_FrontFacing == (face.w != 0u), face.y, face.x, weights, seed)) discard;
    name = face.xy;
}
