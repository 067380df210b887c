#include "base/error.h"
#include "scene/scene.h"
#include "voxel/difference.h"

bool firn_scene_add_volume(firn_scene *scene, const firn_volume *volume, const firn_transform *transform,
                           firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    if (!volume) return error_missing(error, "volume");
    VolumePlacement placement = {.transform = transform ? *transform : firn_transform_identity()};
    if (!transform_is_finite(&placement.transform) || transform_determinant(&placement.transform) == 0)
        return error_set(error, "a volume's transform is flat or not finite");
    if (!volume_bounds(volume, &placement.cells, error) || !list_reserve(&scene->volumes, 1, error)) return false;
    placement.volume = firn_volume_snapshot(volume, error);
    return placement.volume && list_push(&scene->volumes, error, placement);
}

const firn_volume *firn_scene_volume(const firn_scene *scene, size_t index) {
    return index < scene->volumes.count ? scene->volumes.at[index].volume : nullptr;
}

bool firn_scene_set_volume(firn_scene *scene, size_t index, const firn_volume *volume, firn_error *error) {
    if (!scene || !volume) return error_missing(error, scene ? "volume" : "scene");
    if (index >= scene->volumes.count) return error_set(error, "volume %zu is not in this scene", index);
    VolumePlacement *held = &scene->volumes.at[index], changed = *held;
    // Finding the bounds takes time that grows with the world, and most edits cannot have moved them.
    bool related = volumes_are_related(held->volume, volume);
    bool bounded = (related && volumes_differ_only_inside(held->volume, volume, &held->cells)) ||
                   volume_bounds(volume, &changed.cells, error);
    changed.volume = bounded ? firn_volume_snapshot(volume, error) : nullptr;
    if (!changed.volume) return false;

    if (related && voxel_box_is_empty(&held->cells) == voxel_box_is_empty(&changed.cells)) {
        scene->replaced.voxels++;
        scene->replaced.emitters += volumes_may_glow_differently(held->volume, volume);
    } else {
        scene->replaced.structure++;
    }
    firn_volume_free(held->volume);
    *held = changed;
    return true;
}
