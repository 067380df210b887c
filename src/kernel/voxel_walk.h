// A ray's walk through a voxel volume, to the first face where its medium changes, an opaque voxel begins or a model
// is in the way.
//
// The walk takes the medium of the cell where it starts. From inside opaque voxels it passes until it has left them,
// and takes the medium that it finds there. A start exactly on a face is in the cell that lies ahead.
#ifndef VOXEL_WALK_H
#define VOXEL_WALK_H

#include "kernel/voxel_steps.h"

// Where the ray is in its cell, from 0 to 1 on each mirrored axis.
KERNEL vec3 voxel_place_in_cell(INOUT(VoxelWalk, walk)) {
    vec3 place = walk[0].origin - vec3(walk[0].cell + walk[0].offset) + walk[0].t * walk[0].direction;
    uint entry_axis = walk[0].t > walk[0].t_min ? walk[0].axis : NONE;
    return mix(clamp(place, vec3(0.0f), vec3(1.0f)), vec3(0.0f), equal(uvec3(entry_axis), uvec3(0u, 1u, 2u)));
}

// Whether the ray passes a cell that holds a model, in a fluid up to its level. Where the medium changes at the cell's
// side, only an opaque face on that side comes before the change.
KERNEL bool voxel_passes_model(INOUT(VoxelWalk, walk), VoxelVolume volume, uint material, uint fluid) {
    ivec3 flip = voxel_flip(walk[0].mirror);
    bvec3 backward = lessThan(flip, ivec3(0));
    vec3 place = voxel_place_in_cell(walk);
    float span = -max3((place - 1.0f) * walk[0].inverse);
    vec3 origin = mix(place, 1.0f - place, backward);
    VoxelModel model = model_in_cell(volume.models, volume.models.of_voxel.at[material],
                                     ((walk[0].cell + walk[0].offset) ^ flip) + volume.anchor.xyz);

    bool below = origin.y < model.level || model.level >= 1.0f || (origin.y == model.level && flip.y != 0);
    bool nears_level = fluid != VOXEL_CLEAR && model.level < 1.0f && below == (flip.y == 0);
    float to_level = nears_level ? abs(model.level - origin.y) * walk[0].inverse.y : FAR;
    uint medium = below ? fluid : VOXEL_CLEAR;
    bool changes = medium != walk[0].medium && walk[0].medium != VOXEL_OPAQUE;
    bool joined = walk[0].passed == material && walk[0].t_passed == walk[0].t;
    ModelHit hit = model_trace(volume.models, model, origin, mix(walk[0].direction, -walk[0].direction, backward),
                               vec2(walk[0].t > walk[0].t_min ? 0.0f : 1e-30f, changes ? 0.0f : min(span, to_level)),
                               (changes ? FACE_CLEAR : 0u) | (joined ? FACE_JOINS : 0u));
    walk[0].part = hit.face;
    if (changes) {
        walk[0].entered = medium == VOXEL_CLEAR ? 0u : material;
        return false;
    }
    walk[0].medium = medium;
    walk[0].material = medium == VOXEL_CLEAR ? 0u : material | VOXEL_SHAPED; // So that voxel_step stops at the next.
    if (hit.face == NONE && to_level >= span) return true;

    walk[0].t += hit.t;
    walk[0].axis = 1u;
    walk[0].level = model.level;
    walk[0].entered = below ? 0u : material;
    return false;
}

// After voxel_step has returned false: whether the ray passes into the cell after all, and the walk goes on.
KERNEL bool voxel_resume(INOUT(VoxelWalk, walk), VoxelVolume volume) {
    walk[0].entered = 0u;
    walk[0].part = NONE;
    walk[0].level = 0.0f;
    if (walk[0].t > walk[0].t_end) return false;
    uint number = voxel_own_number(walk);
    uint material = voxel_child(walk[0].node, walk[0].shift == 0, number);
    uint medium = volume.media.at[material];
    ivec3 size = ivec3(1);
    bool shaped = HAS_MODELS && medium >= VOXEL_SHAPED;
    if (shaped) {
        if (!voxel_passes_model(walk, volume, material, medium - VOXEL_SHAPED)) return false;
    } else if (medium != walk[0].medium && walk[0].medium != VOXEL_OPAQUE) {
        walk[0].entered = medium == VOXEL_CLEAR ? 0u : material;
        return false;
    } else {
        walk[0].material = voxel_is_transparent(medium) ? material : 0u;
        walk[0].medium = medium;
        size = voxel_even_box(walk[0].node, number) << walk[0].shift;
    }
    bool going = voxel_advance(walk, volume, size);
    walk[0].passed = shaped ? material : 0u;
    walk[0].t_passed = walk[0].t;
    return going;
}

// Once voxel_resume has returned false. Rounding may put `t` a little before t_min.
KERNEL VoxelHit voxel_result(INOUT(VoxelWalk, walk)) {
    VoxelHit hit = {walk[0].t <= walk[0].t_end,
                    walk[0].t,
                    0u,
                    walk[0].material & 0xffffu,
                    walk[0].entered,
                    ivec3(0),
                    walk[0].steps,
                    walk[0].part,
                    walk[0].level};
    if (!hit.found) return hit;

    ivec3 flip = voxel_flip(walk[0].mirror);
    uint axis = walk[0].axis;
    hit.face = 2u * axis + CAST(uint, -(axis == 0u ? flip.x : axis == 1u ? flip.y : flip.z));
    hit.cell = (walk[0].cell + walk[0].offset) ^ flip;
    return hit;
}

KERNEL VoxelHit voxel_trace(VoxelVolume volume, VoxelRay ray) {
    VoxelWalk walk[1];
    bool going = voxel_begin(walk, volume, ray);
    do {
        while (going) going = voxel_step(walk, volume);
        going = voxel_resume(walk, volume);
    } while (going);
    return voxel_result(walk);
}

#endif
