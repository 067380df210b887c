// What a hit on a volume with models looks like: the face of a model, or the surface of its water.
#ifndef KERNEL_VOXEL_SURFACE_H
#define KERNEL_VOXEL_SURFACE_H

#include "kernel/coverage.h"
#include "kernel/volume.h"

// The face of a model that a hit lies on, or NONE for a plain voxel's.
KERNEL uint hit_face_index(Hit hit, VoxelVolume voxels) {
    if (is_on_model(hit)) return model_face_of(hit);
    uint entered = hit.primitive & 0xffffu;
    if (voxels.models.present == 0u || voxels.media.at[entered] != VOXEL_OPAQUE) return NONE;
    uint first = voxels.models.of_voxel.at[entered];
    if (first == 0u) return NONE;
    ivec3 cell = plane_cell(hit.point, cell_face_plane(hit.face));
    VoxelModel model = model_in_cell(voxels.models, first, cell + voxels.anchor.xyz);
    return cube_face(voxels.models, model, hit.face, hit.point - vec3(cell));
}

KERNEL Paint face_paint(VoxelVolume voxels, ModelFace face, vec3 point) {
    point -= vec3(plane_cell(point, face.plane));
    vec2 uv = face_uv(face, point);
    Paint paint = {vec4(uv, uv), vec4(texel_decode(face_texel(voxels.models, face, point), true).xyz, 1.0f)};
    return paint;
}

// As in glTF, v grows against the bitangent.
KERNEL vec4 face_tangent(ModelFace face) {
    return vec4(face.u.xyz, dot(cross(face.plane.xyz, face.u.xyz), face.v.xyz) < 0.0f ? 1.0f : -1.0f);
}

// Whether a hit that is on no model's face is on the level of a fluid, inside its cell.
KERNEL bool is_on_fluid_level(Hit hit) { return hit.face / 2u == 1u && fract(hit.point.y) != 0.0f; }

CONSTANT int WAVE_PERIOD = 256; // In cells. Each wave repeats within it, so that phases are exact far from the origin.

// Waves from 11 cells long down to half a cell. Each is turned by the golden angle from the last, and is pushed about
// by those before it, which hides their grid.
KERNEL vec3 wave_normal(VoxelVolume voxels, vec3 point) {
    vec2 place = (vec2(voxels.anchor.xz & (WAVE_PERIOD - 1)) + point.xz) * (1.0f / CAST(float, WAVE_PERIOD));
    vec2 wave = vec2(20.0f, 11.0f), slope = vec2(0.0f);
    float push = 0.0f;
    for (int i = 0; i < 8; i++) {
        push = cos(2.0f * PI * fract(dot(floor(wave), place)) + 1.3f * push);
        slope += wave * (push / length(wave));
        wave = 1.53f * vec2(-0.737f * wave.x - 0.675f * wave.y, 0.675f * wave.x - 0.737f * wave.y);
    }
    return normalize(vec3(0.016f * slope.x, 1.0f, 0.016f * slope.y));
}

#endif
