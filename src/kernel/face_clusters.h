// Glowing voxel faces as lights: drawing a point on a cluster, and finding the cluster that a point lies on.
#ifndef KERNEL_FACE_CLUSTERS_H
#define KERNEL_FACE_CLUSTERS_H

#include "kernel/model_glows.h"

KERNEL uint cluster_size(FaceCluster cluster) {
    return CAST(uint, bitCount(cluster.mask.x) + bitCount(cluster.mask.y));
}

// The place of the set bit that has `rank` others below it.
KERNEL uint nth_set_bit(uvec2 mask, uint rank) {
    uint below = CAST(uint, bitCount(mask.x));
    uint word = rank < below ? mask.x : mask.y;
    uint place = rank < below ? 0u : 32u;
    if (rank >= below) rank -= below;
    for (uint width = 16u; width > 0u; width /= 2u) {
        below = CAST(uint, bitCount((word >> place % 32u) & ((1u << width) - 1u)));
        if (rank < below) continue;
        rank -= below;
        place += width;
    }
    return place;
}

// A tile of models lies as one of upward faces does.
KERNEL Frame cluster_frame(int face) { return face_frame(face >= CLUSTER_OF_MODELS ? 3u : CAST(uint, face)); }

KERNEL ivec3 cluster_cell(FaceCluster cluster, int bit) {
    Frame frame = cluster_frame(cluster.cell.w);
    return cluster.cell.xyz + ivec3(frame.x) * (bit % FACE_TILE) + ivec3(frame.y) * (bit / FACE_TILE);
}

// Uniform over the cluster's faces, or over its models. `from` is the point to be lit, in the world.
KERNEL EmitterPoint cluster_point(uint instance, FaceCluster cluster, vec3 from, vec2 u) {
    float scaled = u.x * CAST(float, cluster_size(cluster));
    int bit = CAST(int, nth_set_bit(cluster.mask, min(CAST(uint, scaled), cluster_size(cluster) - 1u)));
    uint face = CAST(uint, cluster.cell.w);
    Frame frame = cluster_frame(cluster.cell.w);
    ivec3 cell = cluster_cell(cluster, bit);
    if (HAS_MODELS && cluster.cell.w >= CLUSTER_OF_MODELS)
        return glow_point(instance, cluster.voxel, cell, affine_point(instance_at(instance).to_object, from),
                          vec2(fract(scaled), u.y));
    Hit hit = hit_make(instance, cluster.voxel,
                       onto_face(vec3(cell) + frame.x * fract(scaled) + frame.y * u.y, cell, face), 0.0f);
    hit.face = face;
    return emitter_point_at(hit);
}

// Where a search of World.cluster_table starts. Its size is a power of two.
KERNEL uint cluster_hash(uint instance, ivec4 cell, uint voxel) {
    uvec4 parts = uvec4(cell) * uvec4(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    return hash(hash(parts.x + parts.y + instance) + parts.z + parts.w + voxel);
}

KERNEL uint cluster_find(uint instance, ivec4 tile, uint voxel) {
    for (uint place = cluster_hash(instance, tile, voxel);; place++) {
        uint index = world.cluster_table.at[place & (world.cluster_table_size - 1u)];
        if (index == NONE) return NONE;
        FaceCluster cluster = world.clusters.at[index];
        if (all(equal(cluster.cell.xyz, tile.xyz)) && cluster.cell.w == tile.w && cluster.voxel == voxel &&
            world.emitters.at[cluster.emitter].instance == instance)
            return cluster.emitter;
    }
}

// The emitter of the face that was hit, or NONE.
KERNEL uint cluster_emitter_at(Hit hit) {
    int face = CAST(int, hit.face);
    uint voxel = hit.primitive & 0xffffu;
    ivec3 cell = plane_cell(hit.point, cell_face_plane(hit.face));
    if (is_on_model(hit)) {
        ModelFace part = hit_model_face(hit);
        cell = plane_cell(hit.point, part.plane);
        uint alone = cluster_find(hit.instance, ivec4(cell, CLUSTER_OF_ONE), part.model);
        if (alone != NONE) return alone;
        face = CLUSTER_OF_MODELS;
        voxel = part.model;
    }
    ivec3 anchor = volume_of(hit.instance).voxels.anchor.xyz;
    ivec3 tile = mix(cell, ((cell + anchor) & -FACE_TILE) - anchor, equal(cluster_frame(face).z, vec3(0.0f)));
    return cluster_find(hit.instance, ivec4(tile, face), voxel);
}

#endif
