// The glowing faces of volumes, as emitters, and the table that finds them again.
#include "kernel/face_clusters.h"
#include "pack/light_tree.h"
#include "pack/steps.h"
#include "voxel/emitters.h"
#include "voxel/volume.h"

static_assert(CLUSTER_SIDE == FACE_TILE && MODEL_CELLS == CLUSTER_OF_MODELS);

// A tile with no more models than this is taken one by one, so that the nearest torch gets the samples. Sheets are not.
enum { MOST_SINGLED = 12 };

// The box around the cluster's cells, or their faces, in the instance's space.
static Box cluster_box(FaceCluster cluster) {
    uint64_t mask = cluster.mask.x | (uint64_t)cluster.mask.y << 32;
    uint32_t columns = 0;
    for (int row = 0; row < FACE_TILE; row++) columns |= mask >> FACE_TILE * row & 0xff;
    Frame frame = cluster_frame(cluster.cell.w);
    vec3 low = out_of_frame(frame, vec3(ivec3(findLSB(columns), __builtin_ctzg(mask) / FACE_TILE, 0)));
    vec3 high = out_of_frame(frame, vec3(ivec3(findMSB(columns), find_msb64(mask) / FACE_TILE, 0)));
    return (Box){vec3(cluster.cell.xyz) + low, vec3(cluster.cell.xyz) + high};
}

static LightBounds bounds_around(Affine to_world, vec3 low, vec3 high) {
    LightBounds bounds = {.center = affine_point(to_world, 0.5f * (low + high))};
    for (int corner = 0; corner < 4; corner++) {
        vec3 diagonal = (high - low) * vec3(corner & 1 ? -0.5f : 0.5f, corner & 2 ? -0.5f : 0.5f, 0.5f);
        bounds.radius = max(bounds.radius, length(affine_vector(to_world, diagonal)));
    }
    return bounds;
}

static float face_luminance(const Packed *packed, const Volume *volume, const ModelSet *models, FaceCluster cluster) {
    uint32_t model = models ? models->of_voxel.at[cluster.voxel] : 0;
    if (model == 0) return luminance(packed->materials.at[volume->material_base + cluster.voxel].emission.xyz);
    return model_power(models, model) / (float)bitCount(model_glowing_sides(models, model));
}

// The normal of a model whose glows lie in one level plane and face one way, as lava's do. Zero for others.
static vec3 sheet_normal(const ModelSet *models, uint32_t model) {
    const uint8_t down = 1 << 2, up = 1 << 3, sides = model_glowing_sides(models, model);
    if (sides != up && sides != down) return 0;
    GlowBox glows = model_glow_box(models, model);
    return vec3(0, glows.low.y < glows.high.y ? 0 : sides == up ? 1 : -1, 0);
}

static LightBounds cluster_bounds(const Packed *packed, size_t index, FaceCluster cluster) {
    const Volume *volume = &packed->volumes.at[index];
    const ModelSet *models = packed->volume_sources.at[index]->store->models;
    const Instance *instance = &packed->instances.at[volume->instance];
    Frame face = cluster_frame(cluster.cell.w);
    Box cells = cluster_box(cluster);
    float area = length(cross(affine_vector(instance->to_world, face.x), affine_vector(instance->to_world, face.y))) *
                 (float)cluster_size(cluster);
    LightBounds bounds;
    if (cluster.cell.w >= CLUSTER_OF_MODELS) {
        GlowBox glows = model_glow_box(models, cluster.voxel);
        bounds = bounds_around(instance->to_world, cells.low + glows.low, cells.high + glows.high);
        bounds.axis = normalize_or(affine_normal(instance->to_object, sheet_normal(models, cluster.voxel)), vec3(0.0f));
        bool sheet = length(bounds.axis) > 0;
        bounds.cos_cone = sheet ? 1 : -1;
        // A convex shape shows a quarter of its area, on average.
        bounds.power = (sheet ? 1 : 0.25f) * model_power(models, cluster.voxel) * area;
        return bounds;
    }
    vec3 out = max(face.z, vec3(0.0f));
    bounds = bounds_around(instance->to_world, cells.low + out, cells.high + out + face.x + face.y);
    bounds.axis = normalize(affine_normal(instance->to_object, face.z));
    bounds.cos_cone = 1;
    bounds.power = face_luminance(packed, volume, models, cluster) * area;
    return bounds;
}

static bool add_cluster(Packed *packed, Lights *lights, size_t index, FaceCluster cluster, firn_error *error) {
    Emitter emitter = {packed->volumes.at[index].instance, (uint32_t)packed->clusters.count, NONE};
    cluster.emitter = (uint32_t)packed->emitters.count;
    return list_push(&packed->clusters, error, cluster) &&
           add_emitter(packed, lights, emitter, cluster_bounds(packed, index, cluster), error);
}

static bool add_found(Packed *packed, Lights *lights, size_t index, const EmitterCluster *found, firn_error *error) {
    FaceCluster cluster = {
        .cell = ivec4(cell_load(found->cell) - packed->volumes.at[index].voxels.anchor.xyz, found->face),
        .mask = {(uint32_t)found->mask, (uint32_t)(found->mask >> 32)},
        .voxel = found->material,
    };
    if (cluster.cell.y > packed->volumes.at[index].voxels.high.y) return true; // It is in a roof that was taken off.
    const ModelSet *models = packed->volume_sources.at[index]->store->models;
    if (found->face == MODEL_CELLS) cluster.voxel = models->of_voxel.at[found->material];
    if (found->face != MODEL_CELLS || cluster_size(cluster) > MOST_SINGLED ||
        sheet_normal(models, cluster.voxel).y != 0)
        return add_cluster(packed, lights, index, cluster, error);
    for (uint64_t left = found->mask; left != 0; left &= left - 1) {
        ivec3 cell = cluster_cell(cluster, __builtin_ctzg(left));
        FaceCluster one = {.cell = ivec4(cell, CLUSTER_OF_ONE), .mask = {1, 0}, .voxel = cluster.voxel};
        if (!add_cluster(packed, lights, index, one, error)) return false;
    }
    return true;
}

static bool add_volume(Packed *packed, Lights *lights, size_t index, firn_error *error) {
    EmitterClusters found = {};
    bool ok = volume_emitters(packed->volume_sources.at[index], &found, error);
    uint32_t first = (uint32_t)packed->emitters.count;
    for (size_t i = 0; ok && i < found.count; i++) ok = add_found(packed, lights, index, &found.at[i], error);
    packed->instances.at[packed->volumes.at[index].instance].first_emitter =
        packed->emitters.count > first ? first : NONE;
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
