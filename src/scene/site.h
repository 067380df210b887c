// What a world's site does to a view: viewpoints to stand at, a part to frame, and a roof to look under.
#pragma once

#include "scene/scene.h"

// "spawn" or "player". False where it is another name, or no world in the scene has that viewpoint.
bool site_camera(const firn_scene *scene, const char *name, firn_camera *camera);

bool site_has_roof(const firn_scene *scene);
// Whether the eye is over some world's roof.
bool site_is_roofed_from(const firn_scene *scene, const double eye[static 3]);
// The cells that are drawn, and those among them that a fitted view holds.
VoxelBox site_shown_cells(const VolumePlacement *placement, bool roofless);
VoxelBox site_framed_cells(const VolumePlacement *placement);
