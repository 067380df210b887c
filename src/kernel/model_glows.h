// The glowing parts of models as lights. A glow is chosen by its power and by how squarely it faces the point to be
// lit, so that none of a torch's samples go to its far side.
#ifndef KERNEL_MODEL_GLOWS_H
#define KERNEL_MODEL_GLOWS_H

#include "kernel/volume.h"

// `from` is relative to the cell.
KERNEL float glow_weight(ModelGlow glow, vec3 from) {
    vec3 offset = from - glow.middle.xyz;
    return glow.power * max(dot(glow.plane.xyz, from) - glow.plane.w, 0.0f) *
           inversesqrt(dot(offset, offset) + glow.area);
}

// A point drawn on an emitter.
STRUCT(EmitterPoint) {
    Hit hit;
    float density; // On a model, as glow_density gives it.
};

KERNEL EmitterPoint emitter_point_at(Hit hit) {
    EmitterPoint point = {hit, 0.0f};
    return point;
}

// A point that glows in a cell, or no hit. `from` is in the instance's space. Each glow in turn takes the place of
// those before it by its share of their weight, so one pass serves, and `u.y` is stretched to be used again.
KERNEL EmitterPoint glow_point(uint instance, uint first_model, ivec3 cell, vec3 from, vec2 u) {
    VoxelVolume voxels = volume_of(instance).voxels;
    VoxelModel model = model_in_cell(voxels.models, first_model, cell + voxels.anchor.xyz);
    from -= vec3(cell);
    float total = 0.0f, own = 0.0f;
    uint chosen = model.first_glow;
    for (uint i = model.first_glow; i < model.first_glow + model.glow_count; i++) {
        float weight = glow_weight(voxels.models.glows.at[i], from);
        if (weight == 0.0f) continue;
        float place = u.y * (total + weight);
        bool takes = place >= total;
        u.y = min(takes ? (place - total) / weight : place / total, BELOW_ONE);
        total += weight;
        if (takes) own = weight;
        if (takes) chosen = i;
    }
    EmitterPoint drawn = emitter_point_at(hit_none(0.0f));
    if (own == 0.0f) return drawn;
    ModelGlow glow = voxels.models.glows.at[chosen];
    vec3 point = glow.middle.xyz + glow.along.xyz * (u.x - 0.5f) + glow.across.xyz * (u.y - 0.5f);
    if (max3(abs(point - 0.5f)) > 0.5001f) return drawn; // A turned box may reach out of its cell.
    drawn.hit = model_hit(instance, glow.face, 0u, onto_plane(point, cell, glow.plane), 0.0f);
    drawn.density = own / (glow.area * total);
    return drawn;
}

// The density with which glow_point draws a hit in its cell, where a cell's side is 1.
KERNEL float glow_density(Hit hit, vec3 from) {
    VoxelVolume voxels = volume_of(hit.instance).voxels;
    ModelFace face = voxels.models.faces.at[model_face_of(hit)];
    ivec3 cell = plane_cell(hit.point, face.plane);
    VoxelModel model = model_in_cell(voxels.models, face.model, cell + voxels.anchor.xyz);
    from -= vec3(cell);
    float total = 0.0f, own = 0.0f;
    for (uint i = 0u; i < model.glow_count; i++) {
        ModelGlow glow = voxels.models.glows.at[model.first_glow + i];
        float weight = glow_weight(glow, from);
        total += weight;
        if (glow.face == model_face_of(hit)) own = weight / glow.area;
    }
    return own > 0.0f ? own / total : 0.0f;
}

#endif
