// Glowing voxel faces as lights: drawing a point on a cluster, and finding the cluster that a point lies on.
#ifndef KERNEL_FACE_CLUSTERS_H
#define KERNEL_FACE_CLUSTERS_H

#include "kernel/volume.h"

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

// Uniform over the cluster's faces.
KERNEL Hit cluster_point(uint instance, FaceCluster cluster, vec2 u) {
    float scaled = u.x * CAST(float, cluster_size(cluster));
    int bit = CAST(int, nth_set_bit(cluster.mask, min(CAST(uint, scaled), cluster_size(cluster) - 1u)));
    uint face = CAST(uint, cluster.cell.w);
    Frame frame = face_frame(face);
    ivec3 cell = cluster.cell.xyz + ivec3(frame.x) * (bit % FACE_TILE) + ivec3(frame.y) * (bit / FACE_TILE);
    Hit hit = hit_make(instance, cluster.voxel,
                       onto_face(vec3(cell) + frame.x * fract(scaled) + frame.y * u.y, cell, face), 0.0f);
    hit.face = face;
    return hit;
}

// Where a search of World.cluster_table starts. Its size is a power of two.
KERNEL uint cluster_hash(uint instance, ivec4 cell, uint voxel) {
    uvec4 parts = uvec4(cell) * uvec4(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    return hash(hash(parts.x + parts.y + instance) + parts.z + parts.w + voxel);
}

// The emitter of the face that was hit, or NONE.
KERNEL uint cluster_emitter_at(Hit hit) {
    ivec3 anchor = volume_of(hit.instance).voxels.anchor.xyz;
    vec3 normal = face_frame(hit.face).z;
    ivec3 cell = ivec3(floor(hit.point)) - ivec3(max(normal, vec3(0.0f)));
    ivec4 tile =
        ivec4(mix(cell, ((cell + anchor) & -FACE_TILE) - anchor, equal(normal, vec3(0.0f))), CAST(int, hit.face));
    uint voxel = hit.primitive & 0xffffu;
    for (uint place = cluster_hash(hit.instance, tile, voxel);; place++) {
        uint index = world.cluster_table.at[place & (world.cluster_table_size - 1u)];
        if (index == NONE) return NONE;
        FaceCluster cluster = world.clusters.at[index];
        if (all(equal(cluster.cell.xyz, tile.xyz)) && cluster.cell.w == tile.w && cluster.voxel == voxel &&
            world.emitters.at[cluster.emitter].instance == hit.instance)
            return cluster.emitter;
    }
}

#endif
