// A scene's size, in counts and in space.
#include "base/error.h"
#include "scene/scene.h"

// A turned box overstates what is in it, so vertices are placed one by one unless the scene has more than this.
static const uint64_t MOST_TRIANGLES_MEASURED = 20'000'000;

static uint64_t placed_triangles(const firn_scene *scene) {
    uint64_t total = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        total += scene->meshes.at[scene->instances.at[i].mesh].triangle_count;
    return total;
}

static bool holds(const Bounds *outer, const Bounds *inner) {
    for (int i = 0; i < 3; i++)
        if (inner->min[i] < outer->min[i] || inner->max[i] > outer->max[i]) return false;
    return true;
}

static void add_vertices(Bounds *bounds, const Mesh *mesh, const firn_transform *transform) {
    for (const firn_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++)
        for (size_t i = 0; i < 3 * part->triangle_count; i++)
            bounds_add(bounds, transform_point(transform, dvec3_widen(&part->positions[3 * (size_t)part->indices[i]])));
}

static void add_volume(Bounds *bounds, const VolumePlacement *placement) {
    if (voxel_box_is_empty(&placement->cells)) return;
    Bounds box;
    for (int i = 0; i < 3; i++) {
        box.min[i] = placement->cells.low[i];
        box.max[i] = placement->cells.high[i] + 1;
    }
    bounds_add_placed(bounds, &box, &placement->transform);
}

static void count_voxels(const firn_scene *scene, firn_scene_info *info) {
    for (size_t i = 0; i < scene->volumes.count; i++) {
        firn_error error;
        VolumeSize size;
        if (!volume_size(scene->volumes.at[i].volume, &size, &error)) {
            warning("the voxels of volume %zu are not counted: %s", i, error.message);
            continue;
        }
        info->voxels = __builtin_elementwise_add_sat(info->voxels, size.voxels);
        info->voxel_bytes += size.bytes;
    }
}

Bounds scene_bounds(const firn_scene *scene) {
    Bounds bounds = bounds_empty();
    bool exact = placed_triangles(scene) <= MOST_TRIANGLES_MEASURED;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const MeshPlacement *placement = &scene->instances.at[i];
        const Mesh *mesh = &scene->meshes.at[placement->mesh];
        Bounds grown = bounds;
        bounds_add_placed(&grown, &mesh->bounds, &placement->transform);
        if (!exact) bounds = grown;
        if (!holds(&bounds, &grown)) add_vertices(&bounds, mesh, &placement->transform);
    }
    for (size_t i = 0; i < scene->spheres.count; i++) {
        const firn_sphere *sphere = &scene->spheres.at[i];
        bounds_add(&bounds, dvec3_load(sphere->center) - sphere->radius);
        bounds_add(&bounds, dvec3_load(sphere->center) + sphere->radius);
    }
    for (size_t i = 0; i < scene->volumes.count; i++) add_volume(&bounds, &scene->volumes.at[i]);
    return bounds;
}

firn_scene_info firn_scene_describe(const firn_scene *scene) {
    Bounds bounds = scene_bounds(scene);
    firn_scene_info info = {
        .triangles = placed_triangles(scene),
        .meshes = scene->meshes.count,
        .instances = scene->instances.count,
        .spheres = scene->spheres.count,
        .volumes = scene->volumes.count,
        .materials = scene->materials.count,
        .textures = scene->textures.count,
        .lights = scene->lights.count,
        .cameras = scene->cameras.count,
        .empty = bounds_is_empty(&bounds),
    };
    for (size_t i = 0; i < scene->meshes.count; i++) info.stored_triangles += scene->meshes.at[i].triangle_count;
    count_voxels(scene, &info);
    if (!info.empty) {
        dvec3_store(info.min, dvec3_load(bounds.min));
        dvec3_store(info.max, dvec3_load(bounds.max));
    }
    return info;
}
