#version 460
// Three vertices for each triangle of a mesh, so that each knows its triangle and its corner.
#include "kernel/realtime/raster.h"

layout(location = 0) out vec2 weights;
layout(location = 1) flat out uvec4 face; // Triangle, instance, its material's flags, and whether it is mirrored.

invariant gl_Position;

void main() {
    uint triangle = uint(gl_VertexIndex) / 3u;
    uint corner = uint(gl_VertexIndex) % 3u;
    Instance instance = world.instances.at[gl_InstanceIndex];
    uint flags = world.geometries.at[world.triangles.at[triangle].w].flags;
    weights = vec2(corner == 1u, corner == 2u);
    face = uvec4(triangle, gl_InstanceIndex, flags, instance.handedness < 0.0f);
    gl_Position = clip_position(affine_point(instance.to_world, corner_position(triangle, corner)));
}
