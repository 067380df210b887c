#include "base/error.h"
#include "scene/scene.h"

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
