#include "pack/changes.h"

#include "pack/steps.h"

// The flags that trees and acceleration structures hold, or that decide which solids nest and which textures count.
static const uint32_t STRUCTURAL_FLAGS =
    MATERIAL_CUTOUT | MATERIAL_CULLED | MATERIAL_CLEAR | MATERIAL_SOLID | MATERIAL_UNLIT;

// Rounding grows with the distance from the origin. At this many half heights of the picture, a ray's clearance is a
// quarter of a pixel at 1080p. A voxel's edges must stay sharp however far away the focus is.
static const double MOST_HALF_HEIGHTS = 512, MOST_CELLS = 4096;

static bool is_origin_too_far(const Packed *packed, const View *view) {
    double half_height = view->half_extent[1] * (view->projection == FIRN_ORTHOGRAPHIC ? 1 : view->focus_distance);
    double best[3];
    pack_origin(&packed->bounds, view, best);
    double distance = dvec3_length(dvec3_load(best) - dvec3_load(packed->origin));
    return distance > MOST_HALF_HEIGHTS * half_height || (packed->volumes.count > 0 && distance > MOST_CELLS);
}

static void compare_materials(const Material *before, const Material *after, size_t count, Changes *changes) {
    for (size_t i = 0; i < count; i++) {
        uint32_t flags = before[i].flags ^ after[i].flags;
        changes->everything |= has(flags, STRUCTURAL_FLAGS);
        changes->emitters |=
            has(flags, MATERIAL_EMITS_BACK) || !all(equal(before[i].emission.xyz, after[i].emission.xyz));
    }
}

// The textures are as they were, so they keep their mips. The ground's material follows the scene's.
static bool repack_materials(Packed *packed, const firn_scene *scene, Changes *changes, firn_error *error) {
    Material *before = memory_copy(packed->materials.at, packed->materials.count, sizeof *before, error);
    auto textures = packed->textures;
    packed->textures = (typeof(textures)){};
    packed->materials.count = 0;
    bool ok =
        before && pack_materials(packed, scene, error) &&
        (!packed->features[FEATURE_GROUND] || list_push(&packed->materials, error, before[scene->materials.count]));
    free(packed->textures.at);
    packed->textures = textures;
    for (size_t i = 0; ok && i < packed->volumes.count; i++) ok = pack_volume_materials(packed, scene, i, error);
    for (uint32_t i = 0; ok && i < packed->nested.count; i++)
        packed->materials.at[packed->nested.at[i].material].nested = i + 1;
    if (ok) compare_materials(before, packed->materials.at, scene->materials.count, changes);
    for (size_t i = 0; ok && i < packed->geometries.count; i++)
        packed->geometries.at[i].flags = packed->materials.at[packed->geometries.at[i].material].flags;
    free(before);
    return ok;
}

// Widens the range to hold every instance that has emitters.
static void add_glowing_instances(const Packed *packed, Range *range) {
    for (uint32_t i = 0; i < packed->instances.count; i++) {
        if (packed->instances.at[i].first_emitter == NONE) continue;
        uint32_t first = range->count > 0 ? min(range->first, i) : i;
        *range = (Range){first, max(range->first + range->count, i + 1) - first};
    }
}

static bool repack_emitters(Packed *packed, const firn_scene *scene, Range *instances, firn_error *error) {
    add_glowing_instances(packed, instances);
    for (uint32_t i = 0; i < instances->count; i++) packed->instances.at[instances->first + i].first_emitter = NONE;
    for (size_t i = 0; i < packed->geometries.count; i++) packed->geometries.at[i].first_emitter = NONE;
    packed->lamps.count = packed->emitters.count = packed->emitter_ranks.count = packed->light_nodes.count = 0;
    packed->clusters.count = packed->cluster_table.count = 0;
    if (!pack_emitters(packed, scene, error)) return false;
    add_glowing_instances(packed, instances);
    return true;
}

// The map's rotation does not count: the studio turns with the camera, and travels with the view.
static bool light_alike(const Environment *a, const Environment *b) {
    bool same = a->map.rgb == b->map.rgb && a->strength == b->strength && a->sun_radius == b->sun_radius;
    for (int i = 0; i < 3; i++)
        same = same && a->sun_direction[i] == b->sun_direction[i] && a->sun_irradiance[i] == b->sun_irradiance[i];
    return same;
}

static Changes changes_since(const Packed *packed, SceneRevisions now, const Environment *environment) {
    const SceneRevisions *then = &packed->revisions;
    return (Changes){
        .materials = now.materials != then->materials,
        .voxels = now.voxels != then->voxels,
        .pose = now.poses != then->poses,
        .suns = now.suns != then->suns || !light_alike(environment, &packed->environment),
        .sky_map = environment->map.rgb != packed->environment.map.rgb,
        .emitters = now.emitters != then->emitters,
        .everything = now.structure != then->structure,
    };
}

bool pack_changes(Packed *packed, const firn_scene *scene, const firn_settings *settings, const View *view,
                  const Environment *environment, Changes *changes, firn_error *error) {
    *changes = changes_since(packed, scene_revisions(scene), environment);
    packed->revisions = scene_revisions(scene);
    double floor = packed->bounds.min[1];
    if (changes->voxels || changes->pose) packed->bounds = scene_bounds(scene);
    bool grounded = packed_wants_ground(packed, settings);
    changes->everything |= is_origin_too_far(packed, view) || view->roofless != packed->roofless ||
                           grounded != packed->features[FEATURE_GROUND] || (grounded && packed->bounds.min[1] != floor);
    if (changes->everything) return true;

    if (changes->voxels) repack_voxels(packed, scene, changes);
    if (changes->materials && !repack_materials(packed, scene, changes, error)) return false;
    if (changes->pose && !repack_pose(packed, scene, changes, error)) return false;
    if (changes->everything) return true;
    if (!pack_distant_lights(packed, scene, environment, error) ||
        (changes->emitters && !repack_emitters(packed, scene, &changes->instances, error)) ||
        (changes->boxes && !repack_bvh_top(packed, error)))
        return false;
    packed_bind(packed);
    if (changes->materials || changes->emitters) packed_find_features(packed);
    return true;
}
