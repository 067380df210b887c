// The part of a scene that one file gave: moving it as a whole, and remembering it so that the scene can be saved.
#pragma once

#include "base/pool.h"
#include "scene/scene.h"

// How long the scene's lists were at some time.
typedef struct {
    size_t materials, instances, spheres, volumes, lights, cameras, rigs;
} SceneMark;

SceneMark scene_mark(const firn_scene *scene);

// Moves all that was added since `start` by the first transform, and adds a copy without cameras for each further one.
// The copies share their meshes and follow the same animation.
[[nodiscard]] bool scene_place(firn_scene *scene, SceneMark start, const firn_transform *transforms, size_t count,
                               firn_error *error);

struct Origin {
    Pool pool;
    const char *path;   // Absolute.
    const char *recipe; // How it was read and placed, as a scene file says that.
    uint64_t stamp;     // The file's, when it was read.
    SceneMark start, end;

    // As they were read, to tell later changes by.
    firn_material *materials;
    firn_light *lights;
    firn_volume *volume; // NULL where it gave none.
};

// Remembers all that was added since `start`.
[[nodiscard]] bool scene_add_origin(firn_scene *scene, SceneMark start, const char *path, const char *recipe,
                                    firn_error *error);
// Whether its volumes, and its file, still have the voxels that were read.
bool origin_keeps_voxels(const Origin *origin, const firn_scene *scene);
void origin_free(Origin *origin);
