// The glowing parts of models as lights. A glow is chosen by its power and by how squarely it faces the point to be
// lit, so that none of a torch's samples go to its far side.
#ifndef KERNEL_MODEL_GLOWS_H
#define KERNEL_MODEL_GLOWS_H

#include "kernel/volume.h"

// `from` is relative to the cell.
KERNEL float glow_weight(ModelGlow glow, vec3 from) {
    vec3 offset = from - glow.corner.xyz - 0.5f * (glow.along.xyz + glow.across.xyz);
    return glow.corner.w * max(dot(glow.plane.xyz, from) - glow.plane.w, 0.0f) *
           inversesqrt(dot(offset, offset) + glow.along.w);
}

KERNEL float glow_total(VoxelModelsAt set, VoxelModel model, vec3 from) {
    float total = 0.0f;
    for (uint i = 0u; i < model.glow_count; i++) total += glow_weight(set.at[0].glows.at[model.first_glow + i], from);
    return total;
}

// A point that glows in a cell, or no hit. `from` is in the instance's space.
KERNEL Hit glow_point(uint instance, uint first_model, ivec3 cell, vec3 from, vec2 u) {
    VoxelVolume voxels = volume_of(instance).voxels;
    VoxelModel model = model_in_cell(voxels.models, first_model, cell + voxels.anchor.xyz);
    from -= vec3(cell);
    float rest = u.y * glow_total(voxels.models, model, from);
    for (uint i = 0u; i < model.glow_count; i++) {
        ModelGlow glow = voxels.models.at[0].glows.at[model.first_glow + i];
        float weight = glow_weight(glow, from);
        if (rest < weight) {
            vec3 point = glow.corner.xyz + glow.along.xyz * u.x + glow.across.xyz * (rest / weight);
            if (max3(abs(point - 0.5f)) > 0.5001f) break; // A turned box may reach out of its cell.
            return model_hit(instance, glow.face.x, 0u, onto_plane(point, cell, glow.plane), 0.0f);
        }
        rest -= weight;
    }
    return hit_none(0.0f);
}

// The density with which glow_point draws a hit in its cell, where a cell's side is 1.
KERNEL float glow_density(Hit hit, vec3 from) {
    VoxelVolume voxels = volume_of(hit.instance).voxels;
    ModelFace face = voxels.models.at[0].faces.at[model_face_of(hit)];
    ivec3 cell = plane_cell(hit.point, face.plane);
    VoxelModel model = model_in_cell(voxels.models, face.model, cell + voxels.anchor.xyz);
    from -= vec3(cell);
    float total = 0.0f, own = 0.0f;
    for (uint i = 0u; i < model.glow_count; i++) {
        ModelGlow glow = voxels.models.at[0].glows.at[model.first_glow + i];
        float weight = glow_weight(glow, from);
        total += weight;
        if (glow.face.x == model_face_of(hit)) own = weight / glow.along.w;
    }
    return own > 0.0f ? own / total : 0.0f;
}

#endif
