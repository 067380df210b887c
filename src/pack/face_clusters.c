// The glowing faces of volumes, as emitters, and the table that finds them again.
#include "kernel/face_clusters.h"
#include "pack/light_tree.h"
#include "pack/steps.h"
#include "voxel/emitters.h"

static_assert(CLUSTER_SIDE == FACE_TILE);

static LightBounds cluster_bounds(const Packed *packed, const Volume *volume, FaceCluster cluster) {
    uint64_t mask = cluster.mask.x | (uint64_t)cluster.mask.y << 32;
    uint32_t columns = 0;
    for (int row = 0; row < FACE_TILE; row++) columns |= mask >> FACE_TILE * row & 0xff;
    vec2 low = vec2(ivec2(findLSB(columns), __builtin_ctzg(mask) / FACE_TILE));
    vec2 high = vec2(ivec2(findMSB(columns), find_msb64(mask) / FACE_TILE) + 1);

    Frame face = face_frame((uint32_t)cluster.cell.w);
    const Instance *instance = &packed->instances.at[volume->instance];
    vec3 center = vec3(cluster.cell.xyz) + max(face.z, vec3(0.0f)) + out_of_frame(face, vec3(0.5f * (low + high), 0));
    vec3 along = affine_vector(instance->to_world, face.x), across = affine_vector(instance->to_world, face.y);
    vec3 half_width = along * 0.5f * (high.x - low.x), half_height = across * 0.5f * (high.y - low.y);
    float glow = luminance(packed->materials.at[volume->material_base + cluster.voxel].emission.xyz);
    return (LightBounds){
        .center = affine_point(instance->to_world, center),
        .axis = normalize(affine_normal(instance->to_object, face.z)),
        .radius = max(length(half_width + half_height), length(half_width - half_height)),
        .cos_cone = 1,
        .power = glow * length(cross(along, across)) * (float)cluster_size(cluster),
    };
}

static bool add_volume(Packed *packed, Lights *lights, size_t index, firn_error *error) {
    const Volume *volume = &packed->volumes.at[index];
    EmitterClusters found = {};
    bool ok = volume_emitters(packed->volume_sources.at[index], &found, error);
    packed->instances.at[volume->instance].first_emitter = found.count > 0 ? (uint32_t)packed->emitters.count : NONE;
    for (const EmitterCluster *source = found.at; ok && source < found.at + found.count; source++) {
        FaceCluster cluster = {
            .cell = ivec4(ivec3(source->cell[0], source->cell[1], source->cell[2]) - volume->voxels.anchor.xyz,
                          source->face),
            .mask = {(uint32_t)source->mask, (uint32_t)(source->mask >> 32)},
            .voxel = source->material,
            .emitter = (uint32_t)packed->emitters.count,
        };
        Emitter emitter = {volume->instance, (uint32_t)packed->clusters.count, NONE};
        ok = list_push(&packed->clusters, error, cluster) &&
             add_emitter(packed, lights, emitter, cluster_bounds(packed, volume, cluster), error);
    }
    free(found.at);
    return ok;
}

static bool fill_table(Packed *packed, firn_error *error) {
    uint32_t size = 4u << findMSB((uint32_t)packed->clusters.count);
    if (!list_reserve(&packed->cluster_table, size, error)) return false;
    uint32_t *table = packed->cluster_table.at;
    packed->cluster_table.count = size;
    for (uint32_t i = 0; i < size; i++) table[i] = NONE;
    for (uint32_t i = 0; i < packed->clusters.count; i++) {
        FaceCluster cluster = packed->clusters.at[i];
        uint32_t place = cluster_hash(packed->emitters.at[cluster.emitter].instance, cluster.cell, cluster.voxel);
        while (table[place % size] != NONE) place++;
        table[place % size] = i;
    }
    return true;
}

bool add_glowing_faces(Packed *packed, Lights *lights, firn_error *error) {
    for (size_t i = 0; i < packed->volumes.count; i++)
        if (!add_volume(packed, lights, i, error)) return false;
    return packed->clusters.count == 0 || fill_table(packed, error);
}
