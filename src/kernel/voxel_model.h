// A model gives a voxel a shape and textures: a few boxes, traced inside the voxel's cell. Coordinates here run from 0
// to 1 across that cell. Faces are seen from outside their box only, as in Minecraft.
#ifndef VOXEL_MODEL_H
#define VOXEL_MODEL_H

#include "kernel/algebra.h"

STRUCT(VoxelModel) {
    uint first_box, box_count;
    uint first_glow, glow_count;
    float odds;  // That a cell takes this model or an alternative before it. Otherwise it looks at the next model.
    float level; // The voxel's own material, such as water, fills the cell up to this height.
    float power; // Of its glows: luminance times area.
    uint cube;   // Not 0 where it fills the cell opaquely. Rays then stop there as at a plain voxel.
};

// The words hold the bits of floats.
STRUCT(ModelBox) {
    uvec4 low;  // xyz, and the first face.
    uvec4 high; // xyz, and: a bit for each side with a face | for each of those that a ray may pass << 6 | turn << 12.
};

CONSTANT uint BOX_PASSABLE_SHIFT = 6u;
CONSTANT uint BOX_TURN_SHIFT = 12u;

CONSTANT uint FACE_CUT = 1u;   // It is absent where its texel's alpha is below a half.
CONSTANT uint FACE_CLEAR = 2u; // It is a pane.
CONSTANT uint FACE_JOINS = 4u; // It is absent where it touches a voxel of the same material.

// The colours that depend on the biome. A face's tint is one of them plus one, or 0.
CONSTANT uint TINT_GRASS = 0u;
CONSTANT uint TINT_FOLIAGE = 1u;
CONSTANT uint TINT_DRY_FOLIAGE = 2u;
CONSTANT uint TINT_WATER = 3u;
CONSTANT uint TINT_COUNT = 4u;

STRUCT(ModelImage) {
    uint first_texel;
    uint size; // The width | the height << 16, or 0 for no image.
};

STRUCT(ModelFace) {
    vec4 plane; // The outward normal, and its product with any point of the face.
    vec4 u, v;  // Their products with (point, 1) run from 0 to 1 across the image.
    ModelImage image;
    uint kind;  // Flags | tint << 4 | skin << 8.
    uint model; // The first among its model's alternatives.
};

// The rectangle around what glows on a face.
STRUCT(ModelGlow) {
    vec4 plane;
    vec4 middle; // xyz
    float power, area;
    uint face, padding;
    vec4 along, across; // Its edges, in xyz.
};

// A biome holds for 4x4 columns of cells. A tile repeats its neighbours' first row and column, for blending.
CONSTANT int BIOME_TILE = 16;

STRUCT(BiomeTile) {
    ivec2 place;
    uint biomes[74]; // A byte each, in rows of BIOME_TILE + 1. 0 is unknown.
};

ARRAY(ModelWords, uint, 4);
ARRAY(ModelList, VoxelModel, 4);
ARRAY(ModelBoxes, ModelBox, 16);
ARRAY(ModelTurns, Affine, 16);
ARRAY(ModelFaces, ModelFace, 16);
ARRAY(ModelGlows, ModelGlow, 16);
ARRAY(BiomeTiles, BiomeTile, 8);
ARRAY(BiomeTints, vec4, 16);

STRUCT(VoxelModels) {
    ModelWords of_voxel; // Model 0 is none.
    ModelList models;
    ModelBoxes boxes;
    ModelTurns turns; // From the cell to a box's own space. Turn 0 is none.
    ModelFaces faces;
    ModelGlows glows;
    ModelWords texels; // sRGB and alpha.
    BiomeTiles biome_tiles;
    ModelWords biome_slots; // A hash table of tiles, with NONE in its gaps.
    BiomeTints tints;       // TINT_COUNT for each biome: rgb, and a weight.
    uint biome_slot_mask;
    uint present; // 0 in a volume without models.
};

// Chooses among a model and its alternatives by a cell, in the volume's own coordinates.
KERNEL VoxelModel model_in_cell(VoxelModels set, uint first, ivec3 cell) {
    VoxelModel model = set.models.at[first];
    if (model.odds >= 1.0f) return model;
    uvec3 parts = uvec3(cell) * uvec3(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u);
    float u = CAST(float, hash(hash(parts.x + parts.y) + parts.z) >> 8u) * (1.0f / 16777216.0f);
    while (u >= model.odds) model = set.models.at[++first];
    return model;
}

// Sides are numbered as a cell's faces are: -X, +X, -Y, +Y, -Z, +Z.
KERNEL uint nearest_side(vec3 normal) {
    float most = max3(abs(normal));
    uint axis = abs(normal.x) == most ? 0u : abs(normal.y) == most ? 1u : 2u;
    return 2u * axis + (normal[axis] > 0.0f ? 1u : 0u);
}

KERNEL uint box_face(ModelBox box, uint side) {
    return box.low.w + CAST(uint, bitCount(box.high.w & ((1u << side) - 1u)));
}

KERNEL vec2 face_uv(ModelFace face, vec3 point) {
    return vec2(dot(face.u.xyz, point) + face.u.w, dot(face.v.xyz, point) + face.v.w);
}

KERNEL uint texel_index(uvec2 size, vec2 uv) {
    uvec2 at = min(uvec2(clamp(uv, vec2(0.0f), vec2(1.0f)) * vec2(size)), size - 1u);
    return at.y * size.x + at.x;
}

KERNEL uint face_texel(VoxelModels set, ModelFace face, vec3 point) {
    uvec2 size = uvec2(face.image.size & 0xffffu, face.image.size >> 16u);
    return set.texels.at[face.image.first_texel + texel_index(size, face_uv(face, point))];
}

KERNEL bool texel_shows(uint texel) { return texel >= 0x80000000u; }

// `skipped` holds the flags of faces that do not count.
KERNEL bool face_is_present(VoxelModels set, uint index, vec3 point, uint skipped) {
    ModelFace face = set.faces.at[index];
    return !has(face.kind, skipped) && (!has(face.kind, FACE_CUT) || texel_shows(face_texel(set, face, point)));
}

STRUCT(ModelHit) {
    float t;
    uint face; // Or NONE.
};

// The first face from t_min to t_max, both included. Of faces in one plane, the later box's is on top.
KERNEL ModelHit model_trace(VoxelModels set, VoxelModel model, vec3 origin, vec3 direction, vec2 span, uint skipped) {
    ModelHit hit = {span.y, NONE};
    for (uint i = 0u; i < model.box_count; i++) {
        ModelBox box = set.boxes.at[model.first_box + i];
        vec3 from = origin, along = direction;
        if (box.high.w >> BOX_TURN_SHIFT != 0u) {
            Affine turn = set.turns.at[box.high.w >> BOX_TURN_SHIFT];
            from = affine_point(turn, origin);
            along = affine_vector(turn, direction);
        }
        bvec3 backward = lessThan(along, vec3(0.0f));
        vec3 inverse = 1.0f / max(abs(along), vec3(1e-29f));
        vec3 to_low = uintBitsToFloat(box.low.xyz) - from, to_high = uintBitsToFloat(box.high.xyz) - from;
        vec3 entries = mix(to_low, -to_high, backward) * inverse, exits = mix(to_high, -to_low, backward) * inverse;
        float t = max3(entries);
        if (!(t >= span.x && t <= min(hit.t, -max3(-exits)))) continue;

        uvec3 sides = mix(uvec3(0u, 2u, 4u), uvec3(1u, 3u, 5u), backward);
        uint side = t == entries.x ? sides.x : t == entries.y ? sides.y : sides.z;
        if (!has(box.high.w, 1u << side)) continue;
        uint face = box_face(box, side);
        if (has(box.high.w >> BOX_PASSABLE_SHIFT, 1u << side) &&
            !face_is_present(set, face, origin + t * direction, t == 0.0f ? skipped : 0u))
            continue;
        hit.t = t;
        hit.face = face;
    }
    return hit;
}

// The face at a point on the side of a model that is a cube. Later boxes are layers on the first, which has no gaps.
KERNEL uint cube_face(VoxelModels set, VoxelModel model, uint side, vec3 point) {
    for (uint i = model.box_count - 1u; i > 0u; i--) {
        ModelBox box = set.boxes.at[model.first_box + i];
        if (has(box.high.w, 1u << side) && face_is_present(set, box_face(box, side), point, 0u))
            return box_face(box, side);
    }
    return set.boxes.at[model.first_box].low.w + side;
}

KERNEL uint biome_hash(ivec2 tile) { return hash(hash(CAST(uint, tile.x)) + CAST(uint, tile.y)); }

// The colour of a column of cells, blended between the four nearest biomes.
KERNEL vec3 biome_tint(VoxelModels set, uint tint, ivec2 column) {
    ivec2 corner = (column - 2) >> 2, place = corner >> 4;
    uint tile = NONE;
    for (uint slot = biome_hash(place);; slot++) {
        tile = set.biome_slots.at[slot & set.biome_slot_mask];
        if (tile == NONE) return set.tints.at[tint].xyz;
        ivec2 found = set.biome_tiles.at[tile].place;
        if (found.x == place.x && found.y == place.y) break;
    }
    vec2 share = (vec2((column - 2) & 3) + 0.5f) * 0.25f;
    vec4 sum = vec4(0.0f);
    for (int i = 0; i < 4; i++) {
        ivec2 at = (corner & (BIOME_TILE - 1)) + ivec2(i & 1, i >> 1);
        uint entry = CAST(uint, at.y * (BIOME_TILE + 1) + at.x);
        uint biome = (set.biome_tiles.at[tile].biomes[entry / 4u] >> entry % 4u * 8u) & 0xffu;
        vec4 color = set.tints.at[biome * TINT_COUNT + tint];
        sum += vec4(color.xyz, 1.0f) *
               (color.w * ((i & 1) != 0 ? share.x : 1.0f - share.x) * (i >= 2 ? share.y : 1.0f - share.y));
    }
    return sum.xyz / sum.w;
}

#endif
