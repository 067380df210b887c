#include "scene/site.h"

#include <string.h>

#include "voxel/volume.h"

static const double GAME_FOV = 70;
enum { ROOF_THICKNESS = 48 };

bool site_camera(const firn_scene *scene, const char *name, firn_camera *camera) {
    bool spawn = strcmp(name, "spawn") == 0;
    for (size_t i = 0; (spawn || strcmp(name, "player") == 0) && i < scene->volumes.count; i++) {
        const VolumePlacement *placement = &scene->volumes.at[i];
        const Viewpoint *viewpoint = &placement->volume->store->site.viewpoints[spawn ? SITE_SPAWN : SITE_PLAYER];
        double target[3];
        dvec3_store(target, dvec3_load(viewpoint->eye) + dvec3_load(viewpoint->ahead));
        firn_transform own = firn_transform_look_at(viewpoint->eye, target, (double[]){0, 1, 0});
        *camera =
            (firn_camera){.transform = transform_compose(&placement->transform, &own), .fov = to_radians(GAME_FOV)};
        if (dvec3_length(dvec3_load(viewpoint->ahead)) > 0 && transform_is_finite(&camera->transform)) return true;
    }
    return false;
}

// Some of the world must be left under it.
static bool has_roof(const VolumePlacement *placement) {
    int32_t roof = placement->volume->store->site.roof;
    return roof != 0 && placement->cells.low[1] < roof && roof <= placement->cells.high[1];
}

bool site_is_roofed_from(const firn_scene *scene, const double eye[static 3]) {
    for (size_t i = 0; i < scene->volumes.count; i++) {
        const VolumePlacement *placement = &scene->volumes.at[i];
        if (!has_roof(placement)) continue;
        firn_transform back = transform_inverse(&placement->transform);
        if (transform_point(&back, dvec3_load(eye)).y > placement->volume->store->site.roof + ROOF_THICKNESS)
            return true;
    }
    return false;
}

bool site_has_roof(const firn_scene *scene) {
    for (size_t i = 0; i < scene->volumes.count; i++)
        if (has_roof(&scene->volumes.at[i])) return true;
    return false;
}

VoxelBox site_shown_cells(const VolumePlacement *placement, bool roofless) {
    VoxelBox cells = placement->cells;
    if (roofless && has_roof(placement)) cells.high[1] = placement->volume->store->site.roof - 1;
    return cells;
}

VoxelBox site_framed_cells(const VolumePlacement *placement) {
    const VoxelSite *site = &placement->volume->store->site;
    VoxelBox shown = site_shown_cells(placement, true), framed = shown;
    for (int i = 0; i < 2; i++) {
        if (site->low[i] >= site->end[i] || site->low[i] > shown.high[2 * i] || site->end[i] <= shown.low[2 * i])
            return shown;
        framed.low[2 * i] = max(shown.low[2 * i], site->low[i]);
        framed.high[2 * i] = min(shown.high[2 * i], site->end[i] - 1);
    }
    return framed;
}
